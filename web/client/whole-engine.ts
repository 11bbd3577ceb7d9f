import { connectWhole } from "#platform";
import { RemoteModel } from "./model.js";
import { Session } from "./session.js";

function useWholeEngine() {
  Session.startWith(connectWhole);
  return RemoteModel;
}

/**
 * `RemoteModel`, for the calls that need the recommenders. A bundler drops this, and all their code,
 * from an app that makes no such call. Where it stays, every call uses the whole engine.
 */
export const WholeModel = /* @__PURE__ */ useWholeEngine();
