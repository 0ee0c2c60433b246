// The playground's entry. It is a file, not an inline script, so that a strict Content-Security-Policy lets it run.

import type { Input } from "rolefit";
import { draftIds } from "../drafts.ts";
import { Waiting, waitingStyles } from "./waiting.ts";

/** JSON, which the build makes from `web/examples`. */
declare const EXAMPLES: string;

const examples: { name: string; workspace: { files: Input[] } }[] = JSON.parse(EXAMPLES);
const isFirstVisit = !location.hash && draftIds().length === 0;
const example = isFirstVisit ? examples[0] : examples.find(({ name }) => location.hash === `#example=${name}`);

const waiting = new Waiting(document.body);
waiting.showSample(example?.workspace.files[0]?.text ?? "");
document.adoptedStyleSheets = [waitingStyles];
document.getElementById("loading-status")?.replaceWith(waiting.element);

const app = await waiting.load();
app.handOver(document.body, waiting.end());
app.mountPlayground(document.body, examples);
document.getElementById("loading")?.remove();
