// The script of the written pages. The search and the release form each load their code at their first use.

import { fetchFile, lazyImport, loadCore, once, siteRoot } from "./load.ts";

function report(output: Element, error: unknown): void {
  output.textContent = `That did not load (${error instanceof Error ? error.message : error}). Try again.`;
}

function setUpSearch(field: HTMLInputElement, results: HTMLElement): void {
  const code = lazyImport<typeof import("../pages/search.ts")>("app/search.js");
  const searcher = once(async () => {
    const [{ searcherOf }, sections] = await Promise.all([code(), fetchFile("app/search.json")]);
    return searcherOf(await sections.json(), siteRoot);
  });
  const search = () => searcher().then((find) => results.replaceChildren(...find(field.value)), (error) => report(results, error));
  field.addEventListener("focus", search);
  field.addEventListener("input", search);
  field.parentElement?.addEventListener("keydown", (event) => {
    const stops = [field, ...results.querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape") (document.activeElement as HTMLElement).blur();
    else return;
    event.preventDefault();
  });
  // Safari does not focus a link on a click, and the list shows only while the focus is in it.
  results.addEventListener("mousedown", (event) => event.preventDefault());
  results.addEventListener("click", () => field.blur());
}

function setUpReleases(form: HTMLFormElement, output: HTMLElement): void {
  const code = lazyImport<typeof import("../pages/releases.ts")>("app/releases.js");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const task = (event.submitter as HTMLButtonElement).value;
    output.textContent = "Loading the catalog…";
    try {
      const [{ answer }, core] = await Promise.all([code(), loadCore()]);
      await answer(core, task, new FormData(form), output);
    } catch (error) {
      report(output, error);
    }
  });
}

const field = document.querySelector<HTMLInputElement>(".search input");
const results = document.getElementById("search-results");
if (field && results) setUpSearch(field, results);
const form = document.querySelector<HTMLFormElement>("form.releases");
const output = document.getElementById("release-answer");
if (form && output) setUpReleases(form, output);
