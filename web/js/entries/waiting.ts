// What stands in the checker's place while it loads: the sample can be read, and a paste or a drop is kept for it.

import { dropped, type Early, type Found } from "../found.ts";
import { type App, loadApp, progress } from "./load.ts";

/** Constructed sheets need no `style-src` from the host's Content-Security-Policy. */
export function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

export const waitingStyles = sheetOf(`
  .waiting { display: flex; flex: 1; flex-direction: column; gap: 10px; box-sizing: border-box; min-height: 0; padding: 14px;
    border: 1px solid #8886; border-radius: 10px; text-align: start }
  .waiting p { margin: 0 }
  .waiting textarea { flex: 1; padding: 10px; border: 1px solid #8886; border-radius: 8px; background: none; color: inherit;
    font: 12.5px/1.6 ui-monospace, Menlo, Consolas, monospace; resize: none }
  .waiting div { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px }
  .waiting progress { flex: 1 }
  .waiting button { border: 1px solid #888 }
`);

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: Partial<HTMLElementTagNameMap[Tag]>): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export class Waiting {
  readonly element = make("div", { className: "waiting" });

  #prompt = make("p", { role: "status" });
  #text = make("textarea", { ariaLabel: "Policy", spellcheck: false });
  #state = make("div");
  #isSample = false;
  #found: Found[] = [];
  #ended = new AbortController();

  /** Takes what is pasted or dropped on `zone`. */
  constructor(zone: HTMLElement) {
    this.element.append(this.#prompt, this.#state, this.#text);
    this.#prompt.textContent = "Paste or drop your policy. It is checked as soon as the checker has loaded.";
    this.#state.textContent = "Loading the checker…";
    this.#text.addEventListener("beforeinput", (event) => this.#isSample && event.preventDefault());
    const options = { signal: this.#ended.signal };
    zone.addEventListener("paste", (event) => this.#pasted(event), options);
    zone.addEventListener("dragover", (event) => event.preventDefault(), options);
    zone.addEventListener("drop", (event) => this.#dropped(event), options);
  }

  /** It never takes the place of the reader's text. */
  showSample(text: string): void {
    if (!text || (!this.#isSample && this.#text.value)) return;
    this.#text.value = text;
    this.#isSample = true;
    this.#prompt.textContent = "This is a sample. Paste or drop your own policy to replace it.";
  }

  /** Loads the checker, again for as long as the reader asks after a failure. */
  async load(): Promise<App> {
    const bar = make("progress", { ariaLabel: "Loading the checker", value: progress.share });
    this.#state.replaceChildren("Loading the checker…", bar);
    progress.addEventListener("change", () => (bar.value = progress.share), { signal: this.#ended.signal });
    try {
      return await loadApp();
    } catch (error) {
      const retry = make("button", { type: "button", textContent: "Try again" });
      this.#state.replaceChildren(loadFailure(error), retry);
      await new Promise((resolve) => retry.addEventListener("click", resolve));
      return this.load();
    }
  }

  end(): Early {
    this.#ended.abort();
    return { text: this.#isSample ? "" : this.#text.value, found: this.#found };
  }

  #pasted(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text/plain");
    if (!text) return;
    if (this.#isSample || event.target !== this.#text) {
      event.preventDefault();
      this.#text.value = this.#isSample || !this.#text.value ? text : `${this.#text.value}\n\n${text}`;
    }
    this.#took("Your paste");
  }

  #dropped(event: DragEvent): void {
    event.preventDefault();
    const found = event.dataTransfer ? dropped(event.dataTransfer) : [];
    if (found.length === 0) return;
    this.#found.push(...found);
    if (this.#isSample) this.#text.value = "";
    this.#took("What you dropped");
  }

  #took(what: string): void {
    this.#isSample = false;
    this.#prompt.textContent = `${what} will be checked as soon as the checker has loaded.`;
  }
}

export function loadFailure(error: unknown): HTMLElement {
  const reason = error instanceof Error ? error.message : String(error);
  return make("p", { className: "load-failure", role: "alert", textContent: `rolefit could not load (${reason}).` });
}
