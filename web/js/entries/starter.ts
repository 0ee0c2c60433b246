// Reads what a `<rolefit-checker>` starts with from its attributes and children.

import type { Input } from "rolefit";

/** Takes off the indentation that the surrounding HTML gave the text. */
function dedent(text: string): string {
  const lines = text.trimEnd().replace(/^\s*\n/, "").split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

export function starterFiles(element: Element): Input[] {
  const holders = element.querySelectorAll<HTMLElement>(':scope > script[type="text/plain"], pre');
  return Array.from(holders, ({ dataset, textContent }) => {
    const text = dedent(textContent ?? "");
    const file: Input = { name: dataset.name ?? "policy", text };
    if (dataset.as === "boundary" || dataset.as === "scp") file.as = dataset.as;
    return file;
  });
}

function mapAttribute(element: Element, name: string, type: "string" | "boolean"): object {
  try {
    const map = JSON.parse(element.getAttribute(name) || "{}");
    if (map.constructor === Object && Object.values(map).every((value) => typeof value === type)) return map;
  } catch {
    // Reported below, with the attribute's name.
  }
  throw new Error(`its ${name} attribute must be a JSON object of ${type}s`);
}

/** The values describe the sample, where there is one. The controller and its features describe the host page. */
export function starterWorkspace(element: Element, files: Input[]): object {
  const [controller, release] = (element.getAttribute("controller") ?? "").trim().split("@");
  const values = mapAttribute(element, "values", "string");
  return {
    files,
    ...(files.some(({ text }) => text) ? { sample: { values } } : { values }),
    controller: controller || undefined,
    release: release || undefined,
    features: mapAttribute(element, "features", "boolean"),
  };
}
