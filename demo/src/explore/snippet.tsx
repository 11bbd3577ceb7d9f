const BEFORE = 50;
const LENGTH = 170;
/** Forms of a word differ in about this many last letters. */
const ENDING = 3;
const LEAST_STEM = 4;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const folded = (word: string) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text: string) => [...segmenter.segment(text)].filter((part) => part.isWordLike);

/** Where the query's words are, or failing that other forms of them. */
function placesOf(text: string, query: string) {
  const asked = wordsOf(query).map(({ segment }) => folded(segment));
  const stems = asked.map((word) => word.slice(0, Math.max(word.length - ENDING, LEAST_STEM)));
  const words = wordsOf(text);
  const exact = words.filter(({ segment }) => asked.includes(folded(segment)));
  const isForm = (word: string) => stems.some((stem) => word.startsWith(stem));
  const hits = exact.length > 0 ? exact : words.filter(({ segment }) => isForm(folded(segment)));
  const start = words.find(({ index }) => index >= (hits[0]?.index ?? 0) - BEFORE)?.index ?? 0;
  const end = words.find(({ index }) => index > start + LENGTH)?.index ?? text.length;
  return { start, end, hits: hits.filter(({ index }) => index < end) };
}

/** The stretch of a result in which the query first occurs. It only marks what the search has found. */
export function Snippet({ text, query }: { text: string; query: string }) {
  const { start, end, hits } = placesOf(text, query);
  const ends = hits.map(({ index, segment }) => index + segment.length);
  return (
    <p class="quiet snippet">
      {start > 0 && "… "}
      {hits.map(({ index, segment }, at) => [
        text.slice(ends[at - 1] ?? start, index),
        <mark key={index}>{segment}</mark>,
      ])}
      {text.slice(ends.at(-1) ?? start, end).trimEnd()}
      {end < text.length && "…"}
    </p>
  );
}
