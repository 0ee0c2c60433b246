import assert from "node:assert/strict";
import { test } from "node:test";
import { button, exampleFile, firstScreen, openFiles, sees, verdictIs, WORKS } from "./support.mjs";

/** Whether the whole element is in the window, and is what a click on its middle would hit. */
const isInReach = (locator) =>
  locator.evaluate((node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && node.contains(hit);
  });

test("at 1,024 px the strip shows the chosen release and the next break, and picks by mouse and by key", async (t) => {
  const page = await firstScreen(t, { viewport: { width: 1024, height: 768 } });
  await sees(page, ".runs", "breaks again at 1.7.0");
  for (const part of [page.locator(".chosen .release"), button(page, "breaks again at 1.7.0"), page.locator(".bar.current")]) {
    assert.ok(await isInReach(part));
  }
  const widths = await page.locator(".bar").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  assert.ok(Math.min(...widths) >= 24, "a bar is too narrow to hit");
  await page.getByRole("slider").press("ArrowLeft");
  await verdictIs(page, "Karpenter 0.32.10 works");
  await page.locator('.bar.breaks[title^="1.7.0:"]').click();
  await verdictIs(page, "Karpenter 1.7.0 fails");
});

test("on a phone the release and the prompt to paste are on the first screen, and a notice covers no button", async (t) => {
  const page = await firstScreen(t, { viewport: { width: 360, height: 740 } });
  for (const part of [page.locator(".chosen .release"), button(page, "Paste your own"), page.locator(".banner h2")]) {
    assert.ok(await isInReach(part));
  }
  await button(page, "Apply fix").click();
  await verdictIs(page, WORKS);
  const covered = await page.locator(".toast").evaluate((toast) => {
    const box = toast.getBoundingClientRect();
    const overlaps = ({ left, top, right, bottom }) => left < box.right && right > box.left && top < box.bottom && bottom > box.top;
    return [...document.querySelectorAll("button")].filter((it) => !toast.contains(it) && overlaps(it.getBoundingClientRect())).length;
  });
  assert.equal(covered, 0);
});

for (const width of [360, 1024]) {
  test(`at ${width} px every tab of the report shows, and the labels of a chain keep apart`, async (t) => {
    const page = await firstScreen(t, { viewport: { width, height: 768 } });
    const config = exampleFile("crossplane-kube2iam/provider-config.yaml");
    const chained = config.replace("\nspec:\n", "\nspec:\n  assumeRoleChain: [{ roleARN: 'arn:aws:iam::444455556666:role/data' }]\n");
    await openFiles(page, { "provider.yaml": exampleFile("crossplane-kube2iam/provider.yaml"), "config.yaml": chained });
    await page.locator(".chain.across li").nth(7).waitFor();
    const overflows = (selector) => page.locator(selector).evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
    assert.deepEqual([await overflows(".panel-tabs"), await overflows(".chain.across li")], [false, false]);
  });
}
