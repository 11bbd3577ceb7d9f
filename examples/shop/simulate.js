// Writes a simulated views.csv, in place of a real shop's. `node simulate.js lock` makes the lock the day's hit.
import { readFileSync, writeFileSync } from "node:fs";

const [hit = "mug"] = process.argv.slice(2);
const lines = readFileSync("products.csv", "utf8").trim().split("\n").slice(1);
const products = lines.map((line) => line.split(",")[0]);
const rows = ["user,item,time"];
for (let user = 0; user < 300; user++) {
  // Each visitor looks at three of the five products of one category.
  const seen = [0, 1, 2].map((step) => products[5 * (user % 3) + ((user + step) % 5)]);
  if (user > 200 && user % 2 === 0) seen.push(hit);
  for (const item of seen) rows.push(`${user},${item},${rows.length}`);
}
writeFileSync("views.csv", `${rows.join("\n")}\n`);
