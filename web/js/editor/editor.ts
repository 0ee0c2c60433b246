// One CodeMirror view over several files, each with its own cursor. The Rust side owns the text and its history.

import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import * as cm from "@codemirror/view";
import type { Location, Report } from "rolefit";
import { highlighting, languageOf } from "./language.ts";
import { diagnosticsOf, gutterSigns, markedLines, markLines, rangeOf } from "./marks.ts";
import { theme } from "./theme.ts";
import { wrapping } from "./wrapping.ts";

/** Past this many characters, changes are passed on after a pause in typing and not at each key. */
const LARGE_TEXT = 100_000;
const LARGE_TEXT_PAUSE_MS = 250;
const HINT = "Paste an IAM policy, Terraform, CloudFormation, manifests, Helm values or an error log, or drop files here.";

const language = new Compartment();

/** `whole` leaves nothing of the earlier text. A `step`, such as a paste, is undone by itself. */
type Edit = "typing" | "step" | "whole";
export type OnChange = (name: string, text: string, edit: Edit) => void;
/** The `Showing` of `web/src/session/mod.rs`. */
export type Showing = "scroll" | "select" | "mark" | "change";

interface OpenFile {
  name: string;
  state: EditorState;
  /** The text as the Rust side has it, with its own line ends. */
  text: string;
}

/** The one change that turns `before` into `after` and leaves their common ends alone. */
function changeBetween(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let kept = 0;
  while (kept < shorter - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

function editOf({ changes, transactions }: cm.ViewUpdate): Edit {
  let kept = 0;
  changes.iterGaps((_before, _after, length) => (kept += length));
  if (kept === 0) return "whole";
  return transactions.some((change) => change.isUserEvent("input.paste") || change.isUserEvent("delete.cut")) ? "step" : "typing";
}

export class Editor {
  #holder = document.createElement("div");
  #view: cm.EditorView;
  #extensions: Extension;
  #files = new Map<string, OpenFile>();
  #open: OpenFile | undefined;
  #report: Report | undefined;
  #onChange: OnChange | undefined;
  #edit: Edit = "typing";
  #pause: ReturnType<typeof setTimeout> | undefined;
  #showing = false;

  /** Without `onChange` the text is read-only. */
  constructor(parent: HTMLElement, label: string, onChange?: OnChange) {
    this.#onChange = onChange;
    // The page's history must have the newest text before the key reaches it.
    const passOn = () => {
      this.#passOn();
      return false;
    };
    this.#extensions = [
      [cm.lineNumbers(), cm.highlightSpecialChars(), cm.highlightActiveLine(), wrapping],
      [bracketMatching(), highlighting, gutterSigns, markedLines, theme],
      cm.keymap.of([{ key: "Mod-z", run: passOn, shift: passOn }, { key: "Mod-y", run: passOn }, ...defaultKeymap, { key: "F8", run: nextDiagnostic }]),
      onChange ? cm.placeholder(HINT) : EditorState.readOnly.of(true),
      cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      cm.EditorView.updateListener.of((update) => this.#updated(update)),
      cm.EditorView.domEventHandlers({ blur: () => this.#passOn() }),
    ];
    // In a shadow root CodeMirror adopts its styles; in a document it needs an inline `<style>`.
    const root = parent.appendChild(this.#holder).attachShadow({ mode: "open" });
    this.#view = new cm.EditorView({ parent: root, root });
  }

  /** Opens a file, or brings the open one up to date and leaves the cursor where it changed. */
  show(name: string, text: string): void {
    if (this.#open?.name !== name) this.#switchTo(name, text);
    if (!this.#open || this.#open.text === text) return;
    this.#open.text = text;
    const changes = changeBetween(this.#view.state.doc.toString(), text.replace(/\r\n?/g, "\n"));
    this.#showing = true;
    this.#view.dispatch({ changes, selection: { anchor: changes.from + changes.insert.length } });
    this.#showing = false;
    this.#matchLanguage(this.#open);
  }

  mark(report: Report | undefined): void {
    this.#report = report;
    // While a change waits to be passed on, the report's places are those of an older text.
    if (!this.#open || this.#pause) return;
    const { state } = this.#view;
    this.#view.dispatch(setDiagnostics(state, diagnosticsOf(report?.findings ?? [], this.#open.name, state.doc)));
  }

  reveal(location: Location, showing: Showing): void {
    const view = this.#view;
    const { from, to } = rangeOf(view.state.doc, location);
    if (showing === "mark" || showing === "change") view.dispatch({ effects: markLines.of({ location, showing }) });
    if (showing === "select") {
      view.dispatch({ selection: { anchor: to, head: from }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
      view.focus();
    } else {
      // Only the editor scrolls: the page around it stays where the reader has it.
      view.requestMeasure({
        read() {
          const wanted = view.lineBlockAt(Math.min(from, view.state.doc.length)).top - view.scrollDOM.clientHeight / 3;
          const { top } = view.lineBlockAtHeight(Math.max(0, wanted));
          return top > 0 ? top + view.documentPadding.top : 0;
        },
        write: (top) => view.scrollDOM.scrollTo({ top }),
      });
    }
  }

  destroy(): void {
    this.#passOn();
    this.#view.destroy();
    this.#holder.remove();
  }

  #switchTo(name: string, text: string): void {
    if (this.#open) this.#open.state = this.#view.state;
    // Another file may have had this name.
    const known = this.#files.get(name);
    this.#open = (known?.text === text ? known : undefined) ?? {
      name,
      text,
      state: EditorState.create({ doc: text, extensions: [this.#extensions, language.of(languageOf(name, text))] }),
    };
    this.#files.set(name, this.#open);
    this.#view.setState(this.#open.state);
    this.#view.scrollDOM.scrollTop = this.#view.lineBlockAt(this.#view.state.selection.main.head).top;
    this.mark(this.#report);
  }

  #updated(update: cm.ViewUpdate): void {
    if (!update.docChanged) return;
    if (!this.#showing && this.#edit !== "whole") this.#edit = editOf(update);
    clearTimeout(this.#pause);
    const pause = update.state.doc.length > LARGE_TEXT ? LARGE_TEXT_PAUSE_MS : 0;
    this.#pause = this.#showing ? undefined : setTimeout(() => this.#passOn(), pause);
    if (pause === 0) queueMicrotask(() => this.#passOn());
  }

  #passOn(): void {
    const file = this.#open;
    if (!this.#pause || !file) return;
    clearTimeout(this.#pause);
    this.#pause = undefined;
    file.text = this.#view.state.doc.sliceString(0, undefined, file.text.includes("\r\n") ? "\r\n" : "\n");
    this.#matchLanguage(file);
    const edit = this.#edit;
    this.#edit = "typing";
    this.#onChange?.(file.name, file.text, edit);
  }

  #matchLanguage({ name, text }: OpenFile): void {
    const wanted = languageOf(name, text);
    if (language.get(this.#view.state) !== wanted) this.#view.dispatch({ effects: language.reconfigure(wanted) });
  }
}
