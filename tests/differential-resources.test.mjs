// The evaluator against @cloud-copilot/iam-simulate, on every mix of a caller, its policies and a resource's policy.
// CONTRIBUTING.md explains the kinds of case on which the two differ.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runSimulation } from "@cloud-copilot/iam-simulate";
import { compile } from "rolefit";

const OURS = "111122223333";
const THEIRS = "444455556666";
const DECISIONS = { Allowed: "allow", ImplicitlyDenied: "implicit-deny", ExplicitlyDenied: "explicit-deny" };

const CALLERS = {
  role: `arn:aws:iam::${OURS}:role/app`,
  session: `arn:aws:sts::${OURS}:assumed-role/app/pod`,
  user: `arn:aws:iam::${OURS}:user/ann`,
  service: "events.amazonaws.com",
};
const NAMED = {
  everyone: { AWS: "*" },
  account: { AWS: `arn:aws:iam::${OURS}:root` },
  accountId: { AWS: OURS },
  role: { AWS: CALLERS.role },
  session: { AWS: CALLERS.session },
  user: { AWS: CALLERS.user },
  service: { Service: CALLERS.service },
  stranger: { AWS: `arn:aws:iam::${THEIRS}:role/app` },
};
const REQUESTS = {
  queue: (owner) => ({ action: "sqs:SendMessage", resource: `arn:aws:sqs:eu-west-1:${owner}:jobs` }),
  key: (owner) => ({ action: "kms:Decrypt", resource: `arn:aws:kms:eu-west-1:${owner}:key/1` }),
  object: () => ({ action: "s3:GetObject", resource: "arn:aws:s3:::web/a" }),
};

const statement = (Effect, Action, more) => ({ Effect, Action, Resource: "*", ...more });
const documentOf = (...Statement) => ({ Version: "2012-10-17", Statement });
const OWN = {
  allows: documentOf(statement("Allow", "*")),
  lacks: documentOf(statement("Allow", "ec2:*")),
  denies: documentOf(statement("Deny", "*")),
};
const RESOURCE_POLICIES = {
  allow: (Principal) => documentOf(statement("Allow", "*", { Principal })),
  deny: (Principal) => documentOf(statement("Allow", "*", { Principal: "*" }), statement("Deny", "*", { Principal })),
  denyOthers: (NotPrincipal) => documentOf(statement("Allow", "*", { Principal: "*" }), statement("Deny", "*", { NotPrincipal })),
};

const product = (choices) =>
  Object.entries(choices).reduce((cases, [key, values]) => cases.flatMap((it) => values.map((value) => ({ ...it, [key]: value }))), [{}]);

const CASES = product({
  caller: Object.keys(CALLERS),
  named: Object.keys(NAMED),
  says: Object.keys(RESOURCE_POLICIES),
  target: Object.keys(REQUESTS),
  owner: [OURS, THEIRS],
  identity: Object.keys(OWN),
  limit: ["none", "boundary", "session", "scp"],
}).filter(({ caller, identity, limit }) => (caller === "service" ? identity === "lacks" && limit === "none" : caller !== "user" || limit !== "session"));

function ours({ caller, named, says, target, owner, identity, limit }) {
  const lacks = JSON.stringify(OWN.lacks);
  const limits = { boundary: { boundary: lacks }, session: { session: [lacks] }, scp: { scps: [[lacks]] } };
  const resourcePolicy = JSON.stringify(RESOURCE_POLICIES[says](NAMED[named]));
  const policies = { identity: [JSON.stringify(OWN[identity])], ...limits[limit] };
  return compile({ ...policies, principal: CALLERS[caller], resourcePolicy, resourceAccount: owner }).decide(REQUESTS[target](owner));
}

async function theirs({ caller, named, says, target, owner, identity, limit }) {
  const lacks = [{ name: "limit", policy: OWN.lacks }];
  const { action, resource } = REQUESTS[target](owner);
  const simulation = {
    identityPolicies: caller === "service" ? [] : [{ name: "own", policy: OWN[identity] }],
    permissionBoundaryPolicies: limit === "boundary" ? lacks : undefined,
    sessionPolicy: limit === "session" ? OWN.lacks : undefined,
    serviceControlPolicies: limit === "scp" ? [{ orgIdentifier: "ou", policies: lacks }] : [],
    resourceControlPolicies: [],
    resourcePolicy: RESOURCE_POLICIES[says](NAMED[named]),
    request: { principal: CALLERS[caller], action, resource: { resource, accountId: owner }, contextVariables: {} },
  };
  const answer = await runSimulation(simulation, {});
  return DECISIONS[answer.overallResult] ?? assert.fail(JSON.stringify(answer));
}

const KINDS = {
  "departure: a session policy beside a grant to the session": ({ limit, owner }, our, their) =>
    limit === "session" && owner === OURS && our === "allow" && their === "implicit-deny",
  // A Deny that may apply leaves a request that nothing allows an implicit deny.
  "open: the name of a role's session": ({ caller, named }, our, their) =>
    caller === "role" && named === "session" && (our === "unknown" || (our === "implicit-deny" && their === "explicit-deny")),
  "open: NotPrincipal without the account, the role and the session": ({ says }, our) => says === "denyOthers" && our === "unknown",
};

test(`rolefit and iam-simulate decide ${CASES.length} requests on resources alike, but for the known kinds`, async (context) => {
  const counts = {};
  for (const example of CASES) {
    const our = ours(example);
    const their = await theirs(example);
    const kind = our === their ? `both: ${our}` : Object.keys(KINDS).find((name) => KINDS[name](example, our, their));
    assert.ok(kind, `rolefit says ${our} and iam-simulate ${their} on ${JSON.stringify(example)}`);
    counts[kind] = (counts[kind] ?? 0) + 1;
  }
  for (const kind of Object.keys(counts).toSorted()) context.diagnostic(`${kind}: ${counts[kind]}`);
  for (const decision of Object.values(DECISIONS)) assert.ok(counts[`both: ${decision}`] > CASES.length / 20, `few cases end in ${decision}`);
});
