// scripts/bundle.js resolves this to platform-web.ts or platform-node.ts.
declare module "#platform" {
  export const connectDocuments: import("../contract/protocol.js").Connect;
  export const connectWhole: import("../contract/protocol.js").Connect;
}
