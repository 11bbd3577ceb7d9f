// What Node, Deno and Bun provide. scripts/bundle.js puts host-web.ts in its place for browsers.

// Node's own TextDecoder reads windows-1252 as Latin-1 in some releases.
export { TextDecoder, getBOMEncoding } from "@exodus/bytes/encoding.js";
export { listPaths } from "./folders.js";
