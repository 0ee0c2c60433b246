// The editor's look, from the same custom properties as the page, which reach into its shadow root.

import { EditorView } from "@codemirror/view";

/** The kind of line differs with the severity, so colour is not the only signal. */
const underline = (style: string, colour: string) => ({
  backgroundImage: "none !important",
  textDecoration: `underline ${style} var(--${colour}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "4px",
});

const gutterSign = (sign: string, colour: string) => ({
  content: `"${sign}"`,
  position: "absolute",
  left: "6px",
  color: `var(--${colour})`,
});

export const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6", scrollbarWidth: "thin" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 14px 0 6px" },
  ".cm-line *": { textIndent: "0" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { position: "relative", padding: "0 8px 0 22px" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "transparent" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { background: "var(--hover)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--selection)" },
  "::selection": { background: "var(--selection)" },
  ".cm-line.line-change": { background: "color-mix(in srgb, var(--pass) 13%, transparent)" },
  ".cm-line.line-mark": { background: "var(--accent-wash)", boxShadow: "inset 2px 0 var(--accent)" },
  ".cm-placeholder": { color: "var(--muted)", fontFamily: "var(--font)" },
  ".cm-lintRange-error": { ...underline("wavy", "error"), backgroundColor: "var(--error-wash)" },
  ".cm-lintRange-warning": { ...underline("dashed", "warning"), backgroundColor: "var(--warning-wash)" },
  ".cm-lintRange-info, .cm-lintRange-hint": underline("dotted", "muted"),
  ".sign-warning::before": gutterSign("▲", "warning"),
  ".sign-error::before": gutterSign("✕", "error"),
  ".cm-tooltip": {
    maxWidth: "min(34rem, 85vw)",
    overflow: "hidden",
    border: "1px solid var(--border)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
    fontFamily: "var(--font)",
  },
  ".cm-diagnostic": { padding: "8px 12px", overflowWrap: "anywhere" },
  ".cm-diagnostic code": { fontFamily: "var(--mono)", fontSize: "0.92em" },
  ".cm-diagnostic-error": { borderColor: "var(--error)" },
  ".cm-diagnostic-warning": { borderColor: "var(--warning)" },
  ".cm-diagnostic-info, .cm-diagnostic-hint": { borderColor: "var(--muted)" },
  ".cm-panels": { background: "var(--sunken)", color: "var(--text)" },
});
