// The manual: the README as its first page, then docs/*.md and the project's other pages.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";
import { writeSection } from "./page.mjs";

/** @param {string} path */
const pageName = (path) => basename(path, ".md").replace("README", "").toLowerCase();

/** @param {string} site */
export function writeManual(site) {
  const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");
  const files = readdirSync(join(root, "docs"));
  const assets = files.filter((name) => !name.endsWith(".md"));
  const readme = read("README.md");
  // The pages stand in the order in which the README last names them, which is its table of pages.
  const rank = (/** @type {string} */ path) => (readme.includes(path) ? readme.lastIndexOf(path) : readme.length);
  const docs = files.flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])).toSorted((one, other) => rank(one) - rank(other));
  const pages = ["README.md", ...docs, "CHANGELOG.md", "SECURITY.md", "CONTRIBUTING.md", "ARCHITECTURE.md"].map((path) => {
    const name = pageName(path);
    const markdown = read(path);
    return { name, markdown, title: name === "" ? "Overview" : (/^# (.+)/m.exec(markdown)?.[1] ?? name).replaceAll("`", "") };
  });

  /** Source files are not on the site, so a link to one becomes its text. @param {string} href */
  const relink = (href) => {
    if (/^(#|https?:)/.test(href)) return href;
    const [path = "", heading] = href.split("#");
    if (assets.includes(basename(path))) return `/docs/${basename(path)}`;
    const isPage = /^(\.\.?\/|docs\/)?[\w-]+\.md$/.test(path) && pages.some(({ name }) => name === pageName(path));
    return isPage ? `/docs/${pageName(path).replace(/.$/, "$&/")}${heading ? `#${heading}` : ""}` : undefined;
  };
  for (const asset of assets) cpSync(join(root, "docs", asset), join(site, "docs", asset));
  return writeSection(site, "docs", pages, relink);
}
