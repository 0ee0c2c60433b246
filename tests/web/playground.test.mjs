import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import {
  button, clipboard, downloadBy, editor, exampleFile, FAILS, firstScreen, FIXED_POLICY, open, openFiles, paste, pick,
  replaceText, sees, SHORT_POLICY, site, verdictIs, withOwn, WORKS,
} from "./support.mjs";

test("the first screen shows an example with its finding, checked in a worker", async (t) => {
  const page = await firstScreen(t);
  await sees(page, ".tagline", "Nothing leaves your browser");
  await sees(page, ".status-bar", /Catalog of \w+ 20\d\d/);
  await sees(page, ".finding.bad", "spot-instances-request");
  await page.locator(".cm-lintRange-error").first().waitFor();
  assert.ok(page.workers().length > 0);
  assert.equal(await page.locator(".finding").count(), 1);
  await button(page, /Show \d+ note/).click();
  await sees(page, ".finding.neutral", "interruption");
});

test("one paste and one pick give a verdict on one's own policy", async (t) => {
  const page = await firstScreen(t);
  await paste(page, FIXED_POLICY);
  await page.locator(".example-bar").waitFor({ state: "detached" });
  await pick(page, "Controller", "karp");
  await sees(page, ".runs", "no errors at 1.6.8");
  await pick(page, "Release", "0.33.0");
  await verdictIs(page, WORKS);
});

test("typing updates the findings, and no input is not a pass", async (t) => {
  const page = await firstScreen(t);
  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.press("Delete");
  await page.keyboard.type("{]");
  await sees(page, ".finding-head", /syntax.*policy.json:1/);
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
  await verdictIs(page, "Nothing to check yet");
  assert.equal(await page.locator(".bar.good").count(), 0);
});

test("a finding leads to its line, its reason and its rule", async (t) => {
  const page = await firstScreen(t);
  await page.locator(".message").first().click();
  await sees(page, ".cm-focused .cm-activeLine", /Resource|arn:aws:ec2/);
  await button(page, "Why").click();
  await sees(page, ".side", /The policy has.*fleet/);
  await sees(page, ".side", /The request has.*spot-instances-request/);
  await sees(page, ".why pre", "TagWhatIsLaunched");
  const [rulePage] = await Promise.all([page.waitForEvent("popup"), page.locator(".finding-head a").first().click()]);
  await rulePage.getByRole("link", { name: "Open this in the playground" }).click();
  await sees(rulePage, ".finding-head", /missing-permission.*example:/);
});

test("a fix shows its diff, applies, and can be undone", async (t) => {
  const page = await firstScreen(t);
  await sees(page, ".diff ins", "spot-instances-request");
  await button(page, "Apply fix").click();
  await verdictIs(page, WORKS);
  await sees(page, ".undo:focus", "Undo");
  await page.keyboard.press("Enter");
  await verdictIs(page, FAILS);
  await button(page, "Copy this file").click();
  await sees(page, ".toast", "Copied");
  assert.equal(await clipboard(page), SHORT_POLICY);
});

test("features and values can be corrected and reset", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Settings").click();
  await page.getByRole("switch", { name: "Spot instances" }).click();
  await verdictIs(page, WORKS);
  const cluster = page.getByRole("textbox", { name: "cluster", exact: true });
  assert.equal(await cluster.getAttribute("placeholder"), "shop");
  await cluster.pressSequentially("other");
  await verdictIs(page, FAILS);
  assert.equal(await cluster.inputValue(), "other");
  await button(page, "Reset cluster").click();
  await verdictIs(page, WORKS);
});

test("the requests can be filtered by decision and by text", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Requests").click();
  await button(page, "Denied").click();
  await sees(page, "tbody", /^Not allowedec2:CreateTags(?!.*Allowed)/);
  await button(page, /^All\s*\d/).click();
  await page.getByRole("textbox", { name: "Filter requests" }).fill("eks:describecluster");
  await sees(page, "tbody", /^Allowedeks:DescribeCluster/);
  assert.equal(await page.locator("tbody tr").count(), 1);
});

test("the credential chain shows its broken link", async (t) => {
  const page = await open(t, `${site}#example=irsa-namespace`);
  await sees(page, ".chain.across .bad", /Trust.*broken/);
  await button(page, "Credentials").click();
  await sees(page, ".chain.down .good", /Service account.*external-dns/);
});

test("the report is copied as Markdown", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Copy the report as Markdown").click();
  await sees(page, ".toast", "Copied");
  assert.match(await clipboard(page), /`ec2:CreateTags`/);
});

test("with several controllers, the page turns to each, and fixes them all at once", async (t) => {
  const page = await open(t, `${site}#example=irsa-namespace`);
  await verdictIs(page, "1 error");
  const paths = ["irsa-namespace/role.tf", "irsa-namespace/external-dns.yaml", "pod-identity-trust/storage.tf"];
  await openFiles(page, Object.fromEntries(paths.map((path) => [basename(path), exampleFile(path)])));
  await verdictIs(page, "2 errors");
  for (const name of ["ExternalDNS", "Amazon EBS CSI driver"]) {
    await button(page.locator(".targets"), name).click();
    await page.getByRole("combobox", { name: `Controller: ${name}` }).waitFor();
  }
  await button(page, "Apply all").click();
  await sees(page, ".toast", "Fixed 2 findings");
  await page.locator(".banner.good").waitFor();
});

test("a dropped file joins one's own, and can be used as a boundary", async (t) => {
  const page = await open(t, `${site}#controller=karpenter@0.33.0`);
  await replaceText(page, FIXED_POLICY);
  await verdictIs(page, WORKS);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "limit.json"));
    return transfer;
  }, SHORT_POLICY);
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await sees(page, ".file-tab.current", "limit.json");
  await button(page, "Boundary").click();
  await sees(page, ".finding.bad", "boundary");
});

test("the answer to a large paste does not replace a newer one", async (t) => {
  const page = await open(t, `${site}#controller=karpenter@0.33.0`);
  const statement = (index) => ({ Effect: "Allow", Action: "ec2:CreateTags", Resource: `arn:aws:ec2:*:*:volume/${index}` });
  await replaceText(page, JSON.stringify({ Statement: Array.from({ length: 8000 }, (_, index) => statement(index)) }, null, 2));
  await page.locator(".verdict.busy").waitFor();
  await replaceText(page, FIXED_POLICY);
  await verdictIs(page, WORKS);
  await sees(page, ".runs", "breaks at 1.7.0");
  assert.match(await page.locator(".banner").innerText(), new RegExp(WORKS));
});

test("pasted markup stays text", async (t) => {
  const page = await open(t, `${site}#controller=karpenter@0.33.0`);
  const markup = "<b id=pasted>bold</b>";
  await replaceText(page, SHORT_POLICY.replace('"Sid"', `"${markup}"`));
  await page.getByRole("textbox", { name: "File name" }).fill("<i id=pasted>name");
  await page.keyboard.press("Enter");
  await sees(page, ".finding", markup);
  await sees(page, ".file-tab", "<i id=pasted>name");
  await editor(page).press("F8");
  await sees(page, ".cm-tooltip", markup);
  assert.equal(await page.locator("#pasted").count(), 0);
});

test("two policies are compared by what they allow", async (t) => {
  const page = await withOwn(t, SHORT_POLICY);
  await button(page, "Compare").click();
  await button(page, "Copy After here").click();
  await verdictIs(page, "No difference");
  await replaceText(page, FIXED_POLICY, page.getByRole("group", { name: "Before" }));
  await verdictIs(page, "Karpenter 0.33.0 loses access");
  await sees(page, "tbody tr", /^AllowedNot allowedec2:CreateTags.*spot-instances-request/);
});

test("a generated policy downloads, and checks clean", async (t) => {
  const page = await firstScreen(t);
  await button(page, "Generate").click();
  await button(page, "Terraform").click();
  await sees(page, ".file-tab", ".tf");
  assert.match(String((await downloadBy(page, button(page, "Download"))).bytes), /spot-instances-request/);
  await button(page, "Check it").click();
  await verdictIs(page, WORKS);
});

test("an unknown controller in a link names the valid ones", async (t) => {
  await verdictIs(await open(t, `${site}#controller=carpenter`), /Could not check.*karpenter/);
});
