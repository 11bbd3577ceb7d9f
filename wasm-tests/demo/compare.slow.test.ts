import { expect, it } from "vitest";
import { plantedDocuments } from "../support/planted.js";
import { codeOn, compare, downloaded, openFiles, runCode, texts, visit } from "./drive.js";
import { SMALL_FILE, jsonLines } from "./libraries.js";

it("names the first method, says when its lead is chance, and gives code that repeats the scores", async () => {
  const { page } = await visit({ view: "compare" });
  await compare(page, "clusterings");
  await compare(page, "recommenders");
  const [clusterings, recommenders] = await texts(page, ".verdict");
  // Every method recovers the planted subjects.
  expect(clusterings).toMatch(/is first, but its lead over .* is within chance/);
  const best = await page
    .getByRole("region", { name: "Recommenders" })
    .locator("td")
    .first()
    .innerText();
  expect(recommenders).toMatch(new RegExp(`^${best} (wins|is first)`));
  expect(await page.innerText(".design")).toContain("all 90 labelled documents");
  const rows = JSON.parse(await downloaded(page, "Download JSON"));
  const printed = await runCode(await codeOn(page), [SMALL_FILE]);
  expect(printed).toEqual(rows.map((row) => Object.values(row).slice(0, 2).join(" ")));
});

it("says when it sampled", async () => {
  const { page } = await visit({ view: "compare" });
  const rows = plantedDocuments(1600).map(({ text, label }) => ({
    text: text.split(" ", 3).join(" "),
    label,
  }));
  await openFiles(page, jsonLines("many.jsonl", rows));
  await compare(page, "clusterings");
  expect(await page.innerText(".design")).toContain("a sample of 800 of the 1,600");
});
