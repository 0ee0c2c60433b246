// The JSON Schema of rolefit.json, for editors. `core/src/workspace/config.rs` reads the file.

/** @param {string} description @param {object} [more] */
const text = (description, more) => ({ description, type: "string", ...more });
/** @param {string} description @param {object} [items] @param {object} [more] */
const list = (description, items = { type: "string" }, more = {}) => ({ description, type: "array", items, ...more });
/** @param {string[]} required @param {Record<string, object>} properties @param {object} [more] */
const record = (required, properties, more) => ({ type: "object", required, properties, additionalProperties: false, ...more });

/** @param {{ rules: string[], controllers: string[], features: string[] }} ids */
export function configSchema({ rules, controllers, features }) {
  const controller = text("A controller's id, perhaps with `@` and a release.", { examples: controllers });
  const check = record(["paths"], {
    name: text("The cluster's name in reports."),
    paths: list("The files and folders that make up the cluster.", { type: "string" }, { minItems: 1 }),
    controller,
    values: { description: "Such as clusterName and region.", type: "object", additionalProperties: { type: "string" } },
    features: { description: "Features to turn on or off.", type: "object", propertyNames: { examples: features }, additionalProperties: { type: "boolean" } },
    varFiles: list("Terraform variable files."),
    boundary: text("The file with the role's permissions boundary."),
    scps: list("The files with service control policies."),
  });
  const link = record(
    ["role"],
    { role: text("The IAM role's name or ARN."), controller, serviceAccount: text("NAMESPACE/NAME, or a name alone."), cluster: text("Left out, it holds in each cluster.") },
    { anyOf: [{ required: ["controller"] }, { required: ["serviceAccount"] }] },
  );
  const silence = record(["rule", "reason"], {
    rule: text("The finding's rule.", { examples: rules }),
    path: text("A file or a folder that the finding points into."),
    controller,
    actions: list("A finding that lists another action stays."),
    reason: text("Why the finding is accepted.", { pattern: "\\S" }),
  });
  const some = (/** @type {string} */ description) => list(description, { type: "string" }, { minItems: 1 });
  const need = record(["actions", "resources"], { actions: some("Each in full, as in s3:GetObject."), resources: some("ARNs, or *.") });
  const application = record(["serviceAccount", "needs"], {
    serviceAccount: text("NAMESPACE/NAME."),
    needs: list("Each action on each resource.", need, { minItems: 1 }),
  });
  const levels = { enum: ["error", "warning", "info", "note", "off"] };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "rolefit.json",
    allowComments: true,
    allowTrailingCommas: true,
    ...record(["version"], {
      $schema: text("Where an editor finds this schema."),
      version: { description: "The version of this format.", const: 1 },
      checks: list("What the files do not say of each cluster.", check),
      links: list("Which role a workload runs under, where the files do not say.", link),
      applications: list("What workloads of your own need.", application),
      exclude: list("Patterns in the style of .gitignore."),
      catalogs: list("Catalog files of your own."),
      lintAll: { description: "Also lint the policies that no controller uses.", type: "boolean" },
      failOn: list("What fails a run besides an error.", { enum: ["error", "warning", "unchecked"] }),
      baseline: text("The file that lists the known findings."),
      rules: { description: "A severity for each finding of a rule.", type: "object", propertyNames: { enum: rules }, additionalProperties: levels },
      silences: list("Findings that you accept.", silence),
    }),
  };
}
