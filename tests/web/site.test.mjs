import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { check, controllers, generate, rules } from "../../pkg/dist/node.mjs";
import { root } from "../../scripts/lib/run.mjs";

const read = (...path) => readFileSync(join(...path), "utf8");
const dist = join(root, "dist");

for (const folder of ["dist", "pkg/site"]) {
  test(`every link in ${folder} is relative, and leads to a file and a heading`, () => {
    const pages = readdirSync(join(root, folder), { recursive: true }).filter((name) => name.endsWith(".html"));
    const broken = pages.flatMap((page) =>
      Array.from(read(root, folder, page).matchAll(/<\w+ [^>]*?(?:href|src)="(?!https:)([^"]*)"/g), ([, link]) => link).flatMap((link) => {
        const url = new URL(link, pathToFileURL(join(root, folder, page)));
        const heading = url.hash.includes("=") ? "" : url.hash.slice(1);
        const file = fileURLToPath(url).replace(/[/\\]$/, "$&index.html");
        const works = existsSync(file) && (!heading || read(file).includes(` id="${heading}"`));
        return works ? [] : `${page}: ${link}`;
      }),
    );
    assert.ok(pages.length > rules().length);
    assert.deepEqual(broken, []);
  });
}

test("each rule, controller and page of the manual has a page", () => {
  const manual = readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name.slice(0, -3)}` : []));
  const pages = [...manual, ...rules().map(({ name }) => `rules/${name}`), ...controllers().map(({ id }) => `controllers/${id}`)];
  assert.deepEqual(pages.filter((page) => !existsSync(join(dist, page, "index.html"))), []);
});

test("a controller's page tells what a release changed, and its policy checks clean", () => {
  assert.match(read(dist, "controllers/karpenter/index.html"), /<h3 id="0330">((?!<h3).)*spot-instances-request/s);
  const folder = join(dist, "controllers/karpenter/0.33.0");
  const inputs = readdirSync(folder).map((name) => ({ name, text: read(folder, name) }));
  assert.equal(check({ inputs, controller: "karpenter@0.33.0" }).verdict, "pass");
});

test("a search engine finds each line of a controller's releases", () => {
  const page = read(dist, "controllers/karpenter/v1-7/index.html");
  assert.match(page, /<title>Karpenter 1\.7 IAM permissions/);
  assert.match(page, /<meta name="description" content="[^"]*IAM permissions that Karpenter 1\.7 needs/);
  assert.match(page, /<h3 id="170">((?!<h[23]).)*iam:ListInstanceProfiles/s);
});

test("wherever a release's policy differs from the one before it, its page says what changed", () => {
  const policy = (id, release) => generate({ controller: `${id}@${release}` }).map(({ text }) => text).join("");
  const silent = controllers().flatMap(({ id, releases }) => {
    const page = read(dist, "controllers", id, "index.html");
    const policies = releases.map((release) => policy(id, release));
    const isSilent = (release, index) => index > 0 && policies[index] !== policies[index - 1] && !page.includes(`>${release}</h3>`);
    return releases.filter(isSilent).map((release) => `${id}@${release}`);
  });
  assert.deepEqual(silent, []);
});

test("a workload whose needs all depend on its features is not said to need no policy", () => {
  const page = read(dist, "controllers/crossplane-provider-aws/index.html");
  assert.match(page, /needs depends on what you use it for/);
  assert.doesNotMatch(page, /no policy|none needed/i);
});

test("embed.js is under 10 KB gzipped", () => {
  assert.ok(gzipSync(read(dist, "embed.js")).length < 10_000);
});
