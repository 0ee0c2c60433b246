import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { button, editor, FAILS, FIXED_POLICY, open, openText, paste, sees, SHORT_POLICY, site, verdictIs } from "./support.mjs";

test("the sample is read and a paste is taken within 250 KB, while the modules load", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const bodies = [];
  const prepare = async (page) => {
    page.on("response", (response) => bodies.push(response.body()));
    await page.route("**/*.wasm*", (route) => held.then(() => route.continue()));
  };
  const page = await open(t, site, { prepare });
  await page.getByRole("progressbar").waitFor();
  assert.equal(await page.getByRole("textbox", { name: "Policy" }).inputValue(), SHORT_POLICY);
  await paste(page, FIXED_POLICY);
  await sees(page, ".waiting", "Your paste will be checked");
  const arrived = await Promise.all(bodies.splice(0));
  assert.ok(gzipSync(Buffer.concat(arrived)).length < 250_000);
  page.removeAllListeners("response");
  release();
  await verdictIs(page, "Based on pasted");
  assert.equal(await openText(page), FIXED_POLICY);
});

for (const file of ["rolefit.wasm", "app.js", "editor.js", "worker.js"]) {
  test(`without ${file} the page says so, and can try again`, async (t) => {
    let isDown = true;
    const prepare = (page) => page.context().route(`**/app/${file}*`, (route) => (isDown ? route.fulfill({ status: 503 }) : route.continue()));
    const page = await open(t, site, { prepare, expected: /503/ });
    await sees(page, "main", /could not load/);
    isDown = false;
    await button(page, "Try again").click();
    await verdictIs(page, FAILS);
    await editor(page).waitFor();
  });
}
