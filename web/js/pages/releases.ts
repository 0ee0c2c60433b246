// Answers the form on a controller's page: any release's requests and policy, and the changes between any two.

import { marked } from "marked";
import { changes, generate, init, needs, type PolicyFormat } from "rolefit";
import { download } from "../browser.ts";

let ready: Promise<unknown> | undefined;

/** `task` is the value of the button that was pressed. */
export async function answer(core: WebAssembly.Module, task: string, form: FormData, output: HTMLElement): Promise<void> {
  await (ready ??= init(core));
  const field = (name: string) => String(form.get(name));
  const id = field("controller");
  const from = field("from");
  const to = field("to");
  const controller = `${id}@${to}`;
  if (task === "policy") {
    const files = generate({ controller, format: field("format") as PolicyFormat });
    if (files.length > 0) download(files, `${id}-${to}.zip`);
    const saved = files.length > 1 ? `One policy would be too large for IAM, so there are ${files.length}. Attach them all.` : "Downloaded.";
    output.textContent = files.length > 0 ? saved : "Its policy depends on the features that you use. Generate one in the playground.";
    return;
  }
  const { markdown } = task === "changes" ? changes({ controller: id, from, to }) : needs({ controller });
  // The Markdown is the built-in catalog's, with its text escaped. It stands under a second-level heading.
  output.innerHTML = marked.parse(markdown.replace(/^#/gm, "###"), { async: false });
}
