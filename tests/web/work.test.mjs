// Nothing that a user typed is lost without their say.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import {
  allow, button, downloadBy, editor, exampleFile, FAILS, firstScreen, FIXED_POLICY, open, openFiles, openText, paste,
  READ_ONLY_POLICY, replaceText, sees, SHORT_POLICY, site, tabNames, valueField, verdictIs, withOwn, WORKS,
} from "./support.mjs";

const { unzipSync } = createRequire(new URL("../../web/", import.meta.url))("fflate");
const drafts = (page) => page.locator(".draft");

test("two tabs each keep their own work", async (t) => {
  const first = await withOwn(t, FIXED_POLICY);
  await first.waitForFunction(() => localStorage.length > 0);
  const second = await first.context().newPage();
  await second.goto(site);
  await verdictIs(second, WORKS);
  await replaceText(second, READ_ONLY_POLICY);
  await verdictIs(second, FAILS);
  for (const [page, text] of [[second, READ_ONLY_POLICY], [first, FIXED_POLICY]]) {
    await page.bringToFront();
    await page.reload();
    await verdictIs(page, "Based on policy");
    assert.equal(await openText(page), text);
  }
});

test("a new draft replaces no other, an empty one is none, and deleting can be undone", async (t) => {
  const draft = (index, text) => ({
    name: `rolefit.draft.v1.${index}`,
    value: JSON.stringify({ savedAt: index, workspace: { files: [{ name: `policy-${index}.json`, text }] } }),
  });
  const localStorage = [...Array.from({ length: 20 }, (_, index) => draft(index + 1, SHORT_POLICY)), draft(21, "")];
  const page = await withOwn(t, FIXED_POLICY, { storageState: { origins: [{ origin: new URL(site).origin, localStorage }] } });
  await button(page, "Examples").click();
  await drafts(page).first().waitFor();
  assert.equal(await drafts(page).count(), 21);
  await button(page, "Delete the draft policy-1.json").click();
  await sees(page, "dialog .toast", "Deleted");
  assert.equal(await drafts(page).count(), 20);
  await button(page.locator("dialog[open]"), "Undo").click();
  await sees(page, ".draft", "policy-1.json");
});

test("a second file of one name joins the first, until the user says otherwise", async (t) => {
  const page = await firstScreen(t);
  await openFiles(page, { "values.yaml": "replicas: 1\n" });
  await sees(page, ".toast", "Opened 1 file");
  await openFiles(page, { "values.yaml": "replicas: 2\n" });
  await sees(page, ".toast", "values-2.yaml");
  const { bytes } = await downloadBy(page, button(page, "Download the files"));
  const saved = Object.entries(unzipSync(bytes)).map(([name, content]) => [name, Buffer.from(content).toString()]);
  assert.deepEqual(saved, [["values.yaml", "replicas: 1\n"], ["values-2.yaml", "replicas: 2\n"]]);
  await button(page, "Replace the older").click();
  await sees(page, ".toast", "Kept only the newer");
  assert.deepEqual(await tabNames(page), ["values.yaml"]);
  assert.equal(await openText(page), "replicas: 2\n");
});

test("one statement is pasted at the cursor, and one history holds pastes, fixes and settings", async (t) => {
  const page = await firstScreen(t);
  const statement = `${JSON.stringify(allow("sqs:ReceiveMessage"))},`;
  await editor(page).press("ControlOrMeta+Home");
  for (const key of ["ArrowDown", "ArrowDown", "End"]) await page.keyboard.press(key);
  await paste(page, statement);
  await sees(page, ".example-bar", "edited");
  const edited = SHORT_POLICY.replace('"Statement": [', `$&${statement}`);
  assert.equal(await openText(page), edited);
  await button(page, "Apply fix").click();
  await verdictIs(page, WORKS);
  await button(page, "Settings").click();
  await valueField(page, "cluster").fill("other");
  await verdictIs(page, FAILS);
  await editor(page).focus();
  await paste(page, READ_ONLY_POLICY);
  await verdictIs(page, "Based on pasted");

  for (const what of ["the paste", "the change of cluster", "the fix", "the change to policy.json"]) {
    await editor(page).press("ControlOrMeta+Z");
    await sees(page, ".toast", `Undid ${what}`);
  }
  assert.equal(await openText(page), SHORT_POLICY);
  await editor(page).press("ControlOrMeta+Shift+Z");
  assert.equal(await openText(page), edited);
});

test("a fix turns to the file that it changed, and marks the lines", async (t) => {
  const page = await open(t, `${site}#example=karpenter-upgrade`);
  await verdictIs(page, "Karpenter 1.7.0 fails");
  await button(page.locator(".file-tabs"), "karpenter.tf").click();
  await button(page, "Apply fix").click();
  await sees(page, ".file-tab.current", "iam.tf");
  await sees(page, ".line-change", "iam:ListInstanceProfiles");
  assert.notEqual(await openText(page), exampleFile("karpenter-upgrade/iam.tf"));
});

test("values typed in Generate are there after a reload", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Generate").click();
  await valueField(page, "cluster").fill("billing");
  await sees(page, ".cm-content", "billing");
  await page.reload();
  await sees(page, ".cm-content", "billing");
  assert.equal(await valueField(page, "cluster").inputValue(), "billing");
});

test("a browser that will not store a draft is not left to lose it in silence", async (t) => {
  const refuse = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const page = await withOwn(t, FIXED_POLICY, { prepare: (page) => page.addInitScript(refuse) });
  await sees(page, ".toast", "did not store this draft");
});
