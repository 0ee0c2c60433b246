// A shared link holds the whole workspace in its fragment, which browsers never send: `#v1=` + base64url(zlib(JSON)).

import { maskAccountIds } from "./accounts.ts";

const PREFIX = "#v1=";
/** A few kilobytes of link can inflate to gigabytes. */
const MAX_INFLATED_BYTES = 32 << 20;

export async function encodeLink(workspace: object, mask: boolean): Promise<string> {
  const json = JSON.stringify(mask ? maskAccountIds(workspace) : workspace);
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function inflate(bytes: Uint8Array<ArrayBuffer>): Response {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_INFLATED_BYTES) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit));
}

/** Rejects a link that was cut short or altered, which zlib's checksum shows. */
export async function decodeLink(fragment: string): Promise<unknown> {
  const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  return inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0))).json();
}
