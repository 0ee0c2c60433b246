// Lays out the pages of one section of the site, and collects their text for the search.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PRELUDE, relative } from "./address.mjs";
import { escape, toHtml } from "./markdown.mjs";

/**
 * @typedef {object} Page
 * @property {string} name Its folder within the section. The section's own page has "".
 * @property {string} title
 * @property {string} markdown Links that start with `/` start at the site's root.
 * @property {string} [description] For search engines. Left out, it is the first paragraph.
 * @property {string} [label] Its name in the list of pages. Left out, it is the title.
 * @property {Record<string, string>} [parts] HTML that takes the place of each `<!-- name -->`.
 * @property {boolean} [isReference] Long lists, of which the search takes only the title and the description.
 */

/** @typedef {{ id: string, page: string, heading: string, text: string }} Searchable */

const SECTIONS = { docs: "Manual", rules: "Rules", controllers: "Controllers" };
const THEME_ICON = "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 1.5v13M8 5l4.5-1.5M8 8.3l6-2M8 11.6l6-2";
const MAX_DESCRIPTION_LENGTH = 200;

/** @param {string} file @param {string} text */
export function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** @param {string[]} headings @param {string[][]} rows */
export function table(headings, rows) {
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

/** @param {string} text */
const shortened = (text) => (text.length > MAX_DESCRIPTION_LENGTH ? text.slice(0, MAX_DESCRIPTION_LENGTH).replace(/\s+\S*$/, "…") : text);

/** @typedef {(href: string) => string | undefined} Relink Gives a link's address on the site, where it has one. */

/** @param {string} site @param {keyof typeof SECTIONS} section @param {Page[]} pages @param {Page} page @param {Relink} relink */
function writePage(site, section, pages, page, relink) {
  const pathOf = (/** @type {Page} */ { name }) => (name ? `${section}/${name}/` : `${section}/`);
  const path = pathOf(page);
  const to = (/** @type {string} */ href) => escape(relative(path, href));
  const link = (/** @type {string} */ href, /** @type {string} */ text, current = false) =>
    `<a href="${to(href)}"${current ? ' aria-current="true"' : ""}>${escape(text)}</a>`;

  const { html, sections } = toHtml(page.markdown, page.parts ?? {}, (href) => {
    const target = relink(href);
    return target && relative(path, target);
  });
  const description = page.description ?? shortened(sections.find(({ text }) => text)?.text ?? page.title);
  const listed = pages.filter(({ name }) => !name.includes("/"));
  const contents = listed.map((other) => link(`/${pathOf(other)}`, other.label ?? other.title, other.name === page.name.split("/")[0]));
  const headings = sections.filter(({ depth }) => depth === 2).map(({ slug, heading }) => link(`#${slug}`, heading));
  const others = Object.entries(SECTIONS).map(([id, title]) => link(`/${id}/`, title, id === section));
  write(
    join(site, path, "index.html"),
    `<!doctype html>
<html lang="en" class="rolefit">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${PRELUDE}
<title>${escape(page.title)} · rolefit</title>
<meta name="description" content="${escape(description)}">
<link rel="icon" href="${to("/favicon.svg")}">
<link rel="stylesheet" href="${to("/app/pages.css")}">
<script src="${to("/app/theme.js")}"></script>
<script type="module" src="${to("/pages.js")}"></script>
</head>
<body>
<header class="site-header">
<a class="brand" href="${to("/")}"><img src="${to("/favicon.svg")}" alt="" width="24" height="24">rolefit</a>
<div class="search" role="search"><input type="search" aria-label="Search the site" placeholder="Search" autocomplete="off">
<div id="search-results" aria-live="polite"></div></div>
<nav aria-label="Site">${link("/", "Playground")}${others.join("")}</nav>
<div class="actions"><button type="button" class="symbol theme-switch" aria-label="Switch theme" title="Switch theme">
<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${THEME_ICON}"/></svg></button></div>
</header>
<div class="page">
${headings.length > 0 ? `<nav class="headings" aria-label="On this page"><p>On this page</p>${headings.join("")}</nav>` : ""}
<main>
${html}</main>
<nav class="contents" aria-label="${SECTIONS[section]}">${contents.join("")}</nav>
</div>
</body>
</html>
`,
  );
  if (page.isReference) return [{ id: path, page: page.title, heading: "", text: description }];
  return sections.map(({ slug, heading, depth, text }) =>
    depth === 1 ? { id: path, page: page.title, heading: "", text } : { id: `${path}#${slug}`, page: page.title, heading, text },
  );
}

/** @param {string} site @param {keyof typeof SECTIONS} section @param {Page[]} pages @param {Relink} [relink] @returns {Searchable[]} */
export function writeSection(site, section, pages, relink = (href) => href) {
  return pages.flatMap((page) => writePage(site, section, pages, page, relink));
}
