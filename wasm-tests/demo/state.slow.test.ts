import { expect, it } from "vitest";
import {
  PHONE,
  button,
  choose,
  chooseFiles,
  confirmFiles,
  downloaded,
  eventually,
  field,
  groupNames,
  hold,
  openFiles,
  pick,
  press,
  release,
  reload,
  search,
  settled,
  show,
  texts,
  visit,
} from "./drive.js";
import { OTHER, SMALL, SPANISH_ROWS, csv, fileOf, jsonLines, wordsOf } from "./libraries.js";

it("has a way on after a failed fetch, a cancelled one, and a cancelled first run", async () => {
  let fetches = 0;
  const { page } = await visit({
    isHeld: true,
    intercept(request, response) {
      if (!request.url.endsWith("speeches.json") || ++fetches > 2) return false;
      if (fetches === 1) response.writeHead(503).end();
      return true;
    },
  });
  expect(await page.getByRole("alert").innerText()).toContain("could not be fetched");
  expect(await page.innerText(".about")).toBe("No library is open");
  await press(page, "Try again");
  await eventually(() => fetches).toBe(2);
  await press(page, "Cancel");
  expect(await page.innerText(".about")).toBe("No library is open");
  await press(page, "Try again");
  await page.getByText("Finding topics…").waitFor();
  await press(page, "Cancel");
  await page.getByText("Finding topics was cancelled").waitFor();
  expect(await page.innerText("#library-size")).toContain("90 documents");
  await release(page);
  await press(page, "Try again");
  await eventually(() => groupNames(page)).toHaveLength(2);
});

it("keeps every change that is made during a run, and the open document through its end", async () => {
  const { page } = await visit();
  await page.locator(".group").first().click();
  await hold(page);
  const banned = (await texts(page, '[aria-label^="Ban "]'))
    .slice(0, 2)
    .map((chip) => chip.split(" ")[0]);
  for (const word of banned) await press(page, `Ban ${word}`);
  await field(page, "Number").selectOption("16");
  await page.getByLabel("Use tags").click();
  expect(await field(page, "Number").inputValue()).toBe("16");
  expect(await page.getByLabel("Use tags").isChecked()).toBe(false);
  await page.locator(".opened .document").first().click();
  const title = await page.innerText("dialog h2");
  await release(page);
  await settled(page);
  expect(await groupNames(page)).toHaveLength(16);
  expect(await page.innerText("dialog h2")).toBe(title);
  const shown = (await texts(page, ".group"))
    .join(" ")
    .toLowerCase()
    .split(/[\s,]+/);
  expect(shown.filter((word) => banned.includes(word))).toEqual([]);
});

it("names the model on show after Cancel, and can take the run up again", async () => {
  const { page } = await visit({ view: "for-you" });
  await choose(page, "Method", "tf-idf");
  await hold(page);
  await field(page, "Method").selectOption("ease");
  expect(await field(page, "Method").inputValue()).toBe("ease");
  await press(page, "Cancel");
  await release(page);
  expect(await field(page, "Method").inputValue()).toBe("tf-idf");
  expect(await page.innerText("#trained-method")).toBe("tf-idf");
  await press(page, "Try again");
  await eventually(() => page.innerText("#trained-method")).toBe("ease");
  expect(await field(page, "Method").inputValue()).toBe("ease");
});

it("keeps a typed name with its subject through retraining", async () => {
  const { page } = await visit();
  await choose(page, "Number", "4");
  const word = new RegExp(wordsOf("cooking").join("|"));
  await page.locator(".group", { hasText: word }).first().click();
  await field(page, "Name").fill("Food");
  for (const change of [
    () => press(page, /^Ban /),
    () => page.getByLabel("Use tags").click(),
    () => choose(page, "Number", "6"),
  ]) {
    await change();
    await settled(page);
    expect(await page.locator(".group", { hasText: "Food" }).innerText()).toMatch(word);
  }
});

it("keeps the search and the diversity across views, and says “none” only when the search is over", async () => {
  const { page } = await visit();
  await hold(page);
  await page.getByLabel("Search the documents").fill("garlic");
  expect(await page.innerText("#search-status")).toBe("Searching…");
  await release(page);
  await show(page, "For you");
  await field(page, "Diversity").fill("0.9");
  await show(page, "Explore");
  expect(await page.getByLabel("Search the documents").inputValue()).toBe("garlic");
  expect(await page.innerText("#search-status")).toMatch(/^\d+ results/);
  await search(page, "zeppelin");
  expect(await page.innerText("#search-status")).toBe("No document has those words.");
  await show(page, "For you");
  expect(await field(page, "Diversity").inputValue()).toBe("0.9");
});

it("shows an error on the screen, and ends errors, opened models and comparisons with their library", async () => {
  const { page } = await visit({ viewport: PHONE });
  const opener = page.getByLabel("Open a saved model");
  await opener.setInputFiles(fileOf("saved", await downloaded(page, "Download the model")));
  await page.getByRole("group", { name: "The topics of saved" }).waitFor();
  await opener.setInputFiles(fileOf("junk", "no model"));
  await page.evaluate("scrollTo(0, 0)");
  const { y, height } = await page.getByRole("alert").boundingBox();
  expect(y >= 0 && y + height <= PHONE.height).toBe(true);

  await show(page, "Compare");
  await chooseFiles(page, jsonLines("other.jsonl", OTHER));
  await page.getByRole("dialog").getByText("90 documents").waitFor();
  await hold(page);
  await page.locator('button:text-is("Compare recommenders")').dispatchEvent("click");
  await page.getByText("Comparing recommenders…").waitFor();
  await confirmFiles(page);
  expect(await texts(page, ".status")).toEqual([]);
  await release(page);
  await show(page, "Explore");
  expect(await page.getByText("The topics of saved").count()).toBe(0);
});

it("keeps files, columns, names and picks through a reload, lists libraries, and erases everything", async () => {
  const { page } = await visit();
  await chooseFiles(page, csv("noticias.csv", SPANISH_ROWS));
  await field(page, "Text").selectOption("Cuerpo");
  await field(page, "Title").selectOption("Cabecera");
  await confirmFiles(page);
  await page.locator(".group").first().click();
  await field(page, "Name").fill("Mío");
  await show(page, "For you");
  await pick(page, "Noticia 7");
  await reload(page);
  expect(await texts(page, "#picked .document")).toEqual(["Noticia 7"]);
  await show(page, "Explore");
  expect(await groupNames(page)).toContain("Mío");

  await press(page, "Libraries");
  await press(page, "Open State of the Union");
  await page.getByText("90 documents").waitFor();
  await press(page, "Libraries");
  await press(page, "Open noticias.csv");
  await eventually(() => groupNames(page)).toContain("Mío");
  await press(page, "Libraries");
  await press(page, "Columns");
  expect(await field(page, "Text").inputValue()).toBe("Cuerpo");
  await press(page, "Close");

  await press(page, "Libraries");
  await press(page, "Erase everything");
  await page.getByText("90 documents").waitFor();
  await reload(page);
  const databases = await page.evaluate("indexedDB.databases()");
  expect(databases.map(({ name }) => name)).toEqual(["shelfwise-demo"]);
  await press(page, "Libraries");
  expect(await texts(page, "dialog li")).toHaveLength(1);
});

it("keys picks by a library's content, and not by its name", async () => {
  const { page } = await visit({ view: "for-you" });
  await openFiles(page, jsonLines("data.jsonl", OTHER));
  await pick(page, "tulip");
  await openFiles(page, jsonLines("data.jsonl", SMALL.documents));
  expect(await texts(page, "#picked li")).toEqual([]);
  await openFiles(page, jsonLines("renamed.jsonl", OTHER));
  expect(await texts(page, "#picked li")).toHaveLength(1);
});

it("finds the picks that release 1 stored, once", async () => {
  const store = () =>
    new Promise((resolve) => {
      const request = indexedDB.open(
        "shelfwise-profile:demo State of the Union addresses since 1901",
        1,
      );
      request.onupgradeneeded = () => {
        const entries = request.result.createObjectStore("entries");
        entries.put({ item: "d8", time: 1, weight: 1 }, "d8");
        entries.put({ item: "d3", time: 2, weight: 1 }, "d3");
        entries.put({ item: "d5", time: 3, disliked: true }, "d5");
      };
      request.onsuccess = () => resolve(request.result.close());
    });
  const { page } = await visit({ view: "for-you", before: (blank) => blank.evaluate(store) });
  const [third, eighth] = [3, 8].map((index) => SMALL.documents[index].title);
  expect(await texts(page, "#picked .document")).toEqual([third, eighth]);
  await page.getByText("1 dislike").waitFor();
  await press(page, `Remove ${third}`);
  await settled(page);
  await reload(page);
  expect(await texts(page, "#picked .document")).toEqual([eighth]);
});

it("closes a document on Back, also after Similar, and leaves no step behind on Close", async () => {
  const { page } = await visit();
  await show(page, "Clusters");
  await page.locator(".group").first().click();
  await page.locator(".opened .document").first().click();
  await page.locator("dialog .document").first().click();
  await page.goBack();
  await page.waitForSelector("dialog", { state: "detached" });
  expect(page.url()).toMatch(/#clusters$/);
  await page.locator(".opened .document").first().click();
  await button(page, "Close").click();
  await page.waitForSelector("dialog", { state: "detached" });
  await page.goBack();
  await page.waitForSelector('nav [aria-current]:text-is("Explore")');
});
