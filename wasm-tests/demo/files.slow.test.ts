import { join } from "node:path";
import { expect, it } from "vitest";
import { plantedLog } from "../support/planted.js";
import { scratchFolder } from "../support/scratch.js";
import {
  button,
  choose,
  chooseFiles,
  codeOn,
  confirmFiles,
  downloaded,
  eventually,
  field,
  groupNames,
  numbered,
  openFiles,
  press,
  runCode,
  settled,
  show,
  suggestions,
  texts,
  visit,
} from "./drive.js";
import { OTHER, SMALL, SPANISH_ROWS, csv, fileOf, jsonLines } from "./libraries.js";

const RATINGS = csv(
  "ratings.csv",
  plantedLog(40, 90).map((row, index) => ({ ...row, rating: 1 + (index % 5) })),
);
const CATALOGUE = csv(
  "items.csv",
  SMALL.documents.map(({ id, text }) => ({ id, text })),
);
const alertOn = (page) => page.getByRole("alert").innerText();

it("reads Spanish as Spanish, says so, and gives code that repeats the columns and language", async () => {
  const { page } = await visit({ permissions: ["clipboard-read", "clipboard-write"] });
  const file = csv("noticias.csv", SPANISH_ROWS);
  await chooseFiles(page, file);
  await field(page, "Text").selectOption("Cuerpo");
  await page.getByRole("option", { name: "found: Spanish" }).waitFor({ state: "attached" });
  await confirmFiles(page);
  expect(await page.innerText("#library-size")).toContain("in Spanish");
  expect((await texts(page, ".terms")).join(" ")).not.toMatch(/\b(los|para|una)\b/);

  await press(page, "Libraries");
  await press(page, "Columns");
  await field(page, "Language").selectOption("und");
  await confirmFiles(page);
  await choose(page, "Number", "4");
  await page.locator(".group").nth(1).click();
  await field(page, "Name").fill('="Mío"');
  await press(page, /^Ban /);
  await settled(page);
  await press(page, "Copy the code");
  await button(page, "Copied").waitFor();
  const code = await page.evaluate("navigator.clipboard.readText()");
  const names = await groupNames(page);
  expect(await runCode(code, [file])).toEqual(numbered(names));

  const rows = JSON.parse(await downloaded(page, "Download JSON"));
  expect(rows.map(({ topic }) => names[topic - 1])).toEqual(rows.map(({ name }) => name));
  expect(String(await downloaded(page, "Download CSV"))).toContain(
    `,${names.indexOf('="Mío"') + 1},"'=""Mío"""`,
  );
});

it("gives code that repeats the view of a folder", async () => {
  const notes = OTHER.slice(0, 20).map(({ id, text }) => fileOf(`notes/more/${id}.md`, text));
  const folder = scratchFolder(Object.fromEntries(notes.map(({ name, buffer }) => [name, buffer])));
  const { page } = await visit({ view: "for-you" });
  await page.getByLabel("Open a folder").setInputFiles(join(folder, "notes"));
  await confirmFiles(page);
  await page.locator('#suggestions [name="pick"]').first().click();
  await settled(page);
  const rows = JSON.parse(await downloaded(page, "Download JSON"));
  expect(await runCode(await codeOn(page), notes)).toEqual(numbered(rows.map(({ item }) => item)));
});

it("refuses what it cannot read in the words of its controls, and keeps the open library", async () => {
  const { page } = await visit();
  const before = await groupNames(page);
  for (const [file, message] of [
    [fileOf("empty.txt", ""), "empty.txt"],
    [fileOf("blank.csv", "id,text\n1,\n2, "), "blank.csv"],
    [fileOf("broken.json", '[{"text": "a"'), "broken.json"],
    [csv("unknown.csv", SPANISH_ROWS), "Choose one under “Text”"],
    [fileOf("twice.csv", "id,text\n1,rye\n1,oats"), "line 3: Its id is repeated"],
    [fileOf("latin.csv", Buffer.from("text\ncafé noir", "latin1")), "under “Encoding”"],
    [fileOf("days.csv", "user,item,date\na,b,01/02/2024\nc,b,02/03/2024"), "under “Dates”"],
  ]) {
    await chooseFiles(page, file);
    expect(await alertOn(page)).toContain(message);
    expect(await page.innerText("dialog")).not.toMatch(/option|columns: \{/);
    expect(await button(page, "Open the library").isDisabled()).toBe(true);
    await press(page, "Close");
  }
  expect(await groupNames(page)).toEqual(before);
});

it("opens a log with no text on its recommendations, and shows no wordless topics", async () => {
  const { page } = await visit();
  await openFiles(page, RATINGS);
  expect(await suggestions(page)).toHaveLength(10);
  expect(await page.innerText("#rating-line")).toContain("3.5 or more");
  expect(await field(page, "Privacy").isDisabled()).toBe(true);
  for (const view of ["Explore", "Clusters"]) {
    await show(page, view);
    expect(await page.innerText("main")).toContain("no words or tags");
    expect(await groupNames(page)).toEqual([]);
  }
});

it("tells of a file with unknown columns, and opens with no rating", async () => {
  const { page } = await visit({ view: "for-you" });
  await chooseFiles(page, [CATALOGUE, RATINGS, csv("odd.csv", SPANISH_ROWS)]);
  await page.getByText("left out, unless you choose its columns").waitFor();
  await field(page.getByRole("region", { name: "ratings.csv" }), "Rating").selectOption("");
  await confirmFiles(page);
  expect(await page.locator("#rating-line").count()).toBe(0);
  await page.getByText("on what was left out").click();
  expect(await page.innerText(".about")).toContain("odd.csv");
});

it("weighs a log's events by its controls", async () => {
  const { page } = await visit();
  const rows = plantedLog(10, 30).map((row, index) => ({
    ...row,
    event: ["view", "purchase", "refund"][index % 3],
  }));
  await chooseFiles(page, csv("events.csv", rows));
  await page.getByRole("dialog").getByText("a log of").waitFor();
  expect(await page.innerText("dialog")).not.toContain("option");
  await field(page, "purchase").fill("5");
  await field(page, "purchase").blur();
  await confirmFiles(page);
  const purchases = rows.filter(({ event }) => event === "purchase");
  expect(await page.innerText("#library-size")).toContain(`a log of ${purchases.length} rows`);
});

it("takes a saved recommender of this library, and refuses that of another with the same ids", async () => {
  const { page } = await visit({ view: "for-you" });
  await openFiles(page, CATALOGUE);
  const saved = fileOf("saved", await downloaded(page, "Download the model"));
  await page.getByLabel("Open a saved model").setInputFiles(saved);
  await eventually(() => field(page, "Method").inputValue()).toBe("");
  await openFiles(page, jsonLines("other.jsonl", OTHER));
  await page.getByLabel("Open a saved model").setInputFiles(saved);
  expect(await alertOn(page)).toContain("another library");
  expect(await field(page, "Method").inputValue()).toBe("auto");
});

it("takes the likes of one person's export, and keeps markup as text", async () => {
  const { page } = await visit({ view: "for-you" });
  const markup = "<b onclick=alert(1)> rye";
  const books = ["5", "4", "1", "2"].map((rating, id) => ({ user: "me", item: id, rating }));
  const titles = books.map(({ item }) => ({ id: item, text: `bread ${item}` }));
  await openFiles(page, [csv("log.csv", books), csv("books.csv", titles)]);
  await press(page, "Use the 2 that your file likes");
  await eventually(() => texts(page, "#picked li")).toHaveLength(2);
  await page.locator("textarea").fill(markup);
  await press(page, "Add it");
  expect(await texts(page, "#pasted .document")).toEqual([markup]);
  expect(await page.locator("b").count()).toBe(0);
});
