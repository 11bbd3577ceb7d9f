// Simulated notes, and what real collections wrap around them.
export const SUBJECTS = {
  baking: "dough flour oven yeast crust loaf butter sugar knead rye pastry custard",
  cycling: "bike tyre chain pedal saddle brake gear helmet spoke wheel pannier sprint",
  garden: "soil compost seed mulch tomato hedge spade weed pruning shrub lawn seedling",
  space: "comet orbit telescope planet galaxy nebula eclipse rocket crater meteor lunar quasar",
  money: "budget pension invoice tax loan mortgage dividend payroll refund ledger debt salary",
};
export const GENERAL =
  "week plan friend morning idea change problem family story place detail list".split(" ");
const LINKS = ["the", "with a", "for my", "and then the", "about our", "of this", "after some"];

export function randomOf(seed) {
  return (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
}

/** `each` notes on each of the first `subjects`, taking the subjects in turn. */
export function notes(each, subjects = 4, seed = 1) {
  const below = randomOf(seed);
  const pick = (list) => list[below(list.length)];
  return Array.from({ length: each * subjects }, (_, id) => {
    const [label, words] = Object.entries(SUBJECTS)[id % subjects];
    const phrase = () => `${pick(LINKS)} ${pick(below(4) === 0 ? GENERAL : words.split(" "))}`;
    return { id, label, text: `${Array.from({ length: 8 + below(12) }, phrase).join(" ")}.` };
  });
}

export const FOOTERS = [
  "Kind regards, Harbour Legal. This message is confidential and meant for its addressee alone. If it reached you in error, tell the sender and destroy all copies.",
  "We use cookies to measure traffic and to personalise advertising. Choose accept to continue browsing, or open the settings to review our partners and privacy policy.",
  "Copyright Evening Courier Media Group. Subscribe today for unlimited digital access, breaking alerts and exclusive weekly newsletters from our award winning journalists.",
];

export const PROSE = {
  es: "El ayuntamiento anunció que las obras del puente terminarán en mayo, pero los vecinos creen que habrá más retrasos por la lluvia.",
  pt: "A prefeitura disse que as obras da ponte não vão acabar em maio, mas os moradores ainda esperam uma solução para o trânsito.",
  fr: "La mairie a annoncé que les travaux du pont seront finis en mai, mais les habitants ne sont pas sûrs de pouvoir y croire.",
  de: "Die Stadt hat erklärt, dass die Arbeiten an der Brücke im Mai enden, aber die Anwohner glauben nicht mehr an den Termin und klagen.",
  it: "Il comune ha detto che i lavori del ponte finiranno a maggio, ma gli abitanti non ci credono più e chiedono una risposta.",
  nl: "De gemeente zegt dat het werk aan de brug in mei klaar is, maar de bewoners geloven er niet meer in en vragen om een plan.",
  sv: "Kommunen säger att arbetet med bron är klart i maj, men de som bor där tror inte på det och vill ha ett svar från staden.",
  ru: "В мэрии сказали, что ремонт моста будет закончен в мае, но жители в это не верят.",
  ja: "市役所は橋の工事が五月に終わると発表しましたが、住民は信じていません。",
  zh: "市政府说大桥的工程会在五月完成，但是居民们并不相信。",
  ko: "시청은 다리 공사가 오월에 끝난다고 밝혔지만 주민들은 믿지 않는다.",
};
