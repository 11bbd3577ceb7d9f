import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { numeral } from "./format.js";

const STEP = 200;

interface Props<Item> {
  id?: string;
  class?: string;
  items: Item[];
  /** How many show until the visitor asks for more. */
  first?: number;
  children: (item: Item) => ComponentChildren;
}

const buttonsNamed = (holder: Element | null, name: string) =>
  [...(holder?.querySelectorAll("button") ?? [])].filter((button) => button.name === name);

/** A list that starts short. When the row with the focus goes, the like button of the next row takes it. */
export function List<Item>({ items, first = 8, children, ...attributes }: Props<Item>) {
  const holder = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(first);
  const active = document.activeElement;
  const focused = active instanceof HTMLButtonElement ? active : undefined;
  const place = focused ? buttonsNamed(holder.current, focused.name).indexOf(focused) : -1;
  useLayoutEffect(() => {
    if (!focused || place < 0 || document.activeElement !== document.body) return;
    const buttons = buttonsNamed(holder.current, focused.name);
    const next = focused.isConnected ? focused : (buttons[place] ?? buttons.at(-1));
    (next ?? holder.current)?.focus({ preventScroll: true });
  });
  const rest = items.length - count;
  // The visitor goes on from the last row that they saw.
  const showMore = () => {
    const last = holder.current?.querySelector<HTMLElement>(":scope > ul > :last-child button");
    (last ?? holder.current)?.focus({ preventScroll: true });
    setCount(count + STEP);
  };
  return (
    <div ref={holder} class="list" tabIndex={-1}>
      <ul {...attributes}>{items.slice(0, count).map((item) => children(item))}</ul>
      {rest > 0 && (
        <button class="link" name="more" onClick={showMore}>
          {rest <= STEP
            ? `Show all ${numeral(items.length)}`
            : `Show ${STEP} more of ${numeral(items.length)}`}
        </button>
      )}
    </div>
  );
}
