// What `web/src/lib.rs` exports through wasm-bindgen.
declare module "rolefit-ui" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mountPlayground(parent: HTMLElement, examples: unknown[]): void;

  interface CheckerStart {
    /** The workspace that the host page gives. */
    starter: object;
    /** The one that the reader left, if any. */
    kept: unknown;
    playground: string;
  }

  export function mountChecker(
    parent: HTMLElement,
    start: CheckerStart,
    onReport: (report: import("rolefit").Report) => void,
    onChange: (workspace: object | undefined) => void,
  ): { free(): void };
}
