import { expect, it } from "vitest";
import {
  PHONE,
  choose,
  codeOn,
  downloaded,
  field,
  focused,
  groupNames,
  numbered,
  openFiles,
  press,
  reload,
  runCode,
  search,
  settled,
  show,
  texts,
  visit,
} from "./drive.js";
import { SMALL, SMALL_FILE, jsonLines } from "./libraries.js";

it("finds whole words, with snippets, and shows all of a group", async () => {
  const { page } = await visit();
  const endings = ["of art", "of art", "department", "party article"];
  const rows = SMALL.documents.map(({ title, text }, index) => ({
    title,
    text: `${text} ${endings[index % 4]}`,
  }));
  await openFiles(page, jsonLines("art.jsonl", rows));
  await search(page, "art");
  expect(await page.innerText("#search-status")).toBe("46 results");
  const chip = page.locator("#result-groups button").first();
  const size = Number(/\((\d+)\)$/.exec(await chip.innerText())[1]);
  await chip.click();
  await press(page, `Show all ${size}`);
  expect(await texts(page, ".results mark")).toEqual(Array(size).fill("art"));
});

it("shows a chosen topic's documents and its label on the map, and tells LDA from MM-LDA", async () => {
  const { page } = await visit({ viewport: PHONE });
  expect(await page.innerText("#topic-methods")).toMatch(/LDA.*words.*MM-LDA.*tags/);
  await choose(page, "Number", "24");
  const names = await groupNames(page);
  for (const place of [23, 12, 0]) {
    await page.locator(".group").nth(place).click();
    expect(await page.innerText(".map-label.chosen")).toBe(names[place]);
  }
  const { y } = await page.locator(".opened .document").first().boundingBox();
  expect(y > 0 && y < PHONE.height).toBe(true);
});

it("has the search one tab past the views, and keeps the focus through Similar and Close", async () => {
  const { page } = await visit();
  await page.getByRole("link", { name: "Compare" }).press("Tab");
  expect(await focused(page)).toBe("Search the documents");
  await page.keyboard.type("garlic");
  await settled(page);
  const result = page.locator(".results .document").first();
  await result.press("Enter");
  const neighbour = page.locator("dialog .document").first();
  const title = await neighbour.innerText();
  await neighbour.press("Enter");
  await page.waitForSelector(`dialog h2:focus:text-is("${title}")`);
  await page.keyboard.press("Escape");
  await page.waitForSelector(".results li:first-child .document:focus");
});

it("opens, renames and merges clusters, keeps the edits, and repeats them in code and downloads", async () => {
  const { page } = await visit({ view: "clusters" });
  await choose(page, "Number", "4");
  const sizes = async () => (await texts(page, ".group .size")).map((size) => parseInt(size));
  const [before, [first, second]] = [await sizes(), await groupNames(page)];
  await page.locator(".group").first().click();
  expect(await page.innerText("#over-time")).toContain(first);
  await page.waitForSelector('[aria-labelledby="over-time"] rect', { state: "attached" });
  await field(page, "Name").fill(second);
  expect(await page.getByRole("alert").innerText()).toContain("has that name");
  await field(page, "Name").fill("Mine");
  await field(page, "Name").press("Enter");
  await settled(page);
  await field(page, "Merge with").selectOption({ label: second });
  await press(page, /^Merge$/);
  await settled(page);
  await reload(page);
  const names = await groupNames(page);
  expect([names[0], names.length, (await sizes())[0]]).toEqual(["Mine", 3, before[0] + before[1]]);
  expect(await runCode(await codeOn(page), [SMALL_FILE])).toEqual(numbered(names));
  const rows = JSON.parse(await downloaded(page, "Download JSON"));
  expect(rows.map(({ cluster }) => names[cluster - 1])).toEqual(rows.map(({ name }) => name));

  await press(page, "Undo");
  await settled(page);
  expect(await sizes()).toEqual(before);
  await choose(page, "Number", "6");
  expect(await groupNames(page)).toContain("Mine");
});

it("lists a stray among the outliers, and opens it", async () => {
  const { page } = await visit();
  const stray = {
    title: "A sick dog",
    text: "My dog is sick and needs a vet, a leash and some butter",
  };
  await openFiles(
    page,
    jsonLines("stray.jsonl", [...SMALL.documents.map(({ text }) => ({ title: "", text })), stray]),
  );
  await show(page, "Clusters");
  await press(page.getByRole("region", { name: "Outliers" }), stray.title);
  expect(await page.innerText("dialog .prose")).toContain("needs a vet");
});
