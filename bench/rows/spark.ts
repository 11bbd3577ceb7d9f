import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type Recommendation, importFactors } from "shelfwise";
import { readSparkModel } from "shelfwise/io";
import { condaEnvironment } from "../../scripts/conda.js";
import { ROOT } from "../../scripts/shell.js";
import { readMovieLens } from "../../wasm-tests/real-data/data.js";
import { mean } from "../support/measure.js";
import { peerFile } from "../support/peers.js";
import type { Row } from "../support/row.js";

const [RANK, SETTINGS] = [32, { regParam: 0.05, alpha: 3 }];

const spark: Row = {
  name: "spark",
  async run() {
    const prefix = await condaEnvironment("peers-spark", ["python=3.12", "pyspark", "openjdk=17"]);
    const { training } = readMovieLens();
    const pairs = peerFile(
      "pairs.csv",
      `user,item,weight\n${training.map(({ user, item }) => `${user},${item},1\n`).join("")}`,
    );
    const folder = mkdtempSync(join(tmpdir(), "shelfwise-spark-"));
    const args = [pairs, folder, RANK, SETTINGS.regParam, SETTINGS.alpha].map(String);
    execFileSync(join(prefix, "bin/python"), [join(ROOT, "bench/peers/spark_als.py"), ...args], {
      env: {
        ...process.env,
        JAVA_HOME: join(prefix, "lib/jvm"),
        PATH: join(prefix, "bin") + delimiter + process.env.PATH,
      },
    });
    using model = await importFactors(await readSparkModel(join(folder, "model")), SETTINGS);
    const theirs = JSON.parse(readFileSync(join(folder, "lists.json"), "utf8")) as Record<
      string,
      Recommendation[]
    >;
    rmSync(folder, { recursive: true });

    const histories = new Map(training.map(({ user }) => [user, [] as string[]]));
    for (const { user, item } of training) histories.get(user)?.push(item);
    const queries = Array.from(histories.values(), (history) => ({ history }));
    const ours = await model.recommendMany(queries, { count: 100, includeHistory: true });
    const places = [...histories.keys()].flatMap((user, index) =>
      ours[index].map((entry, rank) => ({ entry, other: theirs[user][rank] })),
    );
    const same = mean(places.map(({ entry, other }) => Number(entry.item === other.item)));
    const gap = places.reduce(
      (most, { entry, other }) => Math.max(most, Math.abs(entry.score - other.score)),
      0,
    );
    if (same < 0.99 || gap > 1e-3)
      throw new Error(`The rankings differ from Spark's: ${same}, ${gap}.`);
    const row = {
      users: ours.length,
      "same item at the same place": same.toFixed(5),
      "largest gap in score": gap.toExponential(1),
    };
    return { title: "Our top 100 for each training user of ml-1m beside Spark's own", rows: [row] };
  },
};

export const rows = [spark];
