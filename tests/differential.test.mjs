// The evaluator against @cloud-copilot/iam-simulate, on generated policies and requests. A case on which they differ is
// cut down until nothing more can go, and what is left must be of a known kind. CONTRIBUTING.md explains the kinds.
// ROLEFIT_CASES sets how many cases are tried.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runUnsafeSimulation } from "@cloud-copilot/iam-simulate";
import { compile } from "rolefit";
import { ACCOUNT, caseNumber, smallerCases } from "./support/iam-cases.mjs";

const CASES = Number(process.env.ROLEFIT_CASES ?? 2000);
const DECISIONS = { Allowed: "allow", ImplicitlyDenied: "implicit-deny", ExplicitlyDenied: "explicit-deny" };

const documentOf = (Statement) => ({ Version: "2012-10-17", Statement });

function ours({ identity, boundary, scps, request }) {
  const text = (statements) => JSON.stringify(documentOf(statements));
  const policies = { identity: [text(identity)], boundary: boundary && text(boundary), scps: scps.map((level) => [text(level)]) };
  return compile(policies).decide(request);
}

function theirs({ identity, boundary, scps, request }) {
  const named = (statements) => [{ name: "policy", policy: documentOf(statements) }];
  const simulation = {
    identityPolicies: named(identity),
    permissionBoundaryPolicies: boundary && named(boundary),
    serviceControlPolicies: scps.map((level, index) => ({ orgIdentifier: `ou-${index}`, policies: named(level) })),
    resourceControlPolicies: [],
    request: {
      principal: `arn:aws:iam::${ACCOUNT}:role/app`,
      action: request.action,
      resource: { resource: request.resource, accountId: ACCOUNT },
      contextVariables: request.context,
    },
  };
  return DECISIONS[runUnsafeSimulation(simulation, {})];
}

function smallest(example) {
  const smaller = smallerCases(example).find((candidate) => ours(candidate) !== theirs(candidate));
  return smaller ? smallest(smaller) : example;
}

/** The resource entries and the tests that are left in a case, each with what the request has for it. */
function partsOf({ identity, boundary = [], scps, request }) {
  const statements = [...identity, ...boundary, ...scps.flat()];
  const valueOf = (key) => Object.entries(request.context).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  const lacksVariable = (text) => [...text.matchAll(/\$\{([\w:/]+)\}/g)].some(([, key]) => valueOf(key) === undefined);
  const entries = statements.flatMap(({ Resource, NotResource }) =>
    (Resource ?? NotResource).map((text) => ({ text, isNegated: !Resource, sent: request.resource, lacksVariable: lacksVariable(text) })),
  );
  const tests = statements.flatMap(({ Condition = {} }) =>
    Object.entries(Condition).flatMap(([operator, keys]) =>
      Object.entries(keys).flatMap(([key, values]) =>
        values.map((text) => ({ operator, text, isNegated: operator.includes("Not"), sent: valueOf(key), lacksVariable: lacksVariable(text) })),
      ),
    ),
  );
  return [...entries, ...tests];
}

const isResource = (part) => !part.operator && part.text !== "*";
const isEpoch = (value) => /^\d+$/.test(value);

/** Where AWS's documentation sides with rolefit. */
const DEPARTURES = {
  "a request without a resource": (part) => isResource(part) && part.sent === "*",
  "a wildcard that ends a segment": (part) => isResource(part) && part.text.split(":").length === 5 && part.text.includes("*:"),
  "a wildcard for the type": (part) => isResource(part) && part.text.endsWith(":*/*"),
  "a short ARN under NotResource": (part) => isResource(part) && part.isNegated && part.text.split(":").length === 3,
  "an escaped star under StringEquals": (part) => part.operator?.includes("Equals") && part.text.includes("${*}") && String(part.sent) === "w*",
  "the range of all addresses": (part) => part.text === "0.0.0.0/0" && part.sent?.includes("."),
  "a bare IPv4 address against IPv6": (part) => part.operator?.startsWith("NotIp") && !part.text.includes("/") && part.sent?.includes(":"),
  "a variable without a value": (part) => part.lacksVariable && part.isNegated,
  "ForAllValues on an empty string": (part) => part.operator?.startsWith("ForAllValues") && String(part.sent) === "",
  "seconds against a date": (part) => part.operator?.includes("Date") && isEpoch(part.text) !== isEpoch(part.sent),
};

/** Where AWS says nothing, so that rolefit answers `unknown`. */
const OPEN_QUESTIONS = {
  "a short ARN in a service control policy": (part, { scps }) => scps.length > 0 && isResource(part) && part.text.split(":").length === 3,
  "an all-wildcard ARN without a resource": (part) => isResource(part) && part.sent === "*",
  "a plain operator on a list": (part) => part.operator && !/^(For|Null)/.test(part.operator) && Array.isArray(part.sent),
  "ForAnyValue with IfExists": (part) => /^ForAnyValue.*IfExists/.test(part.operator) && part.sent === undefined,
  "Null on an empty string": (part) => part.operator === "Null" && String(part.sent) === "",
};

function kindOf(core) {
  const find = (family, kinds) => {
    const name = Object.keys(kinds).find((candidate) => partsOf(core).some((part) => kinds[candidate](part, core)));
    return name && `${family}: ${name}`;
  };
  // A Deny that may apply leaves a request that nothing allows an implicit deny.
  const mayBeOpen = ours(core) === "unknown" || (ours(core) === "implicit-deny" && theirs(core) === "explicit-deny");
  return (ours(core) !== "unknown" && find("departure", DEPARTURES)) || (mayBeOpen && find("open", OPEN_QUESTIONS));
}

test(`rolefit and iam-simulate decide ${CASES} cases alike, but for the known kinds`, (context) => {
  const counts = {};
  for (let number = 0; number < CASES; number++) {
    const example = caseNumber(number);
    const decision = ours(example);
    let kind = `both: ${decision}`;
    if (decision !== theirs(example)) {
      const core = smallest(example);
      kind = kindOf(core);
      assert.ok(kind, `case ${number}: rolefit says ${ours(core)} and iam-simulate ${theirs(core)} on ${JSON.stringify(core)}`);
    }
    counts[kind] = (counts[kind] ?? 0) + 1;
  }
  for (const kind of Object.keys(counts).toSorted()) context.diagnostic(`${kind}: ${counts[kind]}`);
  for (const decision of Object.values(DECISIONS)) assert.ok(counts[`both: ${decision}`] > CASES / 10, `few cases end in ${decision}`);
});
