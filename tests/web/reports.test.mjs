// People paste a whole bug report: prose, code blocks and logs together. Its cause must come first.

import { test } from "node:test";
import { exampleFile, firstScreen, paste, sees, SHORT_POLICY } from "./support.mjs";

const block = (language, text) => `\`\`\`${language}\n${text.trim()}\n\`\`\``;

const DENIAL = `{"level":"ERROR","logger":"controller.nodeclaim.lifecycle","message":"launching nodeclaim, creating instance, \
UnauthorizedOperation: User: arn:aws:sts::111122223333:assumed-role/shop-karpenter/17041 is not authorized to perform: \
ec2:CreateTags on resource: arn:aws:ec2:eu-west-1:111122223333:spot-instances-request/* because no identity-based policy \
allows the ec2:CreateTags action."}`;

const REPORTS = {
  "a denied request": [
    /ec2:CreateTags.*spot-instances-request/,
    "### Description\n\nSince we moved from Karpenter v0.32.3 to v0.33.0, no spot node comes up. On-demand ones do.",
    block("", DENIAL),
    "The controller's policy:",
    block("json", SHORT_POLICY),
    "**Versions**:\n- Chart Version: v0.33.0\n- Kubernetes Version (`kubectl version`): 1.28",
  ],
  "Auto Mode's role path": [
    /\/kubernetes\//,
    "**What happened?**\n\nThe built-in node pool of our Auto Mode cluster never gets ready, and pods stay Pending. The roles:",
    block("hcl", exampleFile("auto-mode-path/roles.tf")),
    "And the cluster:",
    block("hcl", exampleFile("auto-mode-path/cluster.tf")),
    "Any idea what we're missing?",
  ],
  "Crossplane with kube2iam": [
    /PodIdentity/,
    "### What happened?\n\nWe use kube2iam. After the provider went from v1.1.0 to v1.10.0, every bucket says:",
    block("", "Warning  CannotConnectToProvider  cannot initialize the Terraform plugin SDK async external client: cache manager failure: cannot calculate the hash for the credentials file: token file name cannot be empty"),
    "### How can we reproduce it?",
    block("yaml", exampleFile("crossplane-kube2iam/provider.yaml")),
    block("yaml", exampleFile("crossplane-kube2iam/provider-config.yaml")),
  ],
};

for (const [kind, [cause, ...parts]] of Object.entries(REPORTS)) {
  test(`a pasted report of ${kind} shows its cause first`, async (t) => {
    const page = await firstScreen(t);
    await paste(page, parts.join("\n\n"));
    await sees(page, ".verdict:not(.busy)", "Based on pasted");
    await sees(page, ".finding:not(.neutral):not(.finding ~ *) .statement", cause);
  });
}
