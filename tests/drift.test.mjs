import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { folder, root } from "./support/command.mjs";

const SOURCE = `package route53

import (
	r53 "github.com/aws/aws-sdk-go-v2/service/route53"
)

type API interface {
	DeleteHostedZone(*r53.DeleteHostedZoneInput) error
}

func solve(client API) {
	client.GetChange(&r53.GetChangeInput{})
	client.ChangeResourceRecordSets(&r53.ChangeResourceRecordSetsInput{})
	// client.CreateHostedZone(&r53.CreateHostedZoneInput{})
	client.ListHostedZonesByName(&r53.ListHostedZonesByNameInput{})
}
`;

/** Runs the script on a repository that holds `source` as cert-manager's solver. */
function drift(source, tag, wanted = tag) {
  const checkout = folder({
    "pkg/issuer/acme/dns/route53/route53.go": source,
    "pkg/issuer/acme/dns/route53/route53_test.go": source.replace("GetChangeInput", "GetHostedZoneCountInput"),
    "policy.json": { Statement: [{ Effect: "Allow", Action: ["route53:GetChange", "route53:ListResourceRecordSets"] }] },
  });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", tag]]) checkout.git(...args);
  return checkout.run(process.execPath, [join(root, "scripts/drift.mjs"), "cert-manager", ".", wanted, "--policy", "policy.json"]);
}

test("interfaces, comments and tests are no drift", () => {
  const { status, stdout, shown } = drift(SOURCE, "v1.17.0");
  assert.equal(status, 0, shown);
  assert.match(stdout, /builds 3 kinds of request/);
  assert.match(stdout, /but in neither:\n {2}route53:ListResourceRecordSets {2}policy.json/);
});

test("a new call, a dropped call and a new release are listed", () => {
  const { status, stdout, shown } = drift(SOURCE.replaceAll("ListHostedZonesByName", "GetHostedZone"), "v99.0.0");
  assert.equal(status, 1, shown);
  assert.match(stdout, /does not list 99\.0\.0/);
  assert.match(stdout, /not in the catalog:\n {2}route53:GetHostedZone {2}pkg\/issuer\/acme\/dns\/route53\/route53.go:15/);
  assert.match(stdout, /not seen in the code:\n {2}route53:ListHostedZonesByName/);
});

test("a wrong tag, or code with no calls, is never a pass", () => {
  for (const { status, stderr } of [drift(SOURCE, "v1.17.0", "v1.17.1"), drift("package route53", "v1.17.0")]) {
    assert.equal(status, 1);
    assert.match(stderr, /^error: (git could not read|found no call)/);
  }
});
