// npm-lda.js FILE TOPICS. FILE lists the texts. The package always takes 1,000 sweeps.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const lda = createRequire(`${process.env.PEER_PACKAGES}/`)("lda");
const texts = JSON.parse(readFileSync(process.argv[2], "utf8"));
const start = process.cpuUsage();
lda(texts, Number(process.argv[3]), 10, ["en"], 0.1, 0.01, 1);
console.log(JSON.stringify({ seconds: process.cpuUsage(start).user / 1e6 }));
