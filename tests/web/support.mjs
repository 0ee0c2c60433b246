// A browser and the built site, served under a sub-path, for the tests of one file.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { inflateSync } from "node:zlib";
import { root } from "../../scripts/lib/run.mjs";
import { serve } from "../../web/site/server.mjs";
import { launchChromium } from "../support/browser.mjs";

export const dist = join(root, "dist");
export const exampleFile = (path) => readFileSync(join(root, "web/examples", path), "utf8");

export const SHORT_POLICY = exampleFile("spot-tags/policy.json");
export const FIXED_POLICY = SHORT_POLICY.replace('volume/*"', 'volume/*", "arn:aws:ec2:eu-west-1:*:spot-instances-request/*"');
export const policyOf = (...statements) => JSON.stringify({ Version: "2012-10-17", Statement: statements }, null, 2);
export const allow = (Action) => ({ Effect: "Allow", Action, Resource: "*" });
export const READ_ONLY_POLICY = policyOf(allow("ec2:Describe*"));
export const FAILS = "Karpenter 0.33.0 fails with this set-up";
export const WORKS = "Karpenter 0.33.0 works with this set-up";

const origins = new Set();
const cleanUps = [];
let browser;

after(async () => {
  await (await browser)?.close();
  for (const cleanUp of cleanUps) cleanUp();
});

/** Serves folders until the file's tests end. Pages may ask only these servers. */
export async function host(mounts, headers) {
  return admit(await serve(mounts, { headers }));
}

/** As `host`, for a server that the test has started. */
export function admit({ url, close }) {
  origins.add(new URL(url).origin);
  cleanUps.push(close);
  return url;
}

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "rolefit-web-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export const site = `${await host({ "/tools/rolefit/": dist }, { "access-control-allow-origin": "*" })}tools/rolefit/`;

/**
 * Opens a page in a fresh profile. The test fails on an exception, a request to a foreign origin, or an error in the
 * console, which is where a breach of the Content-Security-Policy shows. `expected` matches those that are the test's point.
 */
export async function open(t, url, { prepare, expected, ...options } = {}) {
  browser ??= launchChromium();
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await (await browser).newContext({ viewport: { width: 1360, height: 900 }, permissions, ...options });
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("request", (request) => origins.has(new URL(request.url()).origin) || problems.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems.filter((problem) => !expected?.test(problem)), []);
  });
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(url);
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name }).first();
export const editor = (scope) => scope.locator(".cm-content").last();
export const sees = (scope, selector, text) => scope.locator(selector).filter({ hasText: text }).first().waitFor();
export const verdictIs = (scope, text) => sees(scope, ".verdict:not(.busy) .banner", text);
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

export async function replaceText(page, text, scope = page) {
  await editor(scope).focus();
  await page.keyboard.press("ControlOrMeta+A");
  await paste(page, text);
}

export async function pick(scope, picker, query) {
  const field = scope.getByRole("combobox", { name: picker });
  await field.fill(query);
  await scope.getByRole("option", { name: query }).first().waitFor();
  await field.press("Enter");
}

export async function firstScreen(t, options) {
  const page = await open(t, site, options);
  await verdictIs(page, FAILS);
  return page;
}

/** The playground with Karpenter 0.33.0 picked, and one file of the user's own. */
export async function withOwn(t, text, options) {
  const page = await open(t, `${site}#controller=karpenter@0.33.0`, options);
  await replaceText(page, text);
  await verdictIs(page, "Based on policy");
  return page;
}

async function choose(page, opener, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), opener.click()]);
  await chooser.setFiles(files);
}

export function openFiles(page, files, scope = page) {
  const chosen = Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
  return choose(page, button(scope, "Open files"), chosen);
}

/** The folder is called `repo`. */
export function openFolder(page, files) {
  const parent = folderWith(Object.fromEntries(Object.entries(files).map(([name, text]) => [`repo/${name}`, text])));
  return choose(page, button(page, "Open a folder"), join(parent, "repo"));
}

/** The open file's whole text, of which the editor draws only a part. */
export async function openText(page) {
  await button(page, "Copy this file").click();
  await sees(page, ".toast", "Copied the file");
  await button(page, "Dismiss").click();
  return clipboard(page);
}

export async function downloadBy(page, opener) {
  const [download] = await Promise.all([page.waitForEvent("download"), opener.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function copyLink(page) {
  await button(page, "Copy link").click();
  await sees(page, "dialog", "Copied.");
  return clipboard(page);
}

export const contentOf = (link) => JSON.parse(inflateSync(Buffer.from(link.split("#v1=")[1], "base64url")));
export const valueField = (scope, name) => scope.getByRole("textbox", { name, exact: true });
export const tabNames = (scope) => scope.locator(".file-tab > button:first-child > .text").allTextContents();

export const checker = (attributes = "", policy = SHORT_POLICY) =>
  `<rolefit-checker controller="karpenter@0.33.0" ${attributes}><script type="text/plain">${policy}</script></rolefit-checker>`;

const origin = new URL(site).origin;
/** The policy that docs/embedding.md gives for files on another origin. */
export const WITH_WORKERS = `script-src 'self' 'wasm-unsafe-eval' ${origin}; connect-src 'self' ${origin}; worker-src blob: ${origin}`;

/** A page on another origin than the site's, with a strict policy. */
export async function hostPage(body, { policy = WITH_WORKERS, script = `${site}embed.js`, mounts } = {}) {
  const folder = folderWith({
    "index.html": `<!doctype html><html lang="en"><title>Install</title><link rel="stylesheet" href="host.css">
      <script type="module" src="${script}"></script><main><h1>Install</h1>${body}</main></html>`,
    "other.html": '<!doctype html><html lang="en"><title>Other</title>',
    "host.css": ".tall { height: 300vh } .dark { color: #eee; background: #111; --rolefit-accent: rgb(255, 200, 0) } button { display: none }",
    "favicon.ico": "",
  });
  return host({ ...mounts, "/": folder }, { "content-security-policy": `default-src 'none'; style-src 'self'; img-src 'self'; ${policy}` });
}

const AXE = readFileSync(join(root, "web/node_modules/axe-core/axe.min.js"), "utf8");

export async function assertAccessible(page, scope = "html") {
  await page.evaluate(AXE);
  // Axe would fetch the style sheets, which the pages' policy forbids.
  const { violations } = await page.evaluate((scope) => globalThis.axe.run(scope, { preload: false }), scope);
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`)), []);
}
