// A link holds what its dialog lists, and nothing else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, contentOf, copyLink, FAILS, open, openFiles, sees, SHORT_POLICY, verdictIs, withOwn } from "./support.mjs";

const SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: database\nstringData:\n  password: correct-horse-battery\n";
const namesIn = ({ files, before }) => [...files, ...before].map(({ name }) => name);

test("a file that was removed, switched off or left in Compare is not in the link", async (t) => {
  const page = await withOwn(t, SHORT_POLICY);
  await openFiles(page, { "secret.yaml": SECRET, "values.yaml": "replicas: 1\n" });
  await sees(page, ".toast", "Opened 2 files");
  await button(page, "Compare").click();
  await button(page, "Copy After here").click();
  await button(page, "Check").click();
  await button(page, "secret.yaml").click();
  await button(page, "Remove secret.yaml").click();
  await button(page, "Share").click();
  assert.deepEqual(namesIn(contentOf(await copyLink(page))), ["policy", "values.yaml"]);
  assert.deepEqual(await page.locator(".shared-file .switch").allInnerTexts(), ["policy", "values.yaml"]);
  await page.getByRole("switch", { name: "values.yaml" }).click();
  assert.deepEqual(namesIn(contentOf(await copyLink(page))), ["policy"]);
});

test("account ids are masked by default, in each spelling, and the verdict stays", async (t) => {
  const own = SHORT_POLICY.replaceAll("111122223333", "902817364554");
  const notes = "# console: 9028-1736-4554\nbucket: logs902817364554eu\nother: acct314159265358\nsize: 12345678901234\n";
  const page = await withOwn(t, own);
  await openFiles(page, { "values.yaml": notes });
  await sees(page, ".toast", "Opened 1 file");
  await button(page, "Share").click();
  const masked = await copyLink(page);
  const textsOf = (link) => contentOf(link).files.map(({ text }) => text);
  const maskedNotes = "# console: 1111-2222-3333\nbucket: logs111122223333eu\nother: acct444455556666\nsize: 12345678901234\n";
  assert.deepEqual(textsOf(masked), [SHORT_POLICY, maskedNotes]);
  await page.getByRole("switch", { name: "Mask 2 account ids" }).click();
  assert.deepEqual(textsOf(await copyLink(page)), [own, notes]);
  await verdictIs(await open(t, masked), FAILS);
});

test("secrets are left out by default, also one that only a switched-off file declares", async (t) => {
  const page = await withOwn(t, SHORT_POLICY);
  await openFiles(page, {
    "secret.yaml": SECRET,
    "variables.tf": 'variable "token" {\n  sensitive = true\n}\n',
    "prod.tfvars": 'token = "tok-5f2c9e71"\nzone = "shop.example"\n',
  });
  await sees(page, ".toast", "Opened 3 files");
  await button(page, "Share").click();
  await sees(page, ".shared-file", /secret\.yaml.*secrets left out/);
  await page.getByRole("switch", { name: "variables.tf" }).click();
  const shared = async () => JSON.stringify(contentOf(await copyLink(page)));
  const hidden = await shared();
  assert.doesNotMatch(hidden, /correct-horse|tok-5f2c9e71/);
  assert.match(hidden, /shop\.example/);
  await page.getByRole("switch", { name: "Leave out Secrets" }).click();
  assert.match(await shared(), /correct-horse/);
});
