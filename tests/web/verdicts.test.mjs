// A verdict rests on the user's own files and settings, each taken as what it is.

import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "../../pkg/dist/node.mjs";
import {
  allow, button, checker, clipboard, editor, exampleFile, FAILS, firstScreen, FIXED_POLICY, hostPage, open, openFiles,
  openFolder, paste, pick, policyOf, READ_ONLY_POLICY, replaceText, sees, SHORT_POLICY, site, tabNames, valueField, verdictIs,
  withOwn, WORKS,
} from "./support.mjs";

const ALLOW_ALL = policyOf(allow("*"));
const side = (page, name) => page.getByRole("group", { name, exact: true });

test("a sample, even a fixed one, never joins the reader's files", async (t) => {
  const page = await open(t, await hostPage(checker()));
  const ways = [() => openFiles(page, { "mine.json": READ_ONLY_POLICY }), () => editor(page).focus().then(() => paste(page, READ_ONLY_POLICY))];
  for (const bring of ways) {
    await button(page, "Apply fix").click();
    await verdictIs(page, /works.*Based on the sample/);
    await bring();
    await verdictIs(page, /fails.*Based on (mine\.json|pasted)\./);
    assert.equal((await tabNames(page)).length, 1);
    await button(page, "Show the sample").click();
    await verdictIs(page, /fails.*Based on the sample/);
  }
});

test("on a first visit, Compare holds only the files that are opened", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Compare").click();
  await openFiles(page, { "old.json": READ_ONLY_POLICY }, side(page, "Before"));
  await verdictIs(page, "Put a policy on each side");
  await openFiles(page, { "new.json": READ_ONLY_POLICY }, side(page, "After"));
  await pick(page, "Controller", "Karpenter");
  await verdictIs(page, /No difference.*old\.json with new\.json/);
});

test("a sample's values go with the sample", async (t) => {
  const page = await open(t, await hostPage(checker(`values='{"clusterName":"shop"}'`)));
  await replaceText(page, FIXED_POLICY.replaceAll("shop", "billing"));
  await verdictIs(page, WORKS);
  await sees(page, ".facts", "billing");
});

test("Generate takes nothing from an example, and says when there are several policies", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Generate").click();
  await pick(page, "Release", "1.7.0");
  const count = generate({ controller: "karpenter@1.7.0" }).length;
  await verdictIs(page, `${count} policies for Karpenter 1.7.0`);
  await button(page, /Copy (both|all)/).click();
  await sees(page, ".toast", `Copied ${count} policies`);
  const copied = await clipboard(page);
  assert.equal(copied.match(/"Statement"/g).length, count);
  assert.doesNotMatch(copied, /shop|111122223333|eu-west-1/);
});

test("a file in a folder that looks like a boundary is asked about before it can make a pass", async (t) => {
  const page = await open(t, `${site}#controller=karpenter@0.33.0`);
  await openFolder(page, { "policy.json": SHORT_POLICY, "boundary.json": ALLOW_ALL });
  await sees(page, ".question", "repo/boundary.json");
  await page.locator(".strip:not(.stale)").waitFor();
  assert.equal(await page.locator(".banner.good, .bar.good").count(), 0);
  await button(page, "A permissions boundary").click();
  await verdictIs(page, "repo/boundary.json (boundary)");
  await sees(page, ".finding", "spot-instances-request");
});

test("a paste over a sample's boundary is a boundary", async (t) => {
  const limit = `<pre data-name="limit.json" data-as="boundary">${ALLOW_ALL}</pre></rolefit-checker>`;
  const page = await open(t, await hostPage(checker().replace("</rolefit-checker>", limit)));
  await verdictIs(page, FAILS);
  await button(page, "limit.json").click();
  await replaceText(page, policyOf(allow(["ec2:*", "eks:*", "iam:*", "pricing:*", "ssm:*"])));
  await verdictIs(page, "Based on limit.json (boundary).");
  assert.equal(await page.locator(".banner.good").count(), 0);
});

test("an account that is set wins over Terraform's, and a malformed one is refused", async (t) => {
  const page = await firstScreen(t);
  const provider = 'provider "aws" {\n  region = "eu-west-1"\n  allowed_account_ids = ["111122223333"]\n}\n';
  await openFiles(page, { "iam.tf": exampleFile("karpenter-upgrade/iam.tf"), "main.tf": provider + exampleFile("karpenter-upgrade/karpenter.tf") });
  await verdictIs(page, "Karpenter 1.7.0 fails");
  await button(page, "Settings").click();
  await valueField(page, "account").fill("4444");
  await sees(page, ".refusal", "12 digits");
  await verdictIs(page, "The account in Settings is not used");
  await valueField(page, "account").fill("4444-5555-6666");
  await button(page, "Requests").click();
  await sees(page, "tbody tr", /eks:DescribeCluster.*:444455556666:/);
});

test("settings belong to their controller", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Settings").click();
  await page.getByRole("switch", { name: "Spot instances" }).click();
  await verdictIs(page, WORKS);
  await pick(page, "Controller", "Velero");
  await pick(page, "Release", "1.13.2");
  await verdictIs(page, /Velero.* 1\.13\.2/);
  await pick(page, "Controller", "Karpenter");
  await pick(page, "Release", "0.33.0");
  await verdictIs(page, WORKS);
});

test("a typed line picks its newest release, and the pick outlasts a paste", async (t) => {
  const page = await firstScreen(t);
  const field = page.getByRole("combobox", { name: "Release" });
  await field.fill("1");
  await page.getByRole("option", { name: /newest in \w+ 20\d\d/ }).waitFor();
  for (const [typed, line] of [["1.0", "1\\.0"], ["1.1", "1\\.1"], ["v1.0", "1\\.0"]]) {
    await field.fill(typed);
    const newest = await page.getByRole("option").first().innerText();
    await field.press("Enter");
    assert.match(newest, new RegExp(`^${line}\\.[1-9]`));
    await verdictIs(page, `Karpenter ${newest.trim()} `);
  }
  await paste(page, FIXED_POLICY);
  await verdictIs(page, /Karpenter 1\.0\.\d+ .*Based on pasted/);
});

test("Compare says what is granted beyond the controller's needs", async (t) => {
  const page = await withOwn(t, FIXED_POLICY);
  await button(page, "Compare").click();
  await button(page, "Copy After here").click();
  await verdictIs(page, "No difference");
  await replaceText(page, ALLOW_ALL, side(page, "After"));
  await verdictIs(page, "After grants more than Karpenter 0.33.0 needs");
  await sees(page.getByRole("table", { name: "Beyond its needs" }), "tbody tr", /^New\*\*policy:\d/);
  await replaceText(page, ALLOW_ALL, side(page, "Before"));
  await replaceText(page, FIXED_POLICY, side(page, "After"));
  await verdictIs(page, /Karpenter 0\.33\.0 loses.* 0 gained(?! ·)/);
});

test("the headline and the strip follow the findings, with or without a controller", async (t) => {
  const page = await withOwn(t, READ_ONLY_POLICY);
  const errors = /(\d+ errors?)/.exec(await page.locator(".banner.bad").innerText())[1];
  await sees(page, ".chosen.bad", errors);
  await pick(page, "Controller", "Detect");
  await replaceText(page, policyOf(allow("s3:GetObjcet"), { ...allow("s3:GetObject"), Effect: "allow" }));
  await sees(page, ".finding.bad", "allow");
  await page.locator(".verdict:not(.busy) .banner.bad").waitFor();
});

test("advice names the page's controls, not the command's options", async (t) => {
  const page = await withOwn(t, FIXED_POLICY.replace('"Statement": [', `$&${JSON.stringify(allow("iam:PassRole"))},`));
  await button(page, /Show \d+ note/).or(page.locator(".finding.neutral")).first().click();
  await sees(page, ".help", "Generate writes a policy");
  assert.doesNotMatch(await page.locator(".results").innerText(), /rolefit policy/);
});
