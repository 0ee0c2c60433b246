// Turns a report's findings into underlines and signs in the gutter.

import { type Diagnostic, forEachDiagnostic } from "@codemirror/lint";
import { type EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";
import type { Finding, Location } from "rolefit";

const MAX_MARKS = 500;
/** A longer place is underlined on its first line only: a whole statement in waves is hard to read. */
const MAX_MARKED_LINES = 8;

function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + column - 1, to);
}

export function rangeOf(doc: Text, { line, column, endLine, endColumn }: Location): { from: number; to: number } {
  const from = offsetOf(doc, line, column);
  const to = endLine - line < MAX_MARKED_LINES ? offsetOf(doc, endLine, endColumn) : doc.lineAt(from).to;
  return { from, to: Math.max(from, to) };
}

/** Messages put names between backticks. */
function prose(message: string): Node {
  const holder = document.createElement("span");
  for (const [index, part] of message.split("`").entries()) {
    holder.appendChild(document.createElement(index % 2 ? "code" : "span")).textContent = part;
  }
  return holder;
}

export function diagnosticsOf(findings: Finding[], name: string, doc: Text): Diagnostic[] {
  const diagnostics = findings.flatMap(({ severity, message, locations }) =>
    locations.flatMap((location, index): Diagnostic[] => {
      if (location.input !== name) return [];
      const text = index === 0 ? message : (location.label ?? message);
      const shownAs = index === 0 ? severity : "hint";
      return [{ ...rangeOf(doc, location), severity: shownAs, message: text, renderMessage: () => prose(text) }];
    }),
  );
  return diagnostics.slice(0, MAX_MARKS);
}

class Sign extends GutterMarker {
  constructor(severity: string) {
    super();
    this.elementClass = `sign-${severity}`;
  }
}

const SIGNS: Record<string, Sign> = { error: new Sign("error"), warning: new Sign("warning") };

function signsOf(state: EditorState): RangeSet<GutterMarker> {
  const signs: ReturnType<Sign["range"]>[] = [];
  forEachDiagnostic(state, ({ severity }, from) => {
    const sign = SIGNS[severity];
    if (sign) signs.push(sign.range(state.doc.lineAt(from).from));
  });
  return RangeSet.of(signs, true);
}

/** The library's own gutter draws `data:` images, which a strict Content-Security-Policy blocks. */
export const gutterSigns = StateField.define({
  create: signsOf,
  update: (signs, change) => (change.docChanged || change.effects.length > 0 ? signsOf(change.state) : signs),
  provide: (field) => gutterLineClass.from(field),
});

export const markLines = StateEffect.define<{ location: Location; showing: string }>();

/** The lines that a fix changed, or that the picture points at, until the text next changes. */
export const markedLines = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const wanted = effects.find((effect) => effect.is(markLines))?.value;
    if (!wanted) return docChanged ? Decoration.none : marks;
    const { line, endLine } = wanted.location;
    const mark = Decoration.line({ class: `line-${wanted.showing}` });
    const count = Math.max(0, Math.min(endLine, newDoc.lines, line + MAX_MARKS) - line + 1);
    return Decoration.set(Array.from({ length: count }, (_, index) => mark.range(newDoc.line(line + index).from)));
  },
  provide: (field) => EditorView.decorations.from(field),
});
