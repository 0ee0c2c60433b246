import assert from "node:assert/strict";
import { test } from "node:test";
import { button, downloadBy, open, sees, site } from "./support.mjs";

test("the manual lists a page's headings, and its search leads to one", async (t) => {
  const page = await open(t, `${site}docs/playground/`);
  await sees(page, ".headings a", "Drafts");
  const field = page.getByRole("searchbox");
  await field.fill("hugo");
  await sees(page, "#search-results a", "Embed the checker › Hugo");
  await field.press("Enter");
  await page.waitForURL(`${site}docs/embedding/#hugo`);
  await field.fill("Karpenter 1.7 permissions");
  await sees(page, "#search-results a:first-child", "Karpenter 1.7 IAM permissions");
});

test("a controller's page gives any release's requests and policy, and the changes between any two", async (t) => {
  const page = await open(t, `${site}controllers/karpenter/`);
  await page.locator("[name=to]").selectOption("0.33.0");
  await page.locator("[name=from]").selectOption("0.32.0");
  await button(page, "Show the changes").click();
  await sees(page, "#release-answer", "spot-instances-request");
  await button(page, "Show its requests").click();
  await sees(page, "#release-answer", "pricing:GetProducts");
  await page.locator("[name=format]").selectOption("terraform");
  const { name, bytes } = await downloadBy(page, button(page, "Download its policy"));
  assert.match(name, /\.tf$/);
  assert.match(String(bytes), /spot-instances-request/);
});
