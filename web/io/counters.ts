// Counts a file's rows as its text arrives, so that too many are refused before any is parsed.
import { checkSize } from "./limits.js";

/** Takes the next piece of text, and gives the rows so far. */
export type Counter = (piece: string) => number;

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, COMMA, SEMICOLON, BAR, BACKSLASH] = Array.from(
  '\t\n\r ",;|\\',
  (character) => character.charCodeAt(0),
);
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from("[]{}", (character) =>
  character.charCodeAt(0),
);

/** Counts the filled rows below the first. The separator is not known yet, so any is one. */
export function delimitedCounter(file: string): Counter {
  const state = { rows: -1, separators: 0, isQuoted: false, mayQuote: true, isFilled: false };
  return (piece) => {
    let { rows, separators, isQuoted, mayQuote, isFilled } = state;
    for (let i = 0; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (isQuoted) {
        // Of a doubled quote, the first closes the cell and the second opens it again.
        isQuoted = code !== QUOTE;
      } else if (code === LINE_FEED || code === RETURN) {
        checkSize("separators", separators, file);
        separators = 0;
        mayQuote = true;
        isFilled = false;
      } else if (code === COMMA || code === TAB || code === SEMICOLON || code === BAR) {
        separators++;
        mayQuote = true;
      } else {
        if (!isFilled && code !== SPACE) rows++;
        isFilled ||= code !== SPACE;
        isQuoted = mayQuote &&= code === QUOTE;
      }
    }
    checkSize("separators", separators, file);
    Object.assign(state, { rows, separators, isQuoted, mayQuote, isFilled });
    return Math.max(rows, 0);
  };
}

/** Counts the lines of JSON Lines, or else the entries of the outermost list that is open. */
export function jsonCounter(file: string): Counter {
  let [lines, entries, depth, listDepth, containers, values] = [0, 0, 0, 0, 0, 0];
  let [isText, isEscaped] = [false, false];
  return (piece) => {
    for (let i = 0; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (isEscaped) isEscaped = false;
      else if (isText) {
        isEscaped = code === BACKSLASH;
        isText = code !== QUOTE && code !== LINE_FEED;
      } else if (code === QUOTE) {
        isText = true;
        if (depth === 0) lines++;
      } else if (code === COMMA) {
        values++;
        if (depth === listDepth) entries++;
      } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
        if (depth++ === 0) [lines, containers, values] = [lines + 1, 0, 0];
        if (code === OPEN_LIST && listDepth === 0) [listDepth, entries] = [depth, 1];
        containers++;
        checkSize("nesting", depth, file);
      } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && depth > 0) {
        if (depth-- === listDepth) listDepth = 0;
      } else if (code === LINE_FEED && lines > 1) {
        // A line that is cut short is named by the parser, and must not count as nesting here.
        depth = listDepth = 0;
      }
    }
    checkSize("jsonContainers", containers, file);
    checkSize("jsonValues", values, file);
    return lines > 1 ? lines : entries;
  };
}

/** Counts the marks that start entries. One that two pieces share is missed, and found on reading. */
export function markCounter(mark: RegExp): Counter {
  let rows = 0;
  return (piece) => (rows += piece.match(mark)?.length ?? 0);
}
