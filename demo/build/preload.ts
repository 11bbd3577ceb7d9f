import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import type { Plugin } from "vite";

/** Serves the folder of `npm start -- --data FOLDER`. It is never part of a build. */
export function preload(folder?: string): Plugin {
  let names: string[] = [];
  return {
    name: "preload",
    config(_, { command }) {
      if (folder && command === "serve") {
        names = readdirSync(folder, { recursive: true, encoding: "utf8" })
          .map((name) => name.replaceAll(sep, "/"))
          .filter((name) => !name.split("/").some((part) => part.startsWith(".")))
          .filter((name) => statSync(join(folder, name)).isFile());
      }
      const preloaded =
        folder && command === "serve" ? { name: basename(folder), files: names } : null;
      return { define: { PRELOADED: JSON.stringify(preloaded) } };
    },
    configureServer({ middlewares }) {
      // Added last, so that it runs behind Vite's check of the host name.
      return () =>
        middlewares.use((request, response, next) => {
          const name =
            names[Number(/^\/preloaded\/(\d+)\.bin$/.exec(request.originalUrl ?? "")?.[1])];
          if (folder && name) createReadStream(join(folder, name)).pipe(response);
          else next();
        });
    },
  };
}
