// Drafts live in localStorage, one to a key. Only the tab that made a draft writes to it: another tab's edits go to a
// copy. None is deleted but by the user.

import type { Input } from "rolefit";

const PREFIX = "rolefit.draft.v1.";
/** Names the draft of this tab, so that two tabs each get their own back after a reload. */
const OPEN_DRAFT_KEY = "rolefit.tab-draft.v1";
const TAB_KEY = "rolefit.tab.v1";
const SAVE_DELAY_MS = 300;

interface Workspace {
  files: Input[];
  before?: Input[];
  controller?: string;
  release?: string;
  values?: object;
  features?: object;
  settings?: object;
  sample?: { title: string };
}

interface Draft {
  savedAt: number;
  /** The tab that writes it. */
  tab?: string;
  workspace: Workspace;
}

/** A browser that blocks storage throws at every use of it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function newDraftId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
}

let tab: string | undefined;

/** It outlasts a reload. It is in storage only while the page is away, because a duplicated tab copies the storage. */
function thisTab(): string {
  if (tab) return tab;
  const id = attempt(() => sessionStorage.getItem(TAB_KEY)) ?? newDraftId();
  const withdraw = () => attempt(() => sessionStorage.removeItem(TAB_KEY));
  withdraw();
  addEventListener("pageshow", withdraw);
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(TAB_KEY, id)));
  return (tab = id);
}

function read(id: string): Draft | undefined {
  return attempt(() => {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return draft.savedAt > 0 && draft.workspace.files.every((file: Input) => file.name && file.text.trim) ? draft : undefined;
  });
}

function isEmpty({ files, before = [], values, features, settings }: Workspace): boolean {
  return ![...files, ...before].some(({ text }) => text?.trim()) && Object.keys({ ...values, ...features, ...settings }).length === 0;
}

export function draftIds(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
}

/** Another tab's draft that was edited here, and this tab's copy of it. */
const copies = new Map<string, string>();
let pending: { id: string; save(): void } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
/** Drafts that the browser refused to store. */
const unsaved = new Set<string>();

function flush(): void {
  clearTimeout(timer);
  const waiting = pending;
  pending = undefined;
  waiting?.save();
}

function describe(id: string, { savedAt, workspace: { files, before = [], controller, release, sample } }: Draft) {
  const names = [...files, ...before].flatMap(({ name, text }) => (text?.trim() ? name : []));
  const listed = names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
  const saved = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return {
    id,
    savedAt,
    title: sample ? `Example: ${sample.title || listed}` : listed || "Settings",
    detail: controller ? `${saved} · ${controller} ${release ?? ""}` : saved,
  };
}

/** This tab's draft first, then the newest. */
export function listDrafts(): { id: string; title: string; detail: string }[] {
  flush();
  const own = attempt(() => sessionStorage.getItem(OPEN_DRAFT_KEY));
  const drafts = draftIds().flatMap((id) => {
    const draft = read(id);
    return draft && !isEmpty(draft.workspace) ? describe(id, draft) : [];
  });
  return drafts.toSorted((one, other) => Number(other.id === own) - Number(one.id === own) || other.savedAt - one.savedAt);
}

export function loadDraft(id: string): unknown {
  flush();
  copies.delete(id);
  const draft = read(id);
  if (draft) attempt(() => sessionStorage.setItem(OPEN_DRAFT_KEY, id));
  return draft?.workspace;
}

export function ownsDraft(id: string): boolean {
  return thisTab() === read(copies.get(id) ?? id)?.tab || pending?.id === id;
}

/** Stores `text` under the id, or nothing, and returns what was there. So a second call undoes the first. */
export function swapDraft(id: string, text: string | undefined): string | undefined {
  flush();
  return attempt(() => {
    const earlier = localStorage.getItem(PREFIX + id);
    if (text === undefined) localStorage.removeItem(PREFIX + id);
    else localStorage.setItem(PREFIX + id, text);
    return earlier ?? undefined;
  });
}

function write(id: string, workspace: Workspace | undefined): void {
  const stored = read(copies.get(id) ?? id);
  if (stored && stored.tab !== thisTab()) {
    if (!workspace || JSON.stringify(stored.workspace) === JSON.stringify(workspace)) return;
    copies.set(id, newDraftId());
  }
  const own = copies.get(id) ?? id;
  if (!workspace) return attempt(() => localStorage.removeItem(PREFIX + own));
  localStorage.setItem(PREFIX + own, JSON.stringify({ savedAt: Date.now(), tab: thisTab(), workspace }));
  sessionStorage.setItem(OPEN_DRAFT_KEY, own);
}

function askBeforeLeaving(event: Event): void {
  flush();
  if (unsaved.size > 0) event.preventDefault();
}

/** Saves after a pause in typing, or when the page goes away. A draft without a workspace is removed. */
export function saveDraft(id: string, workspace: Workspace | undefined, onFailure: () => void): void {
  addEventListener("beforeunload", askBeforeLeaving);
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  if (pending?.id !== id) flush();
  clearTimeout(timer);
  timer = setTimeout(flush, SAVE_DELAY_MS);
  const save = () => {
    try {
      write(id, workspace);
      unsaved.delete(id);
    } catch {
      unsaved.add(id);
      onFailure();
    }
  };
  pending = { id, save };
}
