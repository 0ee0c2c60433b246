// A page for each rule, from the text that `rolefit explain` prints.

import { deflateSync } from "node:zlib";
import { check, rules } from "./library.mjs";
import { table, writeSection } from "./page.mjs";

const BAD_EXAMPLE = /## Bad\n\n(?:With `--controller (\S+)`:\n\n)?(`{3,})\w*\n([^]*?)\n\2\n/;

/** Links the bad example to the playground, where it shows the rule as one paste. @param {import("rolefit").RuleInfo} rule */
function withLink({ name, markdown }) {
  return markdown.replace(BAD_EXAMPLE, (section, subject, _fence, text) => {
    const files = [{ name: "example", text }];
    if (!check({ inputs: files, controller: subject }).findings.some(({ rule }) => rule === name)) return section;
    const [controller, release] = subject?.split("@") ?? [];
    const data = deflateSync(JSON.stringify({ files, sample: { title: name, controller, release } })).toString("base64url");
    return `${section}\n[Open this in the playground](/#v1=${data})\n`;
  });
}

/** @param {string} site */
export function writeRules(site) {
  const all = rules().toSorted((one, other) => one.name.localeCompare(other.name));
  const list = table(["Rule", "What it finds"], all.map(({ name, summary }) => [`[\`${name}\`](${name}/)`, summary]));
  const markdown = `# Rules\n\nEach finding names its rule. \`rolefit explain RULE\` prints the same pages.\n\n${list}`;
  const pages = all.map((rule) => ({ name: rule.name, title: rule.name, description: rule.summary, markdown: withLink(rule) }));
  return writeSection(site, "rules", [{ name: "", title: "All rules", markdown }, ...pages]);
}
