// Searches the sections of the written pages, in the browser.

import MiniSearch from "minisearch";

/** An item of `app/search.json`, which `web/site/page.mjs` writes. */
interface Section {
  /** Its address from the site's root. */
  id: string;
  page: string;
  heading: string;
  text: string;
}

const MAX_RESULTS = 12;
const EXCERPT = { before: 40, length: 150 };

function excerpt(text: string, terms: string[]): string {
  const start = Math.max(0, text.toLowerCase().indexOf(terms[0] ?? "") - EXCERPT.before);
  return `${start > 0 ? "…" : ""}${text.slice(start, start + EXCERPT.length)}${start + EXCERPT.length < text.length ? "…" : ""}`;
}

function part(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

/** Gives a function from a query to the links that answer it. */
export function searcherOf(sections: Section[], siteRoot: URL): (query: string) => HTMLElement[] {
  const index = new MiniSearch<Section>({
    fields: ["page", "heading", "text"],
    storeFields: ["page", "heading", "text"],
    // A release such as 1.7 is one word.
    tokenize: (text) => text.match(/\d+(\.\d+)+|[\p{L}\d]+/gu) ?? [],
    searchOptions: { boost: { page: 3, heading: 3 }, prefix: true, combineWith: "AND" },
  });
  index.addAll(sections);
  return (query) => {
    if (!query.trim()) return [];
    const exact = index.search(query);
    const found = exact.length > 0 ? exact : index.search(query, { fuzzy: 0.2 });
    if (found.length === 0) return [part("p", "Nothing matches.")];
    return found.slice(0, MAX_RESULTS).map(({ id, page, heading, text, terms }) => {
      const link = Object.assign(document.createElement("a"), { href: new URL(id, siteRoot).href });
      link.append(part("strong", heading ? `${page} › ${heading}` : page), part("span", excerpt(text, terms)));
      return link;
    });
  };
}
