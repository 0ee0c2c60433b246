// Defines `<rolefit-checker>`. This file stays small: the rest loads when a checker first scrolls into view.

import type { Input, Report } from "rolefit";
import { followHostTheme } from "./host-theme.ts";
import { keptFor } from "./kept.ts";
import { siteRoot } from "./load.ts";
import { starterFiles, starterWorkspace } from "./starter.ts";
import { loadFailure, sheetOf, Waiting, waitingStyles } from "./waiting.ts";

/** The height never follows the content, so the page around stays still. docs/embedding.md repeats it. */
const hostStyles = sheetOf(`
  :host { display: block; height: calc(var(--rolefit-editor-height, 280px) + 680px); margin-block: 1em }
  :host([hidden]) { display: none }
  .rolefit { display: flex; flex-direction: column; height: 100% }
`);
let checkerStyles: CSSStyleSheet | undefined;

class RolefitChecker extends HTMLElement {
  static observedAttributes = ["controller", "values", "features", "playground"];

  /** The newest report, once there is one. */
  report: Report | undefined;

  #root = this.attachShadow({ mode: "open" });
  #frame = document.createElement("div");
  #files: Input[] = [];
  #waiting: Waiting | undefined;
  #mounted: { free(): void } | undefined;
  #visibility = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.#mount();
  });

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [hostStyles, waitingStyles];
    this.#frame.className = "rolefit";
    // Docs themes bind letters to search and paging, and cannot tell that these go to an editor.
    this.#root.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey))) event.stopPropagation();
    });
  }

  connectedCallback() {
    if (!this.#frame.parentNode) this.#root.append(followHostTheme(this, this.#frame), this.#frame);
    this.#readFiles();
    if (!this.#mounted) this.#wait();
  }

  disconnectedCallback() {
    // An element that is only being moved is back before this runs, and keeps the reader's edits.
    queueMicrotask(() => {
      if (!this.isConnected) this.#unmount();
    });
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null) {
    if (before !== after && this.#frame.parentNode && this.isConnected) this.#wait();
  }

  /** Children can arrive after the element is connected, and some routers rewrite scripts later still. */
  #readFiles() {
    const files = starterFiles(this);
    if (files.length > 0) this.#files = files;
    this.#waiting?.showSample(this.#files[0]?.text ?? "");
  }

  #wait() {
    this.#unmount();
    this.#waiting ??= new Waiting(this.#frame);
    this.#readFiles();
    this.#frame.replaceChildren(this.#waiting.element);
    this.#visibility.observe(this);
  }

  async #mount() {
    this.#visibility.disconnect();
    this.#readFiles();
    const app = await this.#waiting?.load();
    if (!app || !this.#waiting || !this.isConnected) return;
    this.#readFiles();
    try {
      const starter = starterWorkspace(this, this.#files);
      const playground = new URL(this.getAttribute("playground") ?? siteRoot, document.baseURI).href;
      const kept = keptFor(this);
      // What a checker listens to goes with it, since a changed attribute mounts another.
      const holder = document.createElement("div");
      holder.className = "holder";
      checkerStyles ??= sheetOf(app.checkerStyles);
      this.#root.adoptedStyleSheets = [hostStyles, waitingStyles, checkerStyles];
      this.#frame.replaceChildren(holder);
      app.handOver(holder, this.#waiting.end());
      this.#waiting = undefined;
      this.#mounted = app.mountChecker(holder, { starter, kept: kept.workspace, playground }, (report) => this.#reported(report), kept.save);
    } catch (error) {
      this.#frame.replaceChildren(loadFailure(error));
    }
  }

  #reported(report: Report) {
    this.report = report;
    this.dispatchEvent(new CustomEvent("rolefit-report", { detail: report, bubbles: true, composed: true }));
  }

  #unmount() {
    this.#visibility.disconnect();
    this.#mounted?.free();
    this.#mounted = undefined;
  }
}

if (!customElements.get("rolefit-checker")) customElements.define("rolefit-checker", RolefitChecker);
