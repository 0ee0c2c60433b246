// Every page is the index.html of a folder and links relatively, so the site works under any path.

import { createHash } from "node:crypto";

/**
 * Hosts with clean URLs serve `x/index.html` as `x`, from where relative links miss. This puts the slash back before
 * any of them is resolved. It is inline because no file could be found from there.
 */
const RESTORE_SLASH = String.raw`/\/(index\.html)?$/.test(location.pathname)||history.replaceState(null,"",location.pathname.replace(/\/index$/,"")+"/"+location.search+location.hash)`;

const hash = createHash("sha256").update(RESTORE_SLASH).digest("base64");
const POLICY = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval' 'sha256-${hash}'; connect-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'`;

/** What each page's head has before its first link. */
export const PRELUDE = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<script>${RESTORE_SLASH}</script>`;

/** An address that starts at the site's root, as seen from the page at `path`. @param {string} path @param {string} href */
export function relative(path, href) {
  return href.startsWith("/") ? "../".repeat(path.split("/").length - 1) + href.slice(1) : href;
}
