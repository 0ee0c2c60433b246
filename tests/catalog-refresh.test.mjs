import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Table, merged } from "../scripts/catalog/actions.mjs";
import { callsFrom, functions } from "../scripts/catalog/go.mjs";
import { chartVersions } from "../scripts/catalog/releases.mjs";
import { folder, root } from "./support/command.mjs";

const CLONE = "clones/cert-manager/cert-manager";
const SOLVER = `${CLONE}/pkg/issuer/acme/dns/route53/route53.go`;
const solver = (...calls) =>
  `import (\n\t"github.com/aws/aws-sdk-go-v2/service/route53"\n)\n${calls.map((call) => `var _ = &route53.${call}Input{}\n`).join("")}`;

test("a release with the same calls is added, and one with a new call is left to a person", () => {
  const file = "id: cert-manager\nrepository: cert-manager/cert-manager\nreleases: [1.0.0]\n";
  const place = folder({ "catalog/cert-manager.yaml": file, [SOLVER]: "" });
  const git = (...args) => place.git("-C", CLONE, ...args);
  git("init");
  for (const [tag, ...calls] of [["v1.0.0", "GetChange"], ["v1.0.1", "GetChange"], ["v1.1.0-rc.1"], ["v1.1.0", "GetChange", "GetHostedZone"]]) {
    place.write(SOLVER, `// ${tag}\n${solver(...calls)}`);
    for (const args of [["add", "."], ["commit", "-m", tag], ["tag", tag]]) git(...args);
  }
  const { status, stdout, shown } = place.run(process.execPath, [join(root, "scripts/catalog.mjs"), "--clones", "clones", "--folder", "catalog"]);
  assert.equal(status, 0, shown);
  assert.equal(place.read("catalog/cert-manager.yaml"), file.replace("[1.0.0]", "[1.0.0..1]"));
  assert.match(stdout, /- cert-manager 1\.1\.0, against 1\.0\.1: has route53:GetHostedZone\n/);
});

test("a new chart of a listed release joins that release's entry", () => {
  const added = new Map([["2.2.0", "1.2.0"], ["2.1.2", "1.1.0"], ["2.3.0", "1.2.0"]]);
  const written = chartVersions("  chartVersions: { 1.0.0..1: 2.0.0..1, 1.1.0: 2.1.0..1", added);
  assert.equal(written, "  chartVersions: { 1.0.0..1: 2.0.0..1, 1.1.0: 2.1.0..2, 1.2.0: [2.2.0, 2.3.0] }");
});

const QUEUE = `func create() {
	conn.CreateQueue(input)
	if spec.Policy != nil {
		setPolicy()
	}
	// conn.PurgeQueue(input)
	tag()
}

func setPolicy() {
	conn.SetQueueAttributes(input)
}

func tag() {
	if len(tags) == 0 {
		return
	}
	conn.TagQueue(input)
}
`;

test("a derived call is an error only where no condition stands before it", async () => {
  const calls = callsFrom(functions(QUEUE), "create", (condition) => condition.match(/(?<=spec\.)\w+/g) ?? []);
  const uses = merged(calls.map((call) => ({ ...call, phase: "create" })));
  const table = new Table({ region: "region", tags: "own", writes: "writes" });
  const lines = await table.requests({ service: "sqs", uses, spec: "Queue:spec", roleFields: [] });
  const summary = lines.map((line) => [/sqs:\w+/.exec(line)[0], /if: "(.*?)"/.exec(line)?.[1], line.includes("unverified")]);
  assert.deepEqual(summary, [
    ["sqs:CreateQueue", undefined, false],
    ["sqs:SetQueueAttributes", "Queue:spec.Policy", true],
    ["sqs:TagQueue", undefined, true],
  ]);
  const unknown = [{ operation: "Frobnicate", phase: "read", certain: true, fields: [] }];
  await assert.rejects(table.requests({ service: "sqs", uses: unknown, spec: "", roleFields: [] }), /no action is known/);
});
