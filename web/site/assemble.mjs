// Trunk's last step: adds the scripts, the styles, the core module and the written pages to what it has staged.

import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, stop } from "../../scripts/lib/run.mjs";
import { PRELUDE } from "./address.mjs";
import { bundleApp, bundleEntries, CORE } from "./bundle.mjs";
import { writeControllers } from "./controllers.mjs";
import { writeManual } from "./manual.mjs";
import { writeRules } from "./rules.mjs";

const site = process.env.TRUNK_STAGING_DIR ?? stop("trunk runs this script: use `npm run build`");
const glue = join(site, "rolefit-web.js");

mkdirSync(join(site, "app"), { recursive: true });
renameSync(join(site, "rolefit-web_bg.wasm"), join(site, "app/ui.wasm"));
copyFileSync(join(root, "pkg/dist/rolefit.wasm"), join(site, CORE));
bundleApp(site, glue);
rmSync(glue);

// Told to add no script, trunk leaves its own tag in the page.
const page = join(site, "index.html");
writeFileSync(page, readFileSync(page, "utf8").replace(/<link\s+data-trunk[^>]*>/, "").replace(/<!-- prelude.*-->/, () => PRELUDE));

const searchable = [...writeManual(site), ...writeRules(site), ...writeControllers(site)];
writeFileSync(join(site, "app/search.json"), JSON.stringify(searchable));
bundleEntries(site, CORE);
