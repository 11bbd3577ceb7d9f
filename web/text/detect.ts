// Finds a collection's languages before any of their files is loaded: by script, and within the
// Latin script by each language's commonest function words.
import * as english from "./english.js";
import { Prose } from "./markup.js";
import { LEADS, type Scanner, formOf, scanWords } from "./scanner.js";
import { finishAtOnce } from "./steps.js";

/** The larger language comes first where two are alike, and wins a tie. */
const MARKERS = {
  es: "de la que el en y los del se las por un para con una su al lo como más pero sus es está muy también hay sin sobre este esta cuando son fue mi no a le",
  pt: "de que e o do da em um para com não uma os no se na por mais as dos como mas ao ele das seu sua ou é são foi você muito também está a eu meu pelo pela",
  fr: "de la le et les des en un du une que est pour qui dans par plus pas au sur ne se ce il sont avec je vous nous mais cette aux à l' d' c' j' n' qu' son sa mon a on",
  de: "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an werden aus er hat dass sie nach wird bei ich wir einen oder zum zur sind was",
  it: "di e il la che in un per è non una del le si con i da al della dei gli sono più anche ma come nel alla questo ha delle nella lo mi ho a l' dell' se",
  nl: "de van het een en in is dat op te zijn voor met die niet aan er om ook als bij maar ik je we naar wordt heeft deze dit uit of door over",
  sv: "och i att det som en på är av för med till den har de inte om ett jag men från vi kan så han hon ska när du",
  da: "og i at det som en på er af for med til den har de ikke om et jeg men fra vi kan så han hun skal når du efter blev mig sig hvad noget nogle meget ud op været",
  no: "og i at det som en på er av for med til den har de ikke om et jeg men fra vi kan så han hun skal når du å etter ble meg seg hva noe noen mye ut opp vært",
  ca: "de la que el i els les del es per un amb una al com més però és són també aquest aquesta molt dels en l' d' ha no a",
  ro: "de și şi în la cu să nu care pe un este din pentru mai se sunt că ce sau au fost o a",
  pl: "i w z się na nie do że jest to o jak ale po od za dla przez czy są tak oraz być może a",
  cs: "a v se na je že s z do to pro ale jako jsem jsou nebo který které není byl také při ve by o k",
  sk: "a v sa na je že s z do to pre ale ako som sú alebo ktorý ktoré nie bol aj pri vo by o k",
  hr: "i je u se na da za su od s a ne koji koja kao ili će što iz sam nije biti ali",
  sl: "in je v se na da za so od s z ne ki kot ali bo kaj iz sem ni tudi pa lahko",
  hu: "a az és hogy nem is egy van meg de csak már vagy volt ez még mint kell ha azt",
  fi: "ja on ei että se oli ovat mutta kun tai myös kuin hän ole joka sen tämä jos niin voi vain tämän nyt sitä siitä kanssa mukaan olla ollut mitä koska sekä vuonna jotka",
  lt: "ir yra kad į su iš tai bet kaip buvo ar nuo apie taip jis savo tik arba dėl",
  tr: "ve bir bu da de için ile çok daha olarak gibi en ama ne değil sonra kadar veya olan her",
  id: "yang dan di untuk dengan ini itu dari tidak ke pada dalam akan adalah saya juga ada atau bisa",
  vi: "và của là có không được trong cho các một những với này người để đã khi tôi rất",
  ga: "agus an na ar is le go tá sé sí bhí ag ní níl atá seo sin ach leis",
};

/** For each script, its languages with what gives them away. The last that fits is taken, and else the first. */
const SCRIPTS: Record<string, Record<string, RegExp | undefined>> = {
  "Han Hira Kana": { zh: /[的了是在和们們这這]/, ja: /[\u3041-\u30fa]/ },
  Hang: { ko: undefined },
  Cyrl: { ru: /[ыэё]/, uk: /[їєґ]|[\u0430-\u044f]і/, bg: /ъ[бвгдзклмнпрст]| (?:за да|това|ще) / },
  Arab: { ar: /[ةى]/, fa: /[پچژگک]/ },
  Deva: { hi: /है|और|में/, ne: /हरू|गर्न|लाई/ },
  Grek: { el: undefined },
  Hebr: { he: undefined },
  Thai: { th: undefined },
  Armn: { hy: undefined },
  Beng: { bn: undefined },
  Taml: { ta: undefined },
};
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7ff]/g;

const SAMPLED_DOCUMENTS = 1000;
const SAMPLED_LENGTH = 400;
/** A language needs this share of the sample. Some documents of a minority of 5% are too short to tell. */
const LEAST_SHARE = 0.02;

const CODES = ["en", ...Object.keys(MARKERS)];
let languagesOfWord: Map<string, number[]> | undefined;
let scripts: { letters: RegExp; signs: [string, RegExp | undefined][] }[] | undefined;

/** What the start of one document shows. */
export interface Evidence {
  /** In a script other than Latin: the script's languages, and the one that it is sure to be. */
  script?: { codes: string[]; sure?: string };
  words: number;
  /** By language, in the order of `CODES`: how many of the words are its function words. */
  hits: Int32Array;
  /** Its function words that could be neither English nor a variable. */
  telling: Set<string>;
}

/** The languages of a collection, the commonest first. Empty where the texts show none. */
export function detectLanguages(scanner: Scanner, texts: readonly string[]): string[] {
  const filled = texts.filter((text) => text !== "");
  // Steps of the golden ratio cannot fall in with a collection that takes its sources in turn.
  const pick = (_: unknown, i: number) =>
    filled[Math.floor(((i * 0.6180339887) % 1) * filled.length)];
  const isSmall = filled.length <= SAMPLED_DOCUMENTS;
  return languagesShown(
    evidenceOf(scanner, isSmall ? filled : Array.from({ length: SAMPLED_DOCUMENTS }, pick)),
  );
}

export function evidenceOf(scanner: Scanner, texts: readonly string[]): Evidence[] {
  const known = (languagesOfWord ??= indexMarkers());
  const starts = texts.map((text) => ({ text: startOf(text) }));
  const { forms, offsets, entries, spans } = finishAtOnce((meter) =>
    scanWords(scanner, starts, { pairs: true, spans: true }, meter),
  );
  const markers = forms.spellings.map((word) =>
    known.has(word) ? word : word.slice(0, word.indexOf("'") + 1),
  );
  const languagesOfForm = markers.map((marker) => known.get(marker));

  return starts.map(({ text }, document) => {
    const hits = new Int32Array(CODES.length);
    const telling = new Set<string>();
    const hasCase = /[a-z]/.test(text);
    for (let at = offsets[document]; at < offsets[document + 1]; at++) {
      const form = formOf(entries[at]);
      const languages = languagesOfForm[form];
      if (!languages) continue;
      // "Los Angeles" and "MIT" are names.
      const start = spans[2 * at] + (entries[at] & LEADS ? 1 : 0);
      const isName = hasCase && text.charCodeAt(start) >= 0x41 && text.charCodeAt(start) <= 0x5a;
      // In prose another word follows, which in code is seldom so.
      const next = text.slice(spans[2 * at + 1], spans[2 * at + 1] + 2);
      if (languages[0] !== 0 && (isName || !/^,?\s(?![=<>+*/&|?:-])/.test(next))) continue;
      for (const language of languages) hits[language]++;
      if (languages[0] !== 0 && !/^[a-z]$/.test(markers[form])) telling.add(markers[form]);
    }
    const words = offsets[document + 1] - offsets[document];
    return { script: scriptOf(text), words, hits, telling };
  });
}

/** A language must stand out from those that are `known` already. */
export function languagesShown(
  sample: readonly Evidence[],
  known: readonly string[] = [],
): string[] {
  const documents = sample.filter(({ words }) => words > 0);
  const least = Math.max(LEAST_SHARE * documents.length, 1);
  const found = new Map<string, number>();

  const written = documents.flatMap(({ script }) => script ?? []);
  for (const first of new Set(written.map(({ codes }) => codes[0]))) {
    const own = written.filter(({ codes }) => codes[0] === first);
    if (own.length < least) continue;
    const votes = own[0].codes.map((code) => own.filter(({ sure }) => sure === code).length);
    const best = votes.indexOf(Math.max(...votes));
    own[0].codes.forEach((code, i) => {
      if (votes[i] >= least || (i === best && !own[0].codes.some((each) => known.includes(each))))
        found.set(code, votes[i] || own.length);
    });
  }

  // Languages share function words, so each must explain documents that those before it do not.
  const latin = documents.filter(({ script }) => !script);
  const foreign = latin.filter(({ telling }) => telling.size >= 2);
  const accepted = [...CODES.keys()].filter((index) => index === 0 || known.includes(CODES[index]));
  const lead = ({ hits }: Evidence, language: number) =>
    hits[language] - Math.max(...accepted.map((other) => hits[other]));
  const tellingOf = ({ telling }: Evidence, language: number) =>
    [...telling].filter((word) => languagesOfWord?.get(word)?.includes(language));
  while (foreign.length >= least) {
    let best = { language: 0, documents: 0, lead: 0 };
    for (let language = 1; language < CODES.length; language++) {
      const own = foreign.filter(
        (each) =>
          lead(each, language) >= 2 &&
          each.hits[language] >= Math.max(each.words / 10, ...each.hits) &&
          tellingOf(each, language).length >= 2,
      );
      const variety = new Set(own.flatMap((each) => tellingOf(each, language))).size;
      // One name, such as "de la Cruz", may be in many documents.
      if (own.length < least || variety < (own.length < 4 ? 3 : 4)) continue;
      const total = own.reduce((sum, each) => sum + lead(each, language), 0);
      if (total > best.lead) best = { language, documents: own.length, lead: total };
    }
    if (best.language === 0) break;
    accepted.push(best.language);
    found.set(CODES[best.language], best.documents);
  }

  // English titles and notes often have no function word at all.
  const hitsOfOthers = ({ hits }: Evidence) =>
    Math.max(0, ...accepted.slice(1).map((i) => hits[i]));
  const sure = latin.filter((each) => each.hits[0] >= hitsOfOthers(each) + 2).length;
  const unexplained = latin.filter((each) => hitsOfOthers(each) === 0).length;
  if (sure >= least || (found.size > 0 && unexplained >= Math.max(documents.length / 3, 1))) {
    found.set("en", Math.max(sure, unexplained));
  }
  return [...found].sort((a, b) => b[1] - a[1]).map(([code]) => code);
}

function startOf(text: string): string {
  const start = text.slice(0, SAMPLED_LENGTH);
  if (!/[<&@/]/.test(start)) return start;
  const { text: prose } = new Prose(text.slice(0, 100 * SAMPLED_LENGTH));
  return prose
    .slice(0, 10 * SAMPLED_LENGTH)
    .replace(/\s\s+/g, "\n")
    .slice(0, SAMPLED_LENGTH);
}

function scriptOf(text: string): Evidence["script"] {
  const others = text.match(OTHER_SCRIPT);
  // Two Greek letters are a formula. One Han character says as much as three Latin ones.
  if (!others || others.length < 3 || 3 * others.length < text.replace(/[^a-z]/gi, "").length) {
    return undefined;
  }
  scripts ??= Object.entries(SCRIPTS).map(([name, signs]) => ({
    letters: new RegExp(`[${name.replace(/(\w+) ?/g, "\\p{scx=$1}")}]`, "u"),
    signs: Object.entries(signs),
  }));
  const signs = scripts.find(({ letters }) => letters.test(others[others.length >> 1]))?.signs;
  const sure = signs?.findLast(([, sign]) => sign?.test(text) ?? true)?.[0];
  return signs && { codes: signs.map(([code]) => code), sure };
}

function indexMarkers(): Map<string, number[]> {
  const lists = [[...english.stopWords, "a"], ...Object.values(MARKERS).map((l) => l.split(" "))];
  const index = new Map<string, number[]>();
  lists.forEach((words, language) => {
    for (const word of new Set(words)) index.set(word, [...(index.get(word) ?? []), language]);
  });
  return index;
}
