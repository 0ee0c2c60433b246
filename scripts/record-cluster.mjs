// Runs `rolefit collect` with the real kubectl and AWS CLI, against a kube-apiserver and moto of its own on 127.0.0.1,
// and records their answers for tests/collect.test.mjs. It needs etcd, kube-apiserver, kubectl, aws and moto_server on
// the PATH; conda-forge has them all.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { standIns } from "../tests/collect/stand-ins.mjs";
import { root } from "./lib/run.mjs";

const scratch = mkdtempSync(join(tmpdir(), "rolefit-cluster-"));
/** @type {import("node:child_process").ChildProcess[]} */
const servers = [];
process.on("exit", () => {
  for (const server of servers) server.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
process.on("SIGINT", () => process.exit(130));

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @param {string} name @param {string} text */
function file(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

const [etcd, peer, api, moto] = await Promise.all([freePort(), freePort(), freePort(), freePort()]);
const CLUSTER = "arn:aws:eks:eu-west-1:123456789012:cluster/shop";
const kubeConfig = {
  "current-context": CLUSTER,
  contexts: [{ name: CLUSTER, context: { cluster: CLUSTER, user: "admin" } }],
  clusters: [{ name: CLUSTER, cluster: { server: `https://127.0.0.1:${api}`, "insecure-skip-tls-verify": true } }],
  users: [{ name: "admin", user: { token: "admin" } }],
};
// Nothing of the user's own environment but the PATH, so that no call can reach a real cluster or account.
const env = {
  PATH: process.env.PATH,
  HOME: scratch,
  KUBECONFIG: file("kubeconfig", JSON.stringify(kubeConfig)),
  AWS_ENDPOINT_URL: `http://127.0.0.1:${moto}`,
  AWS_ACCESS_KEY_ID: "dummy",
  AWS_SECRET_ACCESS_KEY: "dummy",
  AWS_DEFAULT_REGION: "eu-west-1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_MAX_ATTEMPTS: "1",
};

/** @param {string} program @param {string[]} args */
const serve = (program, ...args) => servers.push(spawn(program, args, { env, stdio: "ignore" }));
/** @param {string} program @param {string[]} args */
const run = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8" });

/** @param {string} program @param {string[]} args */
async function untilItWorks(program, ...args) {
  for (let tries = 0; tries < 60 && spawnSync(program, args, { env }).status !== 0; tries++) await setTimeout(1000);
  run(program, ...args);
}

const key = file("key.pem", generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }).toString());
const etcdUrl = `http://127.0.0.1:${etcd}`;
serve("etcd", `--data-dir=${scratch}/etcd`, `--listen-client-urls=${etcdUrl}`, `--advertise-client-urls=${etcdUrl}`, `--listen-peer-urls=http://127.0.0.1:${peer}`);
serve(
  "kube-apiserver",
  `--etcd-servers=${etcdUrl}`,
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  "--endpoint-reconciler-type=none",
  `--secure-port=${api}`,
  `--cert-dir=${scratch}/certs`,
  `--token-auth-file=${file("tokens.csv", "admin,admin,admin,system:masters\n")}`,
  "--service-account-issuer=https://127.0.0.1",
  `--service-account-key-file=${key}`,
  `--service-account-signing-key-file=${key}`,
);
serve("moto_server", "--host=127.0.0.1", `--port=${moto}`);
await untilItWorks("kubectl", "get", "namespace", "kube-system");
await untilItWorks("aws", "iam", "list-roles");

run("kubectl", "apply", "--filename", join(root, "tests/collect/cluster.yaml"));
const policy = (/** @type {object} */ statement) => JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", ...statement }] });
/** @param {string} name @param {object} trust */
const role = (name, trust) => JSON.parse(run("aws", "iam", "create-role", `--role-name=${name}`, `--assume-role-policy-document=${policy(trust)}`)).Role.Arn;
const clusterRole = role("cluster", { Action: "sts:AssumeRole", Principal: { Service: "eks.amazonaws.com" } });
const { cluster } = JSON.parse(run("aws", "eks", "create-cluster", "--name=shop", `--role-arn=${clusterRole}`, "--resources-vpc-config={}"));
const issuer = cluster.identity.oidc.issuer.replace("https://", "");
const provider = JSON.parse(run("aws", "iam", "create-open-id-connect-provider", `--url=https://${issuer}`, "--client-id-list=sts.amazonaws.com", `--thumbprint-list=${"0".repeat(40)}`));
for (const [namespace, name = ""] of [["kube-system", "external-dns"], ["shop", "orders"]]) {
  const Condition = { StringEquals: { [`${issuer}:sub`]: `system:serviceaccount:${namespace}:${name}` } };
  role(name, { Action: "sts:AssumeRoleWithWebIdentity", Principal: { Federated: provider.OpenIDConnectProviderArn }, Condition });
}
const allowing = (/** @type {string} */ Action) => `--policy-document=${policy({ Action, Resource: "*" })}`;
run("aws", "iam", "put-role-policy", "--role-name=external-dns", "--policy-name=zones", allowing("route53:ListHostedZones"));
const { Policy } = JSON.parse(run("aws", "iam", "create-policy", "--policy-name=records", allowing("route53:ListResourceRecordSets")));
run("aws", "iam", "attach-role-policy", "--role-name=external-dns", `--policy-arn=${Policy.Arn}`);

const tools = standIns(scratch);
for (const [index, args] of [[], ["--pod", "kube-system/external-dns"]].entries()) {
  const collect = [join(root, "pkg/dist/cli.js"), "collect", ...args, "--out", join(scratch, `out${index}`)];
  execFileSync(process.execPath, collect, { env: { ...env, ...tools.env, REAL_PATH: env.PATH }, stdio: "inherit" });
}
const answers = tools.calls().toSorted((one, other) => one.command.localeCompare(other.command));
const recorded = Object.fromEntries(answers.map(({ command, ...answer }) => [command, answer]));
writeFileSync(join(root, "tests/collect/answers.json"), `${JSON.stringify(recorded, null, 2)}\n`);
process.exit(0);
