// The reader's history stays in their browser, and the ranking happens there.
import { openProfile } from "shelfwise/profile";
import { loadRanker } from "shelfwise/rank";

function show(selector, list) {
  const nav = document.querySelector(selector);
  nav.hidden = list.length === 0;
  for (const { fields } of list) {
    const link = Object.assign(document.createElement("a"), { href: fields.url });
    link.textContent = fields.title;
    nav.querySelector("ul").appendChild(document.createElement("li")).append(link);
  }
}

const { id } = document.querySelector("article").dataset;
const ranker = await loadRanker(await fetch("posts.shelf"));
const related = ranker.similar(id, { count: 3 }).filter(({ fallback }) => !fallback);
show("#related", related);

const profile = await openProfile("blog");
await profile.add(id);
const exclude = related.map(({ item }) => item);
show("#next", ranker.recommend(await profile.read(), { count: 3, exclude, diversity: 0.3 }));
