import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, button, FAILS, open, sees, site, verdictIs } from "./support.mjs";

const LOOKS = {
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 360, height: 740 } },
};

async function assertUsable(page) {
  await assertAccessible(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0, "the page scrolls sideways");
}

for (const [look, options] of Object.entries(LOOKS)) {
  test(`each view of the playground passes axe on ${look}`, async (t) => {
    const page = await open(t, site, options);
    await sees(page, ".diff", "spot-instances-request");
    await sees(page, ".runs", "breaks again at");
    for (const name of ["Why", "Requests", "Settings", "Compare", "Generate", "Share"]) {
      await button(page, name).click();
      await assertUsable(page);
    }
    await page.keyboard.press("Escape");
    await button(page, "Examples").click();
    await assertUsable(page);
    await button(page, "The role never reaches the pod").click();
    await sees(page, ".chain", "broken");
    await page.getByRole("combobox", { name: "Controller" }).click();
    await assertUsable(page);
  });

  test(`the written pages pass axe on ${look}`, async (t) => {
    const page = await open(t, site, options);
    for (const path of ["docs/embedding", "rules/missing-permission", "controllers", "controllers/cert-manager"]) {
      await page.goto(`${site}${path}/`);
      await assertUsable(page);
    }
  });
}

test("Tab passes through the editor to the findings", async (t) => {
  const page = await open(t, site);
  await verdictIs(page, FAILS);
  const reached = [];
  while (reached.at(-1) !== "Why" && reached.length < 60) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => (document.activeElement.shadowRoot ? "editor" : document.activeElement.textContent)));
  }
  assert.ok(reached.includes("editor"));
  await page.keyboard.press("Enter");
  await sees(page, ".why", "Closest statement");
});

test("a chosen theme holds on the other pages", async (t) => {
  const page = await open(t, site, { colorScheme: "light" });
  await button(page, "Switch theme").click();
  await page.getByRole("link", { name: "Rules" }).click();
  await sees(page, "h1", "Rules");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
});
