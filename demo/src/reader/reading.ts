import { computed } from "@preact/signals";
import type { Topics } from "../explore/topics.js";
import { textOf } from "../state/library.js";
import { openId } from "../state/route.js";
import type { Scope } from "../state/scope.js";
import type { Catalogue } from "../state/session.js";

/** Words past this are shown without their topics. */
const LONGEST_MARKED = 5000;

/** The open document, its words' topics and its neighbours. */
export function readingOf(scope: Scope, catalogue: Catalogue, topics: Topics) {
  const { indexOf, hasText } = scope.library;
  const open = computed(() =>
    openId.value === undefined ? undefined : catalogue.find(openId.value),
  );
  const marks = scope.result({
    label: "Marking the words",
    isBrief: true,
    input: () =>
      open.value && topics.result.value && { document: open.value, shown: topics.result.value },
    async work({ document, shown }, { signal }) {
      const start = { text: textOf(document).slice(0, LONGEST_MARKED), tags: document.tags };
      const mixture =
        shown.mixtures[indexOf.get(String(document.id)) ?? -1] ??
        (await shown.model.infer([start], { signal }))[0];
      return { document, shown, mixture, words: await shown.model.annotate(start, { signal }) };
    },
  });
  const similar = scope.result({
    label: "Finding similar documents",
    isBrief: true,
    input: () => (hasText ? open.value : undefined),
    async work(document, { signal }) {
      const subject = indexOf.has(String(document.id)) ? document.id : { text: document.text };
      const found = await (await catalogue.index()).similar(subject, { count: 3, signal });
      const related = found.filter(({ score, fallback }) => score > 0 && !fallback);
      return { document, ids: related.map(({ item }) => item) };
    },
  });
  marks.start();
  similar.start();
  return { open, marks, similar };
}
