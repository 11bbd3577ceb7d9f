import { expect, it } from "vitest";
import {
  PHONE,
  button,
  choose,
  codeOn,
  downloaded,
  eventually,
  field,
  focused,
  openFiles,
  pick,
  press,
  reload,
  runCode,
  settled,
  suggestions,
  texts,
  visit,
} from "./drive.js";
import { SMALL, SMALL_FILE, csv, wordsOf } from "./libraries.js";

const view = "for-you";
const picked = (page) => texts(page, "#picked .document");

async function paste(page, text) {
  await page.locator("textarea").fill(text);
  await press(page, "Add it");
  await settled(page);
}

it("finds Up by its title, shows every match, and says when there is none", async () => {
  const { page } = await visit({ view });
  const titles = [
    "Upstairs (1990)",
    "Supper (1999)",
    ...wordsOf("space").map((word) => `Up the ${word} (2001)`),
    "Up (2009)",
  ];
  await openFiles(
    page,
    csv(
      "films.csv",
      titles.map((title) => ({ title })),
    ),
  );
  const find = (words) =>
    page
      .getByLabel("Find an item to pick")
      .fill(words)
      .then(() => settled(page));
  for (const words of ["Up (2009)", "up"]) {
    await find(words);
    expect((await texts(page, "#matches .document"))[0]).toBe("Up (2009)");
  }
  await press(page, /^Show all/);
  expect((await texts(page, "#matches li")).length).toBeGreaterThan(10);
  await find("zeppelin");
  await page.getByText("No item has those words.").waitFor();
});

it("credits a pick with its own words alone, and on a phone shows whole reasons near the picks", async () => {
  const { page } = await visit({ view, viewport: PHONE });
  await choose(page, "Method", "tf-idf");
  await paste(page, "rocket orbit comet garlic butter oven guitar piano violin");
  for (const words of ["garlic", "rocket", "guitar", "butter", "comet"]) await pick(page, words);
  const reasons = await texts(page, "#suggestions .reason");
  expect(reasons).toHaveLength(10);
  for (const reason of reasons) {
    const [, title, shared] = /picked “(.*)”\. Both have: (.*)/.exec(reason);
    const { text, tags } = SMALL.documents.find((document) => document.title === title);
    expect([...text.split(" "), ...tags]).toEqual(expect.arrayContaining(shared.split(", ")));
  }
  const isCut = (all) => all.some((each) => each.scrollHeight > each.clientHeight);
  expect(await page.locator(".reason").evaluateAll(isCut)).toBe(false);
  const [input, list] = await Promise.all(
    [".picks input", "#suggestions"].map((each) => page.locator(each).boundingBox()),
  );
  expect(list.y - input.y).toBeLessThan(PHONE.height / 2);
});

it("takes a double click as one, keeps the focus, and lets every pick and dislike be undone", async () => {
  const { page } = await visit({ view });
  await choose(page, "Method", "tf-idf");
  const slowly = { delay: 150 };
  await page.getByLabel("Find an item to pick").fill("garlic");
  await page.locator('#matches [name="pick"]').first().dblclick(slowly);
  await page.locator('#suggestions [name="pick"]').first().dblclick(slowly);
  await settled(page);
  expect(await picked(page)).toHaveLength(2);
  await page.locator('#picked [name="remove"]').first().dblclick(slowly);
  await settled(page);
  const [oldest, ...others] = await picked(page);
  expect([typeof oldest, others]).toEqual(["string", []]);

  await page.locator('#suggestions [name="pick"]').first().focus();
  for (let picks = 0; picks < 21; picks++) {
    await page.keyboard.press("Enter");
    await settled(page);
  }
  expect(await focused(page)).toMatch(/^Pick /);
  await press(page, "Show all 22");
  await press(page, `Remove ${oldest}`);
  await eventually(() => picked(page)).toHaveLength(21);

  const [disliked] = await suggestions(page);
  await press(page, `Less like ${disliked}`);
  await page.getByText("1 dislike").click();
  await press(page.locator("#disliked"), `Remove ${disliked}`);
  await eventually(() => suggestions(page)).toContain(disliked);
});

it("shows a pasted item by its text, lets no later one inherit its pick, and opens what it recommends", async () => {
  const { page } = await visit({ view });
  await paste(page, "garlic butter pastry");
  await press(page.locator("#pasted"), /^Pick/);
  await settled(page);
  await reload(page);
  await paste(page, "garlic butter pastry dough");
  expect(await picked(page)).toEqual(["garlic butter pastry"]);
  expect(await page.innerText("#pasted li")).toMatch(/Number \d+ of 91/);
  const [title] = await suggestions(page);
  await page.locator("#suggestions .document").first().click();
  expect(await page.innerText("dialog h2")).toBe(title);
  await page.waitForSelector("dialog .prose mark");
});

it("ranks what comes next and what is trending, with code that gives the same lists", async () => {
  const { page } = await visit({ view });
  await paste(page, "piano melody");
  for (const words of ["rocket", "garlic"]) await pick(page, words);
  const lists = new Set();
  for (const kind of ["For you", "Next", "Trending"]) {
    if (kind === "Next") await choose(page, "Method", "next-item");
    await press(page, kind);
    await settled(page);
    const rows = JSON.parse(await downloaded(page, "Download JSON"));
    expect(rows.map(({ title }) => title)).toEqual(await suggestions(page));
    const printed = await runCode(await codeOn(page), [SMALL_FILE]);
    expect(printed).toEqual(rows.map(({ number, item }) => `${number} ${item}`));
    lists.add(printed.join());
  }
  expect(lists.size).toBe(3);

  await press(page, "For you");
  await settled(page);
  const unordered = await suggestions(page);
  await press(page, "Next");
  await eventually(() => suggestions(page)).not.toEqual(unordered);
});

it("trains a private model, and publishes a file that the lines beside it serve", async () => {
  const { page } = await visit({ view });
  await choose(page, "Privacy", "3");
  expect(await field(page, "Privacy").inputValue()).toBe("3");
  expect(await codeOn(page)).toContain("privacy: { epsilon: 3 }");
  await pick(page, "garlic");
  await press(page, "Publish the model");
  const bytes = await downloaded(page, "Download site.shelf");
  expect(parseFloat(await page.innerText("#published-size"))).toBeCloseTo(bytes.length / 1000, 0);
  const lines = await page.getByRole("group", { name: "The lines that serve it" }).innerText();
  const site =
    'import fs from "node:fs"; const fetch = async (path) => new Response(fs.readFileSync(`.${path}`));';
  const titles = await runCode(`${site}\n${lines}`, [{ name: "site.shelf", buffer: bytes }]);
  expect(titles.map((title) => SMALL.documents.some((each) => each.title === title))).toEqual([
    true,
    true,
    true,
  ]);
  await choose(page, "At most", "300000");
  expect(await codeOn(page)).toContain("publish({ maxBytes: 300000");
  expect(await runCode(await codeOn(page), [SMALL_FILE])).toHaveLength(10);

  await choose(page, "Method", "ease");
  expect(await button(page, "Download site.shelf").count()).toBe(0);
});
