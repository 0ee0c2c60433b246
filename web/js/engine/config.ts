// Edits a rolefit.json, and keeps its comments and its layout.

import { applyEdits, modify, parse } from "jsonc-parser";
import type { StatedLink } from "rolefit";

/** The config's text with `link`, which takes the place of an earlier one for the same workload. */
export function withLink(config: string, link: StatedLink): string {
  const text = config.trim() ? config : '{\n  "version": 1\n}\n';
  const links: StatedLink[] = parse(text)?.links ?? [];
  const earlier = links.findIndex((other) => (["controller", "serviceAccount", "cluster"] as const).every((key) => other[key] === link[key]));
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text, modify(text, ["links", earlier], link, { formattingOptions }));
}
