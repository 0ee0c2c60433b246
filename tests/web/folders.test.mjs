import assert from "node:assert/strict";
import { test } from "node:test";
import { button, exampleFile, firstScreen, folderWith, openFolder, sees, tabNames, verdictIs } from "./support.mjs";

const UPGRADE = { "iam.tf": exampleFile("karpenter-upgrade/iam.tf"), "karpenter.tf": exampleFile("karpenter-upgrade/karpenter.tf") };

test("a folder opens as tabs, and the pickers follow what it shows", async (t) => {
  const page = await firstScreen(t);
  await openFolder(page, {
    ...UPGRADE,
    "karpenter.tf": Buffer.from(`\ufeff${UPGRADE["karpenter.tf"]}`, "utf16le"),
    "node_modules/package.json": "{}",
    "notes.md": "Not a set-up",
  });
  await verdictIs(page, "Karpenter 1.7.0 fails");
  assert.deepEqual(await tabNames(page), ["iam.tf", "karpenter.tf"]);
  await page.getByRole("combobox", { name: "Release: 1.7.0" }).waitFor();
});

/** Drops a folder as the operating system does, which hands the page an entry to walk and not a list of files. */
async function dropFolder(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folderWith(files)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 300, y: 500, data });
}

test("a dropped folder is read as the command reads it: with its config, its silences and its .gitignore", async (t) => {
  const page = await firstScreen(t);
  const silence = { rule: "missing-permission", path: "infra", reason: "The platform team grants these." };
  await dropFolder(page, {
    "infra/iam.tf": UPGRADE["iam.tf"],
    "infra/karpenter.tf": UPGRADE["karpenter.tf"],
    "scratch/karpenter.tf": UPGRADE["karpenter.tf"].replace("1.7.0", "1.8.0"),
    ".gitignore": "scratch/\n",
    "rolefit.json": JSON.stringify({ version: 1, silences: [silence] }),
  });
  await verdictIs(page, /Karpenter 1\.7\.0 works.*\d silenced/);
  await page.locator(".silenced summary").click();
  await sees(page, ".silenced", /iam:ListInstanceProfiles.*The platform team grants these/);

  await button(page.locator(".file-tabs"), "rolefit.json").click();
  await button(page, "Remove rolefit.json").click();
  await verdictIs(page, "Karpenter 1.7.0 fails");
});

test("with a file that could not be read there is no pass", async (t) => {
  const failToRead = () => {
    const { arrayBuffer } = Blob.prototype;
    File.prototype.arrayBuffer = function () {
      return this.name === "deny.tf" ? Promise.reject(new Error("denied")) : arrayBuffer.call(this);
    };
  };
  const page = await firstScreen(t, { prepare: (page) => page.addInitScript(failToRead) });
  await openFolder(page, { ...UPGRADE, "karpenter.tf": UPGRADE["karpenter.tf"].replace("1.7.0", "1.6.3"), "deny.tf": "locals {}" });
  await sees(page, ".toast", "repo/deny.tf");
  await verdictIs(page, /Not every file could be read.*leaves out 1 file/);
});
