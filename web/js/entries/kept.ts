// Keeps a reader's work in an embedded checker for as long as the tab lives, so that Back and a reload bring it back.

const PREFIX = "rolefit.embed.v1.";

export interface Kept {
  workspace: unknown;
  /** `undefined` forgets it. */
  save(workspace: object | undefined): void;
}

/** A checker is known by its page, its place among the page's checkers, and its controller. */
export function keptFor(element: Element): Kept {
  const place = Array.from((element.getRootNode() as ParentNode).querySelectorAll(element.localName)).indexOf(element);
  const key = `${PREFIX}${location.pathname}${location.search} ${place} ${element.getAttribute("controller") ?? ""}`;
  const askBeforeLeaving = (event: Event) => element.isConnected && event.preventDefault();
  const save = (workspace: object | undefined) => {
    try {
      removeEventListener("beforeunload", askBeforeLeaving);
      if (workspace) sessionStorage.setItem(key, JSON.stringify(workspace));
      else sessionStorage.removeItem(key);
    } catch {
      if (workspace) addEventListener("beforeunload", askBeforeLeaving);
    }
  };
  try {
    return { workspace: JSON.parse(sessionStorage.getItem(key) ?? "null"), save };
  } catch {
    return { workspace: null, save };
  }
}
