// Links and drafts outlive releases. The samples in stored/ are never rewritten: a new version adds its own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, contentOf, copyLink, editor, FAILS, FIXED_POLICY, open, sees, site, valueField, verdictIs, withOwn, WORKS } from "./support.mjs";

const sample = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url), "utf8").trim();
const LINK = sample("link-v1.txt");

/** What the page shares must be all that was stored. */
async function showsStoredWorkspace(page, stored) {
  await verdictIs(page, "Karpenter 1.7.0 fails");
  await sees(page, ".cm-content", "Zürich");
  await button(page, "limit.json").click();
  await sees(page, '[aria-pressed="true"]', "Boundary");
  await button(page, "Settings").click();
  assert.equal(await valueField(page, "cluster").inputValue(), "stored");
  assert.equal(await page.getByRole("switch", { name: "Spot instances" }).isChecked(), false);
  await button(page, "Share").click();
  assert.deepEqual(contentOf(await copyLink(page)), stored);
}

const withStorage = (key, value) => ({ storageState: { origins: [{ origin: new URL(site).origin, localStorage: [{ name: key, value }] }] } });

test("a stored link of version 1 opens", async (t) => {
  await showsStoredWorkspace(await open(t, site + LINK), contentOf(LINK));
});

test("a stored draft of version 1 opens", async (t) => {
  const draft = sample("draft-v1.json");
  await showsStoredWorkspace(await open(t, site, withStorage("rolefit.draft.v1.sample", draft)), JSON.parse(draft).workspace);
});

test("a stored comparison of version 1 opens with both sides, and with settings that name no controller", async (t) => {
  const draft = sample("draft-v1-compare.json");
  const page = await open(t, site, withStorage("rolefit.draft.v1.sample", draft));
  await verdictIs(page, /Karpenter.* loses access/);
  await sees(page, "tbody", "ec2:TerminateInstances");
  await button(page, "Generate").click();
  await sees(page, '[aria-pressed="true"]', "Terraform");
  assert.equal(await page.getByRole("switch", { name: "Spot instances" }).isChecked(), false);
  assert.equal(await valueField(page, "region").inputValue(), "eu-north-1");
});

test("with a damaged draft the example opens", async (t) => {
  await verdictIs(await open(t, site, withStorage("rolefit.draft.v1.sample", '{"savedAt":1,"workspace":{"fi')), FAILS);
});

test("a draft survives a reload, a link, and edits to what the link held", async (t) => {
  const page = await withOwn(t, FIXED_POLICY);
  await page.reload();
  await verdictIs(page, WORKS);
  await page.goto(site + LINK);
  await verdictIs(page, "Karpenter 1.7.0 fails");
  await editor(page).press("Space");
  await page.waitForURL(site);
  await button(page, "Examples").click();
  await button(page, "karpenter 0.33.0").click();
  await verdictIs(page, WORKS);
});

test("a link that cannot be read says so, and leaves the draft", async (t) => {
  const page = await withOwn(t, FIXED_POLICY);
  const refusals = [
    [LINK.slice(0, -9), "damaged"],
    ["#v2=AAAA", "newer rolefit"],
    ["#v1=%%%", "damaged"],
    ["#example=nothing", "spot-tags"],
  ];
  for (const [fragment, words] of refusals) {
    await page.goto(site + fragment);
    await sees(page, ".toast.bad", words);
    await verdictIs(page, WORKS);
  }
});
