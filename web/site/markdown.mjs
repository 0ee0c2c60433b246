// Turns a page's Markdown into HTML, and into the plain text under each of its headings.

import { Marked, Renderer } from "marked";
import { highlight } from "./highlight.mjs";

/** @param {string} text */
export const escape = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {string} html */
function plain(html) {
  const named = /** @type {Record<string, string>} */ ({ amp: "&", lt: "<", gt: ">", quot: '"' });
  const text = html.replace(/<\/(td|th|li|p|pre)>/g, " ").replace(/<[^>]*>/g, "");
  return text.replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) => (code ? String.fromCodePoint(code) : (named[name] ?? all))).replace(/\s+/g, " ").trim();
}

/** @param {string} html */
function sectionsOf(html) {
  return Array.from(html.matchAll(/<h(\d) id="([^"]*)">(.*)<\/h\1>([^]*?)(?=<h\d id=|$)/g), ([, depth, slug = "", heading = "", body = ""]) => ({
    depth: Number(depth),
    slug,
    heading: plain(heading),
    text: plain(body),
  }));
}

/**
 * @param {string} markdown @param {Record<string, string>} parts HTML for the comments that name it.
 * @param {(href: string) => string | undefined} relink
 */
export function toHtml(markdown, parts, relink) {
  /** @type {Map<string, number>} */
  const slugs = new Map();
  let tables = 0;
  /** @type {import("marked").RendererObject} */
  const renderer = {
    // The ids are GitHub's, so that a link to a heading works in both places.
    heading({ tokens, text, depth }) {
      const slug = text.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-");
      const earlier = slugs.get(slug) ?? 0;
      slugs.set(slug, earlier + 1);
      return `<h${depth} id="${slug}${earlier ? `-${earlier}` : ""}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
    code({ text, lang = "" }) {
      const pieces = highlight(text, lang.split(" ")[0] ?? "");
      const html = pieces.map(({ text, classes }) => (classes ? `<span class="${classes}">${escape(text)}</span>` : escape(text)));
      const file = /file=(\S+)/.exec(lang)?.[1];
      return `${file ? `<p><code>${escape(file)}</code></p>` : ""}<pre><code>${html.join("")}</code></pre>\n`;
    },
    // Placeholders such as <cluster-name> are text.
    html({ text }) {
      if (text.startsWith("<!--")) return parts[text.replace(/<!--|-->/g, "").trim()] ?? "";
      return /^<br ?\/?>$/.test(text) ? text : escape(text);
    },
    link({ href, tokens }) {
      const target = relink(href);
      const text = this.parser.parseInline(tokens);
      return target === undefined ? text : `<a href="${escape(target)}">${text}</a>`;
    },
    image({ href, text }) {
      const target = relink(href);
      return target === undefined ? "" : `<img src="${escape(target)}" alt="${escape(text)}">`;
    },
    table(token) {
      const html = Renderer.prototype.table.call(this, token).replaceAll("<th></th>", "<td></td>");
      return `<div class="table" role="group" aria-label="Table ${++tables}" tabindex="0">${html}</div>`;
    },
  };
  const html = new Marked({ renderer }).parse(markdown, { async: false });
  return { html, sections: sectionsOf(html) };
}
