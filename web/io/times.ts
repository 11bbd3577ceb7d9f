import { strict } from "chrono-node/en";
import { type Column, isMissing } from "./cells.js";
import { numberReader } from "./numbers.js";
import type { Row } from "./table.js";
import type { ReadOptions } from "./types.js";

type Order = NonNullable<ReadOptions["dateOrder"]>;

const NUMERIC_DAY = /^(\d{1,4})(?:[-/.年] ?)(\d{1,2})(?:[-/.月] ?)(\d{1,4})(?!\d)日?/;
const CLOCK =
  /(?<![\d+-])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:\s?([ap])\.?m\b\.?)?\s?(?:(?:Z|UTC?|GMT)\b)?(?:([+-])(\d\d?):?(\d\d)?(?: [A-Z]{3,4}$)?)?/i;
const LONGEST_TIME = 80;
const [HOUR, DAY] = [3_600_000, 86_400_000];
const DAYS_TO_1970 = 25_569;

/**
 * Reads a column of times. A number stays as it is, and a date with no zone is taken as UTC. A missing
 * time gives undefined, and one that cannot be read gives null.
 */
export function timeReader(
  column: Column,
  options: ReadOptions,
): (row: Row) => number | Date | null | undefined {
  if (column.name === undefined) return () => undefined;
  const readNumber = numberReader(column, options.decimal);
  const holdsDates = /date/i.test(column.name);
  let order: Order | null | undefined = options.dateOrder;
  const midnights = new Map<string, number>();

  function isoDay(row: Row, [text, first, second, third]: RegExpExecArray): string {
    if (first.length === 4) return `${first}-${second}-${third}`;
    // No country puts the month first with dots.
    const isPlain = !order && (text.includes(".") || Number(first) === Number(second));
    if (!isPlain && order === undefined) order = orderShownBy(column);
    if (!isPlain && !order) {
      throw column.error(
        row,
        'could start with the day or the month. Set the option "dateOrder" to "day-first" or "month-first".',
        "dateOrder",
      );
    }
    // POSIX's reading of a year of two digits.
    const year = third.length > 2 ? third : Number(third) + (Number(third) < 69 ? 2000 : 1900);
    return order === "month-first" ? `${year}-${first}-${second}` : `${year}-${second}-${first}`;
  }

  /** The parser takes a tenth of a millisecond, so it is asked once for each day and named zone. */
  function midnightOf(row: Row, day: string, rest: string): number {
    const numeric = NUMERIC_DAY.exec(day);
    const spelt =
      numeric?.[0] === day ? isoDay(row, numeric) : day.replace(/^\d{4}-\d\d$/, "$&-01");
    const noon = `${spelt} 12:00:00 ${rest.replace(/\(.*\)$/, "").trim()}`.trim();
    const [found] = strict.parse(noon, { instant: new Date(0), timezone: 0 });
    const isWhole = found?.text === noon && !found.end && found.start.isCertain("year");
    return isWhole ? found.date().getTime() - 12 * HOUR : NaN;
  }

  return (row) => {
    const given = column.text(row);
    if (/^\d{6,16}$/.test(given)) return Number(given);
    const text = given.normalize("NFKC");
    if (isMissing(text)) return undefined;
    if (/^-?[\d\s.,'’]+(e[+-]?\d+)?$/i.test(text) && !NUMERIC_DAY.test(text)) {
      const number = /^\D*\d[^.]*(\.[^.]*)?$/.test(text) ? readNumber(row) : undefined;
      if (number === undefined) return null;
      // A spreadsheet that loses a date's format shows its count of days: here 1954 to 2118.
      const isDayCount = holdsDates && number > 20_000 && number < 80_000;
      return isDayCount ? new Date(Math.round((number - DAYS_TO_1970) * DAY)) : number;
    }
    if (text.length > LONGEST_TIME || !/\d/.test(text)) return null;
    const clock = CLOCK.exec(text);
    const day = clock ? text.slice(0, clock.index) : text;
    const rest = clock ? text.slice(clock.index + clock[0].length) : "";
    let midnight = midnights.get(`${day}\n${rest}`);
    if (midnight === undefined) {
      midnight = midnightOf(row, day.replace(/(?<=\d)T$|([\s,:]|\bat )+$/, ""), rest);
      midnights.set(`${day}\n${rest}`, midnight);
    }
    const time = midnight + (clock ? clockTime(clock) : 0);
    return Number.isFinite(time) ? new Date(time) : null;
  };
}

function orderShownBy(column: Column): Order | null {
  for (const text of column.texts()) {
    const match = NUMERIC_DAY.exec(text);
    if (!match || match[1].length === 4) continue;
    if (Number(match[1]) > 12) return "day-first";
    if (Number(match[2]) > 12) return "month-first";
  }
  return null;
}

/** Milliseconds from midnight UTC, or NaN. */
function clockTime(match: RegExpExecArray): number {
  const [, hour, minute, second = "0", half, sign = "+", zoneHour = "0", zoneMinute = "0"] = match;
  if (Number(hour) > 24 || Number(minute) > 59) return NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = Number(`${sign}1`) * (Number(zoneHour) * 60 + Number(zoneMinute));
  const seconds = (hours * 60 + Number(minute) - zone) * 60 + Number(second.replace(",", "."));
  return Math.round(seconds * 1000);
}
