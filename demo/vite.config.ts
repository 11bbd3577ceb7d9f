import { fileURLToPath } from "node:url";
import { defineConfig, normalizePath } from "vite";
import { offline } from "./build/offline.js";
import { preload } from "./build/preload.js";
import { speeches } from "./build/speeches.js";

// A first `npm start` builds only the part of the package that this page needs, in another folder.
const dist = normalizePath(
  process.env.SHELFWISE_DEMO_PACKAGE ?? fileURLToPath(new URL("../dist", import.meta.url)),
);
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  plugins: [speeches(), preload(process.env.SHELFWISE_DEMO_DATA), offline()],
  // The built package, as an app would get it from node_modules.
  resolve: {
    alias: [
      { find: /^shelfwise$/, replacement: `${dist}/index.js` },
      { find: /^shelfwise\/(\w+)$/, replacement: `${dist}/$1.js` },
    ],
  },
  server: { headers },
  preview: { headers },
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1000, reportCompressedSize: false },
  logLevel: process.argv.includes("build") ? "warn" : "info",
});
