// The examples of the top-level pages and docs/ are run, and their links followed. In a page's own folder, which starts with
// a copy of examples/:
//
// - a block marked `file=NAME` is written to that file;
// - in a `console` block, each `$ rolefit` line is run, as are those that prepare files for it, and must print the lines
//   below it, where `...` is any lines;
// - a `js` block that imports rolefit is run, and must print a following `text output` block. `norun` skips a block.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, folder, root } from "./support/command.mjs";

const FENCE = /^( *)(`{3,})(.*)\n([^]*?)^\1\2$/gm;
const GIT_USER = { GIT_AUTHOR_NAME: "Test", GIT_COMMITTER_NAME: "Test", EMAIL: "test@example.com" };
const pages = [...readdirSync(root), ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(root, page), "utf8");

function blocksOf(page) {
  return Array.from(read(page).matchAll(FENCE), ([, indent, , info, text]) => ({
    words: info.split(" "),
    text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

function assertPrinted(shown, expected, example) {
  const literal = (line) => `${line.trimEnd().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")} *\n`;
  const lines = expected.trimEnd().split("\n").map((line) => (line.trim() === "..." ? "(?:.*\n)*?" : literal(line)));
  assert.ok(expected.trim() === "" || new RegExp(`^${lines.join("")}`, "m").test(shown), `${example}\nshould print:\n${expected}\nbut prints:\n${shown}`);
}

function runSession(here, text) {
  for (const [, line, expected] of text.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    if (!/^((npx )?rolefit|cp|git (init|add|commit)|sed) /.test(line)) continue;
    const script = `exec 2>&1; rolefit() { "$NODE" "$CLI" "$@"; }; ${line.replace(/^npx /, "")}`;
    const { status, stdout } = here.run("sh", ["-c", script], { env: { NODE: process.execPath, CLI, ...GIT_USER } });
    assertPrinted(stdout, expected, line);
    assert.ok(status < 2 || expected.trim() !== "", `${line}\n${stdout}`);
  }
}

function runExamples(page) {
  const here = folder({ "node_modules/.keep": "" });
  cpSync(join(root, "examples"), join(here.path, "examples"), { recursive: true });
  symlinkSync(root, join(here.path, "node_modules/rolefit"), "junction");
  blocksOf(page).forEach(({ words, text }, index, blocks) => {
    const file = words.find((word) => word.startsWith("file="));
    if (file) here.write(file.slice("file=".length), text);
    if (file || words.includes("norun")) return;
    if (words[0] === "console") runSession(here, text);
    if (words[0] !== "js" || !text.includes('from "rolefit"')) return;
    here.write("example.mjs", text);
    const { status, shown } = here.run(process.execPath, ["example.mjs"]);
    assert.equal(status, 0, `${text}\n${shown}`);
    if (blocks[index + 1]?.words.includes("output")) assertPrinted(shown, blocks[index + 1].text, text);
  });
}

const proseOf = (page) => read(page).replace(FENCE, "");
const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-");

function followLinks(page) {
  for (const [, path, anchor] of proseOf(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    assert.ok(existsSync(join(root, target)), `${target} does not exist`);
    const anchors = () => Array.from(proseOf(target).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading));
    assert.ok(!anchor || anchors().includes(anchor), `${target} has no heading for #${anchor}`);
  }
}

for (const page of pages.filter((page) => page.endsWith(".md"))) {
  test(`the examples of ${page} work`, () => runExamples(page));
  test(`the links of ${page} lead somewhere`, () => followLinks(page));
}
