// Untidy text through the public calls, with no options for it.
import { clusterDocuments, loadModel, trainRecommender, trainTopics } from "shelfwise";
import { nmi } from "shelfwise/evaluate";
import { expect, test } from "vitest";
import { FOOTERS, GENERAL, SUBJECTS, notes, randomOf } from "./support/untidy.js";

const agreement = (documents, assignments) =>
  nmi(
    documents.map(({ label }) => label),
    assignments.slice(0, documents.length),
  );

async function topWords(documents, topics, count = 5) {
  using model = await trainTopics(documents, { topics });
  const words = (await model.topics({ count })).map((topic) => topic.words.map(({ term }) => term));
  return { words, report: model.report.text };
}

/** Each item's nearest neighbour has its label. */
async function expectPartners(groups) {
  const items = Object.entries(groups).flatMap(([label, texts]) =>
    texts.map((text, i) => ({ id: `${label}|${i}`, text })),
  );
  using model = await trainRecommender({ items });
  for (const { id } of items) {
    const [{ item }] = await model.similar(id, { count: 1 });
    expect(`${id} -> ${String(item).split("|")[0]}`).toBe(`${id} -> ${id.split("|")[0]}`);
  }
}

const signed = notes(40).map((note, i) => ({
  ...note,
  text: `${note.text}\n--\n${FOOTERS[i % 3]}`,
}));

test("mail is clustered by its subject, not by its footer", async () => {
  const { assignments, report } = await clusterDocuments(signed);
  expect(agreement(signed, assignments)).toBeGreaterThan(0.9);
  expect(report.text.boilerplate).toBe(signed.length);
});

test("no topic holds a part of a tag, an entity or an address", async () => {
  const pages = notes(30).map(({ text }, i) =>
    i % 3 === 0
      ? `${text} https://www.example.com/p/${i}.html?utm_source=feed`
      : `<div class="entry"><p><span>${text.replaceAll(" the ", "</span>&nbsp;<span>the ")}</span></p></div>`,
  );
  const { words, report } = await topWords(pages, 4, 1000);
  expect(words.flat().join(" ")).not.toMatch(/\b(?:div|entry|span|nbsp|example|com|html|utm)\b/);
  expect(report.markup).toBe(pages.length);
});

test("three languages give topics without function words", async () => {
  const below = randomOf(2);
  const pick = (list) => list.split(" ")[below(list.split(" ").length)];
  const written = (links, nouns) =>
    Array.from({ length: 30 }, () =>
      Array.from({ length: 14 }, () => `${pick(links)} ${pick(nouns)}`).join(" "),
    );
  const [german, swedish] = ["und der die das mit ist auch", "och att som för med inte ett"];
  const documents = [
    ...notes(30, 2).map(({ text }) => text),
    ...written(german, "Teig Ofen Zucker Mehl Hefe Kruste"),
    ...written(swedish, "cykel kedja däck broms sadel styre"),
  ];
  const { words, report } = await topWords(documents, 4, 10);
  expect(report.languages.toSorted()).toEqual(["de", "en", "sv"]);
  expect(words.flat().filter((word) => `${german} ${swedish}`.split(" ").includes(word))).toEqual(
    [],
  );
});

test("a post's neighbour is on its own programming language", async () => {
  const titles = ["First steps with ?", "Parsing dates in ?", "? for teachers", "Why we left ?"];
  const names = ["C++", "C#", "C", "R", "F#", "Go", ".NET", "Node.js"];
  const items = names.flatMap((name) =>
    titles.map((title, i) => ({ id: `${name}|${i}`, text: title.replace("?", name) })),
  );
  using model = await trainRecommender({ items });
  for (const name of names) {
    const found = await model.similar({ text: `Notes on ${name}` }, { count: titles.length });
    expect(found.map(({ item }) => String(item).split("|")[0])).toEqual(titles.map(() => name));
  }
});

test("posts are grouped by their emoji", async () => {
  const below = randomOf(3);
  const groups = [[..."🍕🍔🌮🍟"], [..."⚽🏆🥅🏀"], [..."🐶🐱🐾🦴"]];
  const posts = Array.from({ length: 90 }, (_, i) => {
    const own = groups[i % 3];
    return {
      label: i % 3,
      text: `${["", "so nice", "again"][below(3)]} ${own[below(4)]}${own[below(4)]}`,
    };
  });
  const { assignments } = await clusterDocuments(posts, { clusters: 3 });
  expect(agreement(posts, assignments)).toBeGreaterThan(0.9);
});

test("Korean words match whatever their particle", () =>
  expectPartners({
    library: ["도서관에서 소설을 빌렸다", "도서관은 소설의 천국이다"],
    hospital: ["병원에 의사가 많다", "의사는 병원으로 갔다"],
    sea: ["바다를 여행에서 보았다", "여행은 바다와 어울린다"],
  }));

test("accents match their bare letters", () =>
  expectPartners({
    a: ["café", "cafe"],
    b: ["información", "informacion"],
    c: ["École", "ecole"],
  }));

test("stock answers do not take the clusters that real subjects need", async () => {
  const real = notes(30, 5);
  const stock = ["No comment", "All good, thanks", "Not applicable"];
  const documents = [
    ...real,
    ...Array.from({ length: 150 }, (_, i) => ({ id: `s${i}`, text: stock[i % 3] })),
  ];
  const { assignments, clusters, report } = await clusterDocuments(documents);
  expect(agreement(real, assignments)).toBeGreaterThan(0.9);
  const copies = [...assignments.slice(real.length)];
  expect(copies).toEqual(copies.map((_, i) => copies[i % 3]));
  expect(clusters.reduce((sum, each) => sum + each.documents.length, 0)).toBe(documents.length);
  expect(report.text.copies).toBe(147);
});

test("one book does not take topics from many notes", async () => {
  const book = notes(1500, 5, 7).filter(({ label }) => label === "money");
  // A word must be in two documents to be kept.
  const stray = (i) => (i < 12 ? SUBJECTS.money.split(" ")[i] : "");
  const documents = [
    ...notes(40).map(({ text }, i) => `${text} ${stray(i)}`),
    book.map(({ text }) => text).join(" "),
  ];
  const { words, report } = await topWords(documents, 5, 24);
  const subjectOf = (top) =>
    Object.keys(SUBJECTS).find(
      (name) => top.length > 0 && top.every((word) => SUBJECTS[name].split(" ").includes(word)),
    );
  const specific = words.map((top) => top.filter((word) => !GENERAL.includes(word)).slice(0, 10));
  expect(specific.map(subjectOf).sort()).toEqual(Object.keys(SUBJECTS).sort());
  expect(report.longDocuments).toBe(1);
});

test("a title is read where there is nothing else", async () => {
  const documents = [{ title: "Rye bread" }, { title: "Unread", text: "Comets" }];
  using model = await trainTopics(documents, { topics: 1 });
  expect(model.report).toMatchObject({ words: 3, emptyDocuments: 0, text: { titles: 1 } });
  using without = await trainTopics(documents, { topics: 1, text: { readTitles: false } });
  expect(without.report).toMatchObject({ words: 1, emptyDocuments: 1 });
});

test("threads change nothing, and a loaded model annotates the caller's own string", async () => {
  const many = notes(600).map(
    ({ text }, i) => `<p>${text.replace(" the ", " C++ café 🍕 ")}</p>${FOOTERS[i % 3]}`,
  );
  const options = { topics: 4, iterations: 10 };
  using one = await trainTopics(many, { ...options, threads: 1 });
  using four = await trainTopics(many, { ...options, threads: 4 });
  expect(Buffer.compare(await four.save(), await one.save())).toBe(0);

  using loaded = await loadModel(await one.save());
  const text = '<a href="/dough">Rye</a> &amp; caf&eacute;';
  const spans = await loaded.annotate(text);
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(["Rye", "caf&eacute;"]);
});
