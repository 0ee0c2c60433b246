// The site's rows of `npm run bench`: what a first visit downloads, and how soon findings follow a key press.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../scripts/lib/run.mjs";
import { launchChromium } from "../tests/support/browser.mjs";
import { serve } from "./site/server.mjs";

const KEY_PRESSES = 40;
const EDITOR = "app/editor.js";
const dist = join(root, "dist");

/** @param {string} measure @param {number} result @param {number} goal @param {string} unit */
const row = (measure, result, goal, unit) => ({ measure, result: `${result.toFixed(unit === "ms" || result < 100 ? 1 : 0)} ${unit}`, goal: `under ${goal} ${unit}`, met: result < goal });

/** @param {string} path */
const gzippedKB = (path) => gzipSync(readFileSync(join(dist, path)), { level: 9 }).length / 1000;

/** Runs in the page: the time from the next key press to the first frame after the findings have changed. */
function timeNextKey() {
  const panel = /** @type {Element} */ (document.querySelector(".panel"));
  const result = new Promise((resolve) => {
    const pressed = (/** @type {Event} */ { timeStamp }) =>
      new MutationObserver((_, observer) => {
        if (panel.textContent === before) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - timeStamp));
      }).observe(panel, { subtree: true, childList: true, characterData: true });
    const before = panel.textContent;
    addEventListener("keydown", pressed, { once: true, capture: true });
  });
  return { result };
}

/** Spoils and restores an action of the first example, so that each key changes the findings. @param {import("playwright-core").Page} page */
async function medianKeyPress(page) {
  await page.locator(".cm-line").getByText("ec2:CreateTags").first().click();
  /** @type {number[]} */
  const times = [];
  for (let press = 0; press < KEY_PRESSES; press++) {
    await page.waitForTimeout(100);
    const timer = await page.evaluateHandle(timeNextKey);
    await page.keyboard.press(press % 2 ? "Backspace" : "x");
    times.push(Number(await timer.evaluate(({ result }) => result)));
  }
  return times.toSorted((one, other) => one - other)[KEY_PRESSES / 2] ?? NaN;
}

export default async function measureSite() {
  const [server, browser] = await Promise.all([serve({ "/": dist }), launchChromium()]);
  try {
    const page = await browser.newPage();
    /** @type {Set<string>} */
    const paths = new Set();
    page.context().on("requestfinished", (request) => paths.add(new URL(request.url()).pathname));
    // The page asks for the editor once it has a verdict. Holding it back shows that the verdict does not need it.
    const verdict = page.locator(".finding").first().waitFor();
    await page.route(`**/${EDITOR}*`, (route) => verdict.then(() => route.continue()));
    await page.goto(`${server.url}index.html`);
    await verdict;
    const download = Array.from(paths, gzippedKB).reduce((sum, size) => sum + size);

    return [
      { measure: "The playground: every file up to the first verdict, gzipped", result: `${download.toFixed(0)} KB` },
      { measure: "The editor, which loads after that, gzipped", result: `${gzippedKB(EDITOR).toFixed(0)} KB` },
      row("`embed.js`, gzipped", gzippedKB("embed.js"), 10, "KB"),
      row(`From a key press to updated findings in Chromium, median of ${KEY_PRESSES}`, await medianKeyPress(page), 50, "ms"),
    ];
  } finally {
    await browser.close();
    server.close();
  }
}
