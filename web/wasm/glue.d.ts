// Emscripten's output, which scripts/bundle.js puts beside the bundles.
declare module "#glue/*" {
  const glue: import("./load.js").Glue;
  export default glue;
}
