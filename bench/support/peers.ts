import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { condaEnvironment } from "../../scripts/conda.js";
import { CACHE, ROOT, run } from "../../scripts/shell.js";
import { DATA } from "../../wasm-tests/real-data/data.js";

const PYTHON = [
  "python=3.12",
  "pytorch-cpu",
  "scikit-learn",
  "scipy",
  "numpy",
  "safetensors",
  "threadpoolctl",
];

/** The path of a Python that has the peers. */
export async function findPython(): Promise<string> {
  return join(await condaEnvironment("peers-python", PYTHON), "bin/python");
}

async function findRscript(): Promise<string> {
  return join(await condaEnvironment("peers-r", ["r-lda"]), "bin/Rscript");
}

const NPM = ["lda@0.2.0", "@tensorflow/tfjs@4.22.0", "@tensorflow/tfjs-backend-wasm@4.22.0"];
const NPM_FOLDER = join(CACHE, "peers-npm");

async function findNode(): Promise<string> {
  if (!existsSync(join(NPM_FOLDER, "package-lock.json"))) {
    await run("npm", ["install", "--prefix", NPM_FOLDER, "--ignore-scripts", "--no-audit", ...NPM]);
  }
  return process.execPath;
}

/** Writes input for a peer, and returns its path. */
export function peerFile(name: string, content: string): string {
  const folder = join(ROOT, "build/peers");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/**
 * Runs a Python, R or JavaScript script of bench/peers, installing its packages first. The script finds the data
 * in SHELFWISE_DATA, times its own work, and prints its result as JSON on its last line.
 */
export async function runPeer<Result>(
  script: string,
  args: (string | number)[] = [],
  threads = 1,
): Promise<Result> {
  const program = await (
    script.endsWith(".R") ? findRscript : script.endsWith(".js") ? findNode : findPython
  )();
  // Settings that pin OpenBLAS to an old kernel would slow the peer.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inherited } = process.env;
  const limits = ["OMP", "MKL", "OPENBLAS"].map((name) => [`${name}_NUM_THREADS`, String(threads)]);
  const { stdout } = await promisify(execFile)(
    program,
    [join(ROOT, "bench/peers", script), ...args.map(String)],
    {
      env: {
        ...inherited,
        ...Object.fromEntries(limits),
        SHELFWISE_DATA: DATA,
        PEER_PACKAGES: NPM_FOLDER,
      },
      maxBuffer: 2 ** 30,
    },
  );
  return JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "") as Result;
}
