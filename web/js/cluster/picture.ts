// Draws a cluster's identities as SVG. Its colours are attributes, so that a saved file has them, and the page's
// style sheet overrides them with the theme's.

import type { Identity } from "rolefit";
import { download } from "../browser.ts";
import { COLUMNS, type Node, type Row, rowsOf, type State, STATES } from "./rows.ts";

const NODE = { width: 168, height: 38 };
const GAP = { x: 26, y: 8 };
const MARGIN = 8;
const HEAD = 74;
const WIDTH = 2 * MARGIN + COLUMNS.length * (NODE.width + GAP.x) - GAP.x;
/** As many as fit a node in the monospace font. */
const NAME_LENGTH = 22;
const COLOURS = { text: "#1a1c27", muted: "#585d72", edge: "#c8c9cb", surface: "#ffffff" };

/** A state has a sign and a kind of line as well as a colour. */
const LOOKS: Record<State, { tone: string; colour: string; sign: string; dashes: string }> = {
  verified: { tone: "good", colour: "#0d6f42", sign: "✓", dashes: "none" },
  guessed: { tone: "caution", colour: "#855200", sign: "?", dashes: "5 3" },
  broken: { tone: "bad", colour: "#bd1f32", sign: "✕", dashes: "9 8" },
  "not seen": { tone: "neutral", colour: COLOURS.muted, sign: "○", dashes: "1 3" },
};

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

type Pick = (identity: number, link: number | undefined) => void;

function element(name: string, attributes: Record<string, string | number>, ...children: (SVGElement | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** Names that share a prefix differ at the end, so the middle is cut. */
function shortened(name: string): string {
  const characters = [...name];
  if (characters.length <= NAME_LENGTH) return name;
  return `${characters.slice(0, 8).join("")}…${characters.slice(9 - NAME_LENGTH).join("")}`;
}

const left = (column: number) => MARGIN + column * (NODE.width + GAP.x);

function wire(state: State, x: number, y: number): SVGElement {
  const { colour, dashes } = LOOKS[state];
  return element("path", { class: "wire", d: `M${x} ${y}h${GAP.x}`, stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes });
}

function drawNode({ name, state, detail }: Node, column: number, y: number): SVGElement {
  const x = left(column);
  const { tone, colour, sign } = LOOKS[state];
  const isMarked = state === "broken" || state === "guessed";
  const label = `${COLUMNS[column]?.title} ${name}: ${detail}`;
  return element(
    "g",
    { class: `node ${tone}`, role: "button", tabindex: -1, "aria-label": label },
    element("title", {}, label),
    ...(column > 0 ? [wire(state, x - GAP.x, y + NODE.height / 2)] : []),
    element("rect", { x, y, ...NODE, rx: 7, fill: COLOURS.surface, stroke: isMarked ? colour : COLOURS.edge }),
    element("text", { class: "name", x: x + 8, y: y + 16, fill: COLOURS.text, "font-family": "monospace" }, shortened(name)),
    element("text", { class: "state", x: x + 8, y: y + 31, fill: colour }, `${sign} ${detail}`),
  );
}

function drawHead(title: string): SVGElement[] {
  const legend = STATES.toReversed().map((state, index) => {
    const x = MARGIN + index * 118;
    const { tone, colour, sign } = LOOKS[state];
    const text = element("text", { class: "state", x: x + GAP.x + 6, y: 42, fill: colour }, `${sign} ${state}`);
    return element("g", { class: tone }, wire(state, x, 38), text);
  });
  const headings = COLUMNS.map(({ title }, column) =>
    element("text", { class: "heading", x: left(column), y: HEAD - 8, fill: COLOURS.muted, "font-weight": 600 }, title),
  );
  return [element("text", { class: "name", x: MARGIN, y: 20, fill: COLOURS.text, "font-size": 15, "font-weight": 600 }, title), ...legend, ...headings];
}

/** One stop for Tab. The arrow keys move from node to node. */
function makeOperable(nodes: SVGElement[][], rows: Row[], pick: Pick): void {
  const clamp = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));
  nodes[0]?.[0]?.setAttribute("tabindex", "0");
  for (const [row, { identity, nodes: described }] of rows.entries()) {
    for (const [column, node] of nodes[row]?.entries() ?? []) {
      const activate = () => pick(identity, described[column]?.link);
      node.addEventListener("click", activate);
      node.addEventListener("focus", () => {
        node.ownerSVGElement?.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
        node.setAttribute("tabindex", "0");
      });
      node.addEventListener("keydown", (event) => {
        const move = MOVES[event.key];
        if (move) nodes[clamp(row + move[0], rows.length)]?.[clamp(column + move[1], COLUMNS.length)]?.focus();
        else if (event.key === "Enter" || event.key === " ") activate();
        else return;
        event.preventDefault();
      });
    }
  }
}

/** Draws the identities at `indexes` in `parent`. */
export function drawCluster(parent: HTMLElement, title: string, identities: Identity[], indexes: number[], pick: Pick): void {
  const rows = rowsOf(identities, indexes);
  const step = NODE.height + GAP.y;
  const nodes = rows.map(({ nodes }, row) => nodes.map((node, column) => drawNode(node, column, HEAD + row * step)));
  makeOperable(nodes, rows, pick);
  const size = { width: WIDTH, height: HEAD + rows.length * step };
  const font = { "font-family": "system-ui, sans-serif", "font-size": 11.5 };
  const picture = element(
    "svg",
    { ...size, ...font, viewBox: `0 0 ${size.width} ${size.height}`, role: "group", "aria-label": title },
    element("rect", { class: "backdrop", ...size, fill: COLOURS.surface }),
    ...drawHead(title),
    ...nodes.flat(),
  );
  parent.replaceChildren(picture);
  // On a narrow screen the first fault may lie beyond the edge.
  const fault = picture.querySelector(".node.bad rect, .node.caution rect");
  if (fault) parent.scrollLeft += Math.max(0, fault.getBoundingClientRect().right + MARGIN - parent.getBoundingClientRect().right);
}

export function saveCluster(parent: HTMLElement, name: string): void {
  const picture = parent.querySelector("svg");
  if (picture) download([{ name: `${name.replace(/[^\w.-]+/g, "-")}.svg`, text: new XMLSerializer().serializeToString(picture) }], "");
}
