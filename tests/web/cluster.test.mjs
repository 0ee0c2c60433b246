import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../../pkg/dist/node.mjs";
import { assertAccessible, button, downloadBy, exampleFile, firstScreen, openFolder, sees } from "./support.mjs";

const ISSUER = "oidc.eks.eu-west-1.amazonaws.com/id/7C1E5A90B3D24F68A0E1C2B3D4F5A697";

const role = (name, subject) => `resource "aws_iam_role" "${name}" {
  name = "${name}"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = "arn:aws:iam::111122223333:oidc-provider/${ISSUER}" }
      Condition = { StringEquals = { "${ISSUER}:sub" = "system:serviceaccount:${subject}" } }
    }]
  })
}
`;

const application = (name) => `apiVersion: v1
kind: ServiceAccount
metadata:
  name: ${name}
  namespace: shop
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/${name}
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name}, namespace: shop }
spec:
  template:
    spec:
      serviceAccountName: ${name}
      containers: [{ name: main, image: shop.example/${name}:1 }]
`;

async function clusterOf(t, files) {
  const page = await firstScreen(t);
  await openFolder(page, files);
  await sees(page, ".verdict:not(.busy)", "repo/");
  await button(page.locator(".panel-tabs"), "Cluster").click();
  return page;
}

const node = (page, name) => page.locator(".picture").getByRole("button", { name }).first();

test("fifty identities make one picture, with the broken one first, a link to each line, and an SVG file", async (t) => {
  const names = Array.from({ length: 50 }, (_, index) => `service-${index + 10}`);
  const page = await clusterOf(t, {
    "roles.tf": names.map((name) => role(name, `${name === "service-42" ? "old" : "shop"}:${name}`)).join("\n"),
    "services.yaml": names.map(application).join("---\n"),
  });
  await sees(page, ".picture-head", /50 identities: 1 broken/);
  assert.equal(await page.locator(".picture svg").count(), 1);
  assert.ok((await page.locator(".node .name").first().boundingBox()).height >= 11, "the names are too small to read");

  await page.locator('.node[tabindex="0"]').focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await page.locator(".node:focus").getAttribute("aria-label"), /^Role service-42: trust broken/);
  await sees(page, ".file-tab.current", "roles.tf");
  await sees(page, ".line-mark", "old:service-42");
  await node(page, "Service account shop/service-11").click();
  await sees(page, ".file-tab.current", "services.yaml");
  await assertAccessible(page);

  const { name, bytes } = await downloadBy(page, button(page, "Save as SVG"));
  assert.match(name, /\.svg$/);
  const texts = await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text.name").length, String(bytes));
  assert.equal(texts, 50 * 4 + 1);
});

/** ExternalDNS, whose role only its name suggests. */
const guessedIn = (folder) => ({
  [`${folder}/main.tf`]: `terraform {
  backend "s3" { key = "${folder}" }
}

resource "helm_release" "dns" {
  name      = "external-dns"
  chart     = "external-dns"
  version   = "1.15.0"
  namespace = "networking"
  values    = [file(var.values_file)]
}

${exampleFile("irsa-namespace/role.tf").replace("kube-system:external-dns", "${var.subject}").replace("shop-external-dns", `${folder}-external-dns`)}`,
});

test("each cluster has its picture, and a confirmed guess is recorded for the command too", async (t) => {
  const files = { ...guessedIn("staging"), ...guessedIn("production") };
  const page = await clusterOf(t, files);
  await node(page, /^Role staging-external-dns: .*guessed/).click();
  assert.equal(await page.locator(".picture svg").count(), 2);
  await button(page, "Confirm").click();
  const config = await downloadBy(page, button(page, "Download it"));
  await node(page, /^Role staging-external-dns: (?!.*guessed)/).waitFor();
  await node(page, /^Role production-external-dns: .*guessed/).waitFor();

  const inputs = Object.entries({ ...files, [config.name]: String(config.bytes) }).map(([name, text]) => ({ name, text, discovered: true }));
  const guesses = check({ inputs, workspace: true }).targets.filter(({ chain }) => chain.some(({ evidence }) => evidence === "guessed"));
  assert.deepEqual(guesses.map(({ role }) => role), ["production-external-dns"]);

  await node(page, /^Role production-external-dns/).click();
  await page.getByRole("combobox", { name: "Role" }).fill("elsewhere");
  await page.keyboard.press("Enter");
  await node(page, /^Role elsewhere/).waitFor();
});

test("the audit finds a trust policy that any pod can use, and is quiet about one that names its service account", async (t) => {
  const open = role("orders", "*:*").replace("StringEquals", "StringLike");
  for (const [terraform, expected] of [[open, "Every pod of the cluster can assume"], [role("orders", "shop:orders"), /^No (danger|privilege escalation)/]]) {
    const page = await clusterOf(t, { "main.tf": terraform, "orders.yaml": application("orders") });
    await button(page.locator(".panel-tabs"), "Audit").click();
    await sees(page, ".panel p", expected);
    await assertAccessible(page, ".results");
  }
});
