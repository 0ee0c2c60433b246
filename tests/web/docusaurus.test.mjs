import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setUpDocusaurus } from "../../scripts/lib/setup.mjs";
import { serve } from "../../web/site/server.mjs";
import { admit, dist, FAILS, folderWith, open, sees, SHORT_POLICY, verdictIs } from "./support.mjs";

const install = (release) => `# Install ${release}

<rolefit-checker controller="karpenter@${release}">
  <pre data-name="policy.json">{\`${SHORT_POLICY}\`}</pre>
</rolefit-checker>
`;

const config = {
  title: "A controller",
  url: "http://127.0.0.1",
  baseUrl: "/",
  favicon: "rolefit/favicon.svg",
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  scripts: [{ src: "/rolefit/embed.js", type: "module" }],
};

/** Builds a site by the manual's recipe, and serves it as Docusaurus does: with clean URLs. */
async function startDocusaurus() {
  const source = folderWith({
    "package.json": "{}",
    "docusaurus.config.js": `module.exports = ${JSON.stringify(config)};`,
    "docs/index.mdx": install("0.33.0"),
    "docs/old.mdx": install("0.32.0"),
  });
  symlinkSync(setUpDocusaurus(), join(source, "node_modules"), "junction");
  cpSync(dist, join(source, "static/rolefit"), { recursive: true, filter: (path) => !path.startsWith(join(dist, "controllers")) });
  const command = join(source, "node_modules/@docusaurus/core/bin/docusaurus.mjs");
  const options = { cwd: source, env: { ...process.env, NO_UPDATE_NOTIFIER: "1", DOCUSAURUS_NO_PERSISTENT_CACHE: "true" } };
  execFileSync(process.execPath, [command, "build", "--no-minify"], { ...options, stdio: "pipe" });

  const { url, close } = await serve({});
  close();
  const address = ["--host", "127.0.0.1", "--port", new URL(url).port];
  const server = spawn(process.execPath, [command, "serve", "--no-open", ...address], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  admit({ url, close: () => server.kill() });
  for await (const line of createInterface({ input: server.stdout })) if (line.includes("Serving")) return url;
  throw new Error("docusaurus serve ended");
}

const url = await startDocusaurus();

test("in a Docusaurus site it survives navigation, follows the theme and leads to the playground", async (t) => {
  const page = await open(t, url);
  await verdictIs(page, FAILS);
  for (const [release, verdict] of [["0.32.0", "0.32.0 works"], ["0.33.0", FAILS]]) {
    await page.getByRole("link", { name: `Install ${release}` }).first().click();
    await verdictIs(page, verdict);
  }
  await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  await page.locator('.rolefit[data-theme="dark"]').waitFor();
  await page.goto(await page.getByRole("link", { name: "Open in the rolefit playground" }).getAttribute("href"));
  await verdictIs(page, FAILS);
});

test("under clean URLs, a link to index.html keeps its styles and its links", async (t) => {
  // The browser may ask for styles and scripts ahead of the script that corrects the address.
  const page = await open(t, `${url}rolefit/index.html`, { expected: /404/ });
  await verdictIs(page, FAILS);
  await page.getByRole("link", { name: "Manual" }).click();
  await sees(page, ".contents", "Embed the checker");
  await page.goto(`${url}rolefit/docs/embedding/index.html`);
  assert.equal(await page.locator(".site-header").evaluate((node) => getComputedStyle(node).display), "flex");
  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await sees(page, "h1", "Rules");
});
