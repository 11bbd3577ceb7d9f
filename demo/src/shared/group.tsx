// A topic or a cluster, as a row that opens.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { WeightedTerm } from "shelfwise";
import { tint } from "./colours.js";
import { termsIn } from "./format.js";

export interface Terms {
  words: WeightedTerm[];
  tags: WeightedTerm[];
}

export function TermLine({ words, tags }: Terms) {
  return (
    <span class="terms">
      {termsIn(words.slice(0, 6))}{" "}
      {tags.slice(0, 2).map(({ term }) => (
        <span key={term} class="tag">
          {term}
        </span>
      ))}
    </span>
  );
}

interface Props {
  /** Its place in the list, from 1, as the downloads have it too. */
  number: number;
  colour: number;
  name: string;
  size: string;
  terms: Terms;
  onToggle: () => void;
  /** Absent while it is closed. */
  children?: ComponentChildren;
}

export function Group({ number, colour, name, size, terms, onToggle, children }: Props) {
  const row = useRef<HTMLLIElement>(null);
  const wasToggled = useRef(false);
  const inName = name.toLowerCase().split(/[\s,]+/);
  useEffect(() => {
    if (wasToggled.current) row.current?.scrollIntoView({ block: "nearest" });
    wasToggled.current = false;
  }, [Boolean(children)]);
  return (
    <li ref={row} style={tint(colour)}>
      <button
        class="group"
        aria-expanded={Boolean(children)}
        onClick={() => ((wasToggled.current = true), onToggle())}
      >
        <span>
          <span class="quiet number">{number}</span> <strong>{name}</strong>
        </span>
        <span class="quiet size">{size}</span>
        <TermLine
          words={terms.words.filter(({ term }) => !inName.includes(term))}
          tags={terms.tags}
        />
      </button>
      {children && <div class="opened">{children}</div>}
    </li>
  );
}

export function NoText() {
  return (
    <p class="note" id="no-text">
      This library has no words or tags to find subjects in. If it is a log, open a catalogue of its
      items along with it, or see what it recommends under <a href="#for-you">For you</a>.
    </p>
  );
}
