import { ShelfwiseError, describe } from "../core/errors.js";

export { TextDecoder, getBOMEncoding } from "@exodus/bytes/encoding-browser.js";

export function listPaths([path]: readonly (string | URL)[]): never {
  throw new ShelfwiseError(
    "invalid-input",
    `Expected a File or Blob, not ${describe(String(path))}: a browser cannot open paths. For text, pass new Blob([text]); for an address, await (await fetch(address)).blob().`,
  );
}
