import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, mend } from "../../pkg/dist/node.mjs";
import { readExamples } from "../../web/site/examples.mjs";

/** The one fault of each example: its severity, its file and its words. */
const FAULTS = {
  "spot-tags": ["error", "policy.json", /ec2:CreateTags.*spot-instances-request/],
  "auto-mode-path": ["warning", "roles.tf", /\/kubernetes\//],
  "crossplane-kube2iam": ["error", "provider-config.yaml", /1\.12\.0.*PodIdentity|PodIdentity.*1\.12\.0/],
  "irsa-namespace": ["error", "role.tf", /kube-system.*networking|networking.*kube-system/],
  "karpenter-upgrade": ["error", "iam.tf", /iam:ListInstanceProfiles/],
  "access-denied-log": ["error", "controller.log", /SetRulePriorities.*2\.12\.0/],
  "cert-manager-zones": ["error", "stack.yaml", /route53:ListHostedZonesByName/],
  "pod-identity-trust": ["error", "storage.tf", /sts:TagSession/],
};
const FIXABLE = ["spot-tags", "irsa-namespace", "karpenter-upgrade", "cert-manager-zones", "pod-identity-trust"];

const manual = readFileSync(new URL("../../docs/playground.md", import.meta.url), "utf8");

for (const { name, workspace } of readExamples()) {
  const files = workspace.files;
  const { controller, release } = workspace.sample;
  const call = { inputs: files, controller: controller && `${controller}@${release}` };

  test(`the example ${name} gives its finding and no other`, () => {
    const [severity, input, words] = FAULTS[name];
    const faults = check(call).findings.filter((finding) => finding.severity !== "info");
    assert.deepEqual(faults.map((fault) => [fault.severity, fault.locations[0].input]), [[severity, input]]);
    assert.match(`${faults[0].message} ${faults[0].help}`, words);
    if (FIXABLE.includes(name)) assert.deepEqual(mend(call).remaining, []);
    assert.ok(manual.includes(`\`${name}\``), "the manual lists it");
  });
}
