// scripts/bundle.js resolves this to platform-web.ts or platform-node.ts.
declare module "#platform" {
  export const connect: import("../contract/protocol.js").Connect;
}
