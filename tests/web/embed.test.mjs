import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import {
  assertAccessible, button, checker, FAILS, FIXED_POLICY, hostPage, open, paste, replaceText, sees, verdictIs, WITH_WORKERS,
  WORKS,
} from "./support.mjs";

test("checkers load when they are seen, share one module, and keep their own state", async (t) => {
  const loaded = [];
  const prepare = (page) => page.on("request", (request) => loaded.push(new URL(request.url()).pathname.split("rolefit/")[1]));
  const page = await open(t, await hostPage(`<div class="tall"></div>${checker()}${checker("", FIXED_POLICY)}`), { prepare });
  await sees(page, ".waiting", "Loading");
  assert.deepEqual(loaded.filter(Boolean), ["embed.js"]);
  const [first, second] = await page.locator("rolefit-checker").all();
  await first.scrollIntoViewIfNeeded();
  await verdictIs(first, FAILS);
  await second.scrollIntoViewIfNeeded();
  await verdictIs(second, WORKS);
  assert.deepEqual(loaded.filter((path) => path?.endsWith(".wasm")).toSorted(), ["app/rolefit.wasm", "app/ui.wasm"]);
  assert.ok(page.workers().length > 0);
  await assertAccessible(page);
});

test("each report is an event, and the link carries the reader's text to the playground", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => document.addEventListener("rolefit-report", ({ detail }) => (globalThis.verdicts ??= []).push(detail.verdict)));
  const page = await open(t, await hostPage(checker()), { prepare });
  await verdictIs(page, FAILS);
  const link = page.getByRole("link", { name: "Open in the rolefit playground" });
  const before = await link.getAttribute("href");
  await replaceText(page, FIXED_POLICY);
  await verdictIs(page, WORKS);
  assert.deepEqual(await page.evaluate(() => globalThis.verdicts), ["fail", "pass"]);
  const [playground] = await Promise.all([page.waitForEvent("popup"), link.and(page.locator(`:not([href="${before}"])`)).click()]);
  await verdictIs(playground, WORKS);
});

test("it invites a paste, and the page around it stays still as it loads", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/*.wasm*", (route) => held.then(() => route.continue()));
  const page = await open(t, await hostPage(`${checker()}<p id="after">Next step</p>`), { prepare });
  await sees(page, ".waiting", "Paste or drop your own policy");
  const place = () => page.locator("#after").evaluate((node) => node.offsetTop);
  const before = await place();
  release();
  await verdictIs(page, FAILS);
  await sees(page, ".example-bar", "Paste or drop your own policy");
  await button(page, "Paste your own").click();
  await page.locator(".cm-focused").waitFor();
  await paste(page, FIXED_POLICY);
  await verdictIs(page, WORKS);
  assert.equal(await place(), before);
});

test("a reader's paste is there after Back, and the sample is one click away", async (t) => {
  const url = await hostPage(checker());
  const page = await open(t, url);
  await replaceText(page, FIXED_POLICY);
  await verdictIs(page, WORKS);
  await page.goto(`${url}other.html`);
  await page.goBack();
  await verdictIs(page, WORKS);
  await button(page, "Show the sample").click();
  await verdictIs(page, FAILS);
});

test("it follows the host's theme and properties, and none of its other styles", async (t) => {
  const page = await open(t, await hostPage(checker()), { colorScheme: "dark" });
  await page.locator('.rolefit[data-theme="light"]').waitFor();
  await page.evaluate(() => document.body.classList.add("dark"));
  await page.locator('.rolefit[data-theme="dark"]').waitFor();
  assert.equal(await button(page, "Apply fix").evaluate((node) => getComputedStyle(node).backgroundColor), "rgb(255, 200, 0)");
  await page.locator("rolefit-checker").evaluate((node) => node.setAttribute("theme", "light"));
  await page.locator('.rolefit[data-theme="light"]').waitFor();
});

test("attributes take effect when they change, and bad ones are named", async (t) => {
  const page = await open(t, await hostPage(checker(`features='{"spot": false}'`)));
  const set = (...attribute) => page.locator("rolefit-checker").evaluate((node, pair) => node.setAttribute(...pair), attribute);
  await verdictIs(page, WORKS);
  await set("controller", "karpenter@1.7.0");
  await verdictIs(page, "Karpenter 1.7.0 fails");
  await set("values", "shop");
  await sees(page, "[role=alert]", "values attribute must be a JSON object");
});

test("where no worker may start, it checks on the page's thread", async (t) => {
  const policy = WITH_WORKERS.replace(/worker-src.*/, "worker-src 'none'");
  const page = await open(t, await hostPage(checker(), { policy }), { expected: /worker-src/ });
  await verdictIs(page, FAILS);
});

test("the npm package's copy works, playground included", async (t) => {
  const options = { script: "/rolefit/site/embed.js", mounts: { "/rolefit/": join(root, "pkg") } };
  const url = await hostPage(checker(), { ...options, policy: "script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'" });
  // This policy blocks the playground's one inline script, which only clean URLs need.
  const page = await open(t, url, { expected: /inline script/ });
  await verdictIs(page, FAILS);
  await page.goto(await page.getByRole("link", { name: "Open in the rolefit playground" }).getAttribute("href"));
  await verdictIs(page, FAILS);
});
