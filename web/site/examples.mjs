// Reads web/examples: index.json lists them, and each has a folder with its files.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";

/**
 * @typedef {{ name: string, title: string, summary: string, formats: string[], files: string[] }} Description
 * @typedef {Description & { controller?: string, release?: string }} Entry
 */

/** @param {string[]} path */
const read = (...path) => readFileSync(join(root, "web/examples", ...path), "utf8");

/** The first is what a first visit shows. */
export function readExamples() {
  /** @type {Entry[]} */
  const entries = JSON.parse(read("index.json"));
  return entries.map(({ files, controller, release, ...about }) => ({
    ...about,
    workspace: {
      files: files.map((name) => ({ name, text: read(about.name, name) })),
      sample: { title: about.title, controller, release },
    },
  }));
}
