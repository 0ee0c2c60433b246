// Fetches everything heavy, once for a page. It is bundled into the entry files, which sit at the site's root.

/** Where the core module is, from the site's root. The build sets it: the npm package keeps the module one folder up. */
declare const CORE_PATH: string;

/** A hash of the files that are loaded here, so that a browser's cache never mixes two builds. */
declare const BUILD: string;

/** The size of the two modules together, once the browser has unpacked them. */
declare const MODULE_BYTES: number;

export type App = typeof import("../app.ts") & {
  /** The style sheet of an embedded checker. */
  checkerStyles: string;
};

export const siteRoot = new URL(".", import.meta.url);

/** How much has arrived, from 0 to 1. */
export const progress = Object.assign(new EventTarget(), { share: 0 });

const addressOf = (path: string) => new URL(`${path}?v=${BUILD}`, siteRoot);

export async function fetchFile(path: string): Promise<Response> {
  const response = await fetch(addressOf(path));
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  return response;
}

async function count(response: Response): Promise<void> {
  const reader = response.body?.getReader();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    progress.share += chunk.value.length / MODULE_BYTES;
    progress.dispatchEvent(new Event("change"));
  }
}

async function compile(path: string): Promise<WebAssembly.Module> {
  const response = await fetchFile(path);
  // A broken download fails the compilation too.
  count(response.clone()).catch(() => {});
  // Streaming insists on a media type that not every static host sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Keeps a result, and forgets a failure, so that a retry fetches only what is still missing. */
export function once<T>(load: (failures: number) => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  let failures = 0;
  return () =>
    (loading ??= load(failures).catch((error) => {
      loading = undefined;
      failures++;
      throw error;
    }));
}

/** A browser remembers a failed import by its address, and a fragment makes it another. */
export const lazyImport = <T>(path: string) => once((failures): Promise<T> => import(`${addressOf(path)}#${failures}`));

export const loadCore = once(() => compile(CORE_PATH));
const ui = once(() => compile("app/ui.wasm"));
const styles = once(async () => (await fetchFile("app/checker.css")).text());
const script = lazyImport<typeof import("../app.ts")>("app/app.js");

export const loadApp = once(async (): Promise<App> => {
  const [app, checkerStyles, coreModule, uiModule] = await Promise.all([script(), styles(), loadCore(), ui()]);
  await app.start({ addressOf, core: coreModule, ui: uiModule });
  return { ...app, checkerStyles };
});
