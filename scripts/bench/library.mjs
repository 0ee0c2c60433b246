// The library in a warm process.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { runUnsafeSimulation } from "@cloud-copilot/iam-simulate";
import * as rolefit from "rolefit";
import { figure, race } from "./measure.mjs";

/** @import { Subject } from "./karpenter.mjs" */
/** @import { Row } from "./measure.mjs" */

const require = createRequire(import.meta.url);

/** Each is handed the requests in its own form, made beforehand, and answers whether each is allowed. @param {Subject} subject */
function evaluators({ text, policy, requests, account }) {
  const compiled = rolefit.compile({ identity: [text] });
  const simulations = requests.map(({ action, resource, context }) => ({
    request: { principal: `arn:aws:iam::${account}:role/karpenter`, action, resource: { resource, accountId: account }, contextVariables: context },
    identityPolicies: [{ name: "karpenter", policy }],
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  }));
  // pbac takes only lists, and a context that is nested by each key's prefix.
  const statements = policy.Statement.map((/** @type {any} */ it) => ({ ...it, Action: [it.Action].flat(), Resource: [it.Resource].flat() }));
  const pbac = new (require("pbac"))([{ ...policy, Statement: statements }], { validateSchema: false, validatePolicies: false });
  const nested = requests.map((request) => {
    /** @type {Record<string, Record<string, unknown>>} */
    const context = {};
    for (const [key, value] of Object.entries(request.context)) (context[key.slice(0, key.indexOf(":"))] ??= {})[key.slice(key.indexOf(":") + 1)] = value;
    return { ...request, context };
  });
  return {
    own: () => requests.map((request) => compiled.decide(request) === "allow"),
    simulate: () => simulations.map((simulation) => runUnsafeSimulation(simulation, {}) === "Allowed"),
    pbac: () => nested.map((request) => pbac.evaluate(request)),
  };
}

/** @param {Subject} subject @returns {Row[]} */
export function peers(subject) {
  const { own, simulate, pbac } = evaluators(subject);
  const [ownTime, simulateTime, pbacTime, checkTime] = race([own, simulate, pbac, () => rolefit.check(subject.call)]);
  const { length } = subject.requests;
  const answers = own();
  const rate = (/** @type {number} */ time) => `${figure((length * 1000) / time)} a second`;
  /** @param {string} name @param {() => boolean[]} peer @param {number} time @param {number} factor */
  const against = (name, peer, time, factor) => [
    { measure: name, result: `${rate(time)}; agrees on ${peer().filter((answer, index) => answer === answers[index]).length} of ${length}` },
    { measure: `\`decide\` against ${name}`, result: `${figure(time / ownTime)} times`, goal: `${factor} times`, met: time / ownTime >= factor },
  ];
  return [
    { measure: "`compile(...).decide(...)`", result: rate(ownTime) },
    ...against("iam-simulate", simulate, simulateTime, 500),
    ...against("pbac", pbac, pbacTime, 10),
    {
      measure: "A whole `check`, text in and report out",
      result: `${figure(checkTime)} ms`,
      goal: `under one decision of iam-simulate, ${figure(simulateTime / length)} ms`,
      met: checkTime < simulateTime / length,
    },
  ];
}

/** @param {Subject} subject @returns {Row[]} */
export function matrix({ call }) {
  const all = () => rolefit.matrix({ ...call, controller: "karpenter" });
  const [time] = race([all]);
  return [{ measure: `\`matrix\` of ${all().length} Karpenter releases`, result: `${figure(time)} ms` }];
}

/** @param {Subject} subject @returns {Row[]} */
export function memory({ call, text }) {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  let serial = 0;
  const megabytesAfter = (/** @type {number} */ checks) => {
    // Each text is new, so that anything kept for each would show.
    while (serial < checks) rolefit.check({ ...call, inputs: [{ name: `${serial}.json`, text: text.replace("{", `{"Id":"${serial++}",`) }] });
    collectGarbage();
    const { heapUsed, external, rss } = process.memoryUsage();
    return { held: (heapUsed + external) / 1e6, resident: rss / 1e6 };
  };
  const [early, late] = [megabytesAfter(10_000), megabytesAfter(100_000)];
  const result = (/** @type {"held" | "resident"} */ kind) => `${figure(early[kind])} MB after 10,000, ${figure(late[kind])} MB after 100,000`;
  return [
    { measure: "Memory in use over 100,000 checks", result: result("held"), goal: "flat: within 5%", met: late.held < early.held * 1.05 },
    { measure: "Resident memory over the same", result: result("resident") },
  ];
}

/** @returns {Row[]} */
export function size() {
  const module = readFileSync(require.resolve("rolefit/rolefit.wasm"));
  const kilobytes = gzipSync(module, { level: 9 }).length / 1000;
  const result = `${figure(kilobytes)} KB (${figure(module.length / 1000)} KB unpacked)`;
  return [{ measure: "The module, gzipped", result, goal: "under 2,000 KB", met: kilobytes < 2000 }];
}
