// The built package, from which the site's pages are written.

import { createRequire } from "node:module";

/** @type {typeof import("rolefit")} */
const library = createRequire(import.meta.url)("../../pkg/dist/node.js");

export const { about, changes, check, controllers, generate, needs, rules } = library;
