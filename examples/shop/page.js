import { openProfile } from "shelfwise/profile";
import { loadRanker } from "shelfwise/rank";

// "no-cache" asks the server whether the night has brought a new file. The profile outlives it.
const ranker = await loadRanker(await fetch("shop.shelf", { cache: "no-cache" }));
const profile = await openProfile("shop");
const products = new Map(ranker.trending({ count: Infinity }).map((p) => [p.item, p.fields]));
const select = document.querySelector("select");
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function show(selector, list, noteOn = () => "") {
  const cards = list.map(({ item, fields }) => {
    const card = document.createElement("button");
    card.append(
      element("b", fields.title),
      element("span", `${fields.category}, €${fields.price}`),
    );
    card.append(element("small", noteOn(item)));
    card.onclick = () => profile.add(item);
    return card;
  });
  document.querySelector(selector).hidden = cards.length === 0;
  document.querySelector(`${selector} div`).replaceChildren(...cards);
}

async function render() {
  const query = { ...(await profile.read()), ordered: true };
  const options = { count: 4, where: { category: select.value || undefined } };
  const picks = ranker
    .recommend(query, options)
    .filter(({ fallback, score }) => !fallback && score > 0);
  show("#for-you", picks, (item) => {
    const [reason] = ranker.explain(query, item).items;
    return `Because you viewed ${products.get(reason.item).title}`;
  });
  show("#trending", ranker.trending(options));
}

const categories = new Set(Array.from(products.values(), ({ category }) => category));
select.append(...[...categories].sort().map((name) => new Option(name)));
select.onchange = render;
profile.subscribe(render);
await render();
