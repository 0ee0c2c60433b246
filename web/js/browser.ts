// Small services of the browser that are shorter here than through web-sys.

import { strToU8, zipSync } from "fflate";
import type { GeneratedFile } from "rolefit";

export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Pages served over plain HTTP have only the old way.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("the browser refused");
}

/** Saves one file as it is, and several as a ZIP archive. */
export function download(files: Pick<GeneratedFile, "name" | "text">[], archiveName: string): void {
  const only = files.length === 1 ? files[0] : undefined;
  // A name from a shared link must not lead out of the folder that the archive is unpacked in.
  const pathOf = (name: string) => name.split(/[/\\]/).map((part) => (/^\.*$/.test(part) ? "_" : part)).join("/");
  const content = only?.text ?? new Uint8Array(zipSync(Object.fromEntries(files.map(({ name, text }) => [pathOf(name), strToU8(text)]))));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = only?.name.split("/").at(-1) ?? archiveName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Changes the address without a navigation or a history entry. */
export function replaceFragment(fragment: string): void {
  history.replaceState(null, "", location.pathname + location.search + fragment);
}

export function hasSelection(): boolean {
  return String(getSelection() ?? "") !== "";
}

/** Focuses an element, or the editor in its shadow root, once pending updates have been drawn. */
export function focusSoon(root: Element, selector: string): void {
  setTimeout(() => {
    const element = root.querySelector<HTMLElement>(selector);
    (element?.shadowRoot?.querySelector<HTMLElement>(".cm-content") ?? element)?.focus();
  });
}

/** Scrolls a list, and never the page, until its current item shows. */
export function scrollToCurrent(list: Element): void {
  requestAnimationFrame(() => {
    const item = list.querySelector(".current")?.getBoundingClientRect();
    if (!item) return;
    const box = list.getBoundingClientRect();
    list.scrollTop += Math.min(0, item.top - box.top) || Math.max(0, item.bottom - box.bottom);
    list.scrollLeft += Math.min(0, item.left - box.left) || Math.max(0, item.right - box.right);
  });
}

/** Sends the keys and the menu commands for undo and redo to the page's one history. A text field keeps its own. */
export function watchUndo(root: HTMLElement, travel: (isRedo: boolean) => void): void {
  const take = (event: Event, isRedo: boolean) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "text" && (target.role !== "combobox" || target.value)) return;
    event.preventDefault();
    travel(isRedo);
  };
  root.addEventListener("keydown", (event) => {
    // On a keyboard without Latin letters, the key's place tells.
    const key = /^[\x20-\x7e]+$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    if (event.altKey || !(event.ctrlKey || event.metaKey)) return;
    if (key === "z" || (key === "y" && event.ctrlKey)) take(event, key === "y" || event.shiftKey);
  });
  root.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history")) take(event, event.inputType === "historyRedo");
  });
}
