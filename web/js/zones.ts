// A zone is an element that takes pastes and dropped files: a pane, or the whole checker for what misses the panes.

import { type Opened, readFound } from "./files.ts";
import { dropped, type Early } from "./found.ts";

interface Zone {
  /** Says whether it used the text. */
  takePaste(text: string, inEditor: boolean): boolean;
  takeFiles(opened: Opened): void;
}

const zones = new WeakMap<EventTarget, Zone>();
const waiting = new WeakMap<EventTarget, Early>();

/** The listening element's zone, unless one inside it is nearer. */
function zoneOf(event: Event): Zone | undefined {
  const nearest = event.composedPath().find((node) => zones.has(node));
  return nearest && nearest === event.currentTarget ? zones.get(nearest) : undefined;
}

function claim(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function onDrag(event: DragEvent): void {
  const zone = event.dataTransfer?.types.includes("Files") ? zoneOf(event) : undefined;
  (event.currentTarget as Element).toggleAttribute("data-dropping", zone !== undefined && event.type === "dragover");
  if (!zone) return;
  claim(event);
  if (event.type === "drop" && event.dataTransfer) void readFound(dropped(event.dataTransfer)).then(zone.takeFiles);
}

function onPaste(event: ClipboardEvent): void {
  const path = event.composedPath();
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const isWithin = (selector: string) => path.some((node) => node instanceof Element && node.matches(selector));
  // The focus stays in a picker after a pick, and no one searches for a whole document.
  const isDocument = /\n|\{/.test(text.trim());
  if (isWithin("dialog") || (isWithin("input[type=text]") && !(isWithin("[role=combobox]") && isDocument))) return;
  if (zoneOf(event)?.takePaste(text, isWithin(".cm-editor"))) claim(event);
}

/** Listens while an event is on its way down, or the editor would insert the text at the cursor first. */
export function watchZone(element: HTMLElement, takePaste: Zone["takePaste"], takeFiles: Zone["takeFiles"]): void {
  zones.set(element, { takePaste, takeFiles });
  for (const type of ["dragover", "dragleave", "drop"] as const) element.addEventListener(type, onDrag, { capture: true });
  element.addEventListener("paste", onPaste, { capture: true });
  const early = waiting.get(element);
  waiting.delete(element);
  if (early?.text) queueMicrotask(() => takePaste(early.text, false));
  if (early?.found.length) void readFound(early.found).then(takeFiles);
}

/** Hands `early` to the element as soon as it is a zone. */
export function handOver(element: HTMLElement, early: Early): void {
  waiting.set(element, early);
}
