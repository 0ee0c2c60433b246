// From the command line to the module's call.

import type { ClusterPaths, CommandCall } from "../js/types.js";
import { expectInputs } from "./engine.js";
import { type OptionName, type Options, pair } from "./options.js";
import { nameOf } from "./paths.js";

/** The options that say what the set-up is. */
export const SET_UP_OPTIONS: OptionName[] = ["set", "feature", "boundary", "scp", "catalog", "cluster", "var-file", "lint-all", "config", "no-config"];

/** The clusters of the command line, and the var-files that belong to none. */
function clustersOf(options: Options): [ClusterPaths[], string[]] {
  const clusters = options.all("cluster").map((given) => {
    const [name, paths] = pair("cluster", given);
    return { name, paths: paths.split(",").map(nameOf), varFiles: [] as string[] };
  });
  const shared: string[] = [];
  for (const given of options.all("var-file")) {
    const cluster = clusters.find(({ name }) => given.startsWith(`${name}=`));
    if (cluster) cluster.varFiles.push(nameOf(given.slice(cluster.name.length + 1)));
    else shared.push(nameOf(given));
  }
  return [clusters, shared];
}

export function callFor(options: Options, paths: string[], [controller, ...controllers] = options.all("controller")): CommandCall {
  expectInputs(paths);
  const [clusters, varFiles] = clustersOf(options);
  const files = (name: OptionName) => options.all(name).map(nameOf);
  return {
    check: { inputs: [], controller, controllers, values: options.values(), features: options.features(), clusters, lintAll: options.has("lint-all") },
    paths: paths.map(nameOf),
    boundaries: files("boundary").slice(-1),
    scps: files("scp"),
    catalogs: files("catalog"),
    varFiles,
    config: files("config").at(-1),
    noConfig: options.has("no-config"),
    baseline: files("baseline").at(-1),
  };
}
