// CodeMirror is a large download that the first verdict does not need. Until it has come, the text shows plainly.

import type { Location, Report } from "rolefit";
import type { Editor as CodeEditor, OnChange, Showing } from "./editor.ts";

const PREVIEW_LENGTH = 50_000;

let load: () => Promise<{ Editor: typeof CodeEditor }>;
let failures = 0;

export function loadEditorAfter(event: Promise<unknown>, script: URL): void {
  // A browser remembers a failed import by its address, and a fragment makes it another.
  load = () => event.then(() => import(`${script}#${failures}`));
}

export class Editor {
  #preview = document.createElement("pre");
  #editor: CodeEditor | undefined;
  /** The newest call of each kind that the editor has missed. */
  #missed = new Map<string, (editor: CodeEditor) => void>();

  constructor(parent: HTMLElement, label: string, onChange?: OnChange) {
    this.#preview.tabIndex = 0;
    parent.append(this.#preview);
    const offerRetry = () => {
      failures++;
      const message = Object.assign(document.createElement("p"), { className: "editor-failure", role: "alert" });
      const retry = Object.assign(document.createElement("button"), { className: "plain", textContent: "Try again" });
      retry.addEventListener("click", () => {
        message.remove();
        start();
      });
      message.append("The editor could not load. ", retry);
      parent.append(message);
    };
    const start = () =>
      void load().then(({ Editor }) => this.#preview.parentNode && this.#takeOver(new Editor(parent, label, onChange)), offerRetry);
    start();
  }

  show(name: string, text: string): void {
    if (!this.#editor) this.#preview.textContent = text.slice(0, PREVIEW_LENGTH);
    this.#pass("show", (editor) => editor.show(name, text));
  }

  mark(report: Report | undefined): void {
    this.#pass("mark", (editor) => editor.mark(report));
  }

  reveal(location: Location, showing: Showing): void {
    this.#pass("reveal", (editor) => editor.reveal(location, showing));
  }

  destroy(): void {
    this.#preview.remove();
    this.#editor?.destroy();
  }

  #pass(kind: string, call: (editor: CodeEditor) => void): void {
    if (this.#editor) call(this.#editor);
    else this.#missed.set(kind, call);
  }

  #takeOver(editor: CodeEditor): void {
    this.#editor = editor;
    this.#preview.remove();
    for (const call of this.#missed.values()) call(editor);
    this.#missed.clear();
  }
}
