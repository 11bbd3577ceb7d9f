import { cellOf } from "../cells.js";
import { hasColumns } from "../column-names.js";
import { baseName } from "../input-file.js";
import { withoutMarkup } from "../markup.js";
import type { Place } from "../problems.js";
import { type Table, tableOfRecords, textOf } from "../table.js";
import { delimitedTable } from "./delimited.js";

/** A list's file has a table about the list, and then one of its films. */
export function letterboxdList(file: string, text: string): Table[] | undefined {
  if (!text.slice(0, 200).includes("Letterboxd list export")) return undefined;
  const start = text.search(/^([\w" ]+[,;\t]){0,5}"?Position"?([,;\t]|$)/im);
  if (start < 0) return undefined;
  const names: Record<string, string> = { URL: "Letterboxd URI", Description: "Review" };
  return delimitedTable(file, text, { header: true }, start).map((table) => ({
    ...table,
    columns: table.columns.map((name) => (Object.hasOwn(names, name) ? names[name] : name)),
  }));
}

/** Parts of the export that list other things than the member's own films. */
const ASIDE =
  /(^|\/)((deleted|orphaned|lists)\/|likes\/(lists|reviews)\.csv$|(profile|comments)\.csv$)/;

/**
 * Merges the export's files into one row for each film. Its id is its name and year, since the
 * address in the diary and the reviews is that of the entry.
 */
export function joinLetterboxd(tables: Table[], skipped: string[]): Table[] {
  const isFilms = (table: Table) => hasColumns(table, "Name", "Year", "Letterboxd URI");
  if (!tables.some(isFilms)) return tables;
  const hasOwnFilms = tables.some((table) => isFilms(table) && !ASIDE.test(table.file));
  const kept = tables.filter(({ file }) => !hasOwnFilms || !ASIDE.test(file));
  for (const table of tables) if (!kept.includes(table)) skipped.push(table.file);
  const parts = kept.filter(isFilms);

  const films = new Map<string, ReturnType<typeof newFilm>>();
  const places: (() => Place)[] = [];
  const watched = new Set<number>();
  // The diary comes first, so that the films' own addresses and current ratings replace its values.
  const isDiary = (table: Table) => Number(hasColumns(table, "Watched Date"));
  for (const table of parts.toSorted((a, b) => isDiary(b) - isDiary(a))) {
    const names = ["Name", "Year", "Letterboxd URI", "Rating", "Date", "Tags", "Review"];
    const readers = names.map((name) => cellOf(table, name));
    for (const { cells, at } of table.rows()) {
      const [name, year, url, rating, date, tags, review] = readers.map((of) => textOf(of(cells)));
      const title = year ? `${name} (${year})` : name;
      const film = films.get(title) ?? newFilm(title, name, year, films.size);
      films.set(title, film);
      const { fields } = film;
      if (rating || !fields.Rating) places[film.at] = () => table.place(at);
      fields["Letterboxd URI"] = url;
      fields.Rating = rating || fields.Rating;
      fields.Date ||= date;
      fields.Tags = [...new Set([...fields.Tags, ...tags.split(",").map(textOf)])].filter(Boolean);
      fields.Review = `${fields.Review}\n${withoutMarkup(review)}`.trim();
      if (parts.length === 1 || baseName(table.file) !== "watchlist.csv") watched.add(film.at);
    }
  }

  const joined = tableOfRecords([...films.values()], {
    file: parts.map(({ file }) => file).join(", "),
    format: "letterboxd",
    isPlain: true,
    place: (index) => places[index](),
    layout: {
      id: "Film",
      title: "Film",
      text: ["Review"],
      tags: ["Tags"],
      url: "Letterboxd URI",
      item: "Film",
      rating: "Rating",
      time: "Date",
    },
    ownerUsed: ({ at }) => watched.has(at),
  });
  return [joined, ...kept.filter((table) => !isFilms(table))];
}

function newFilm(Film: string, Name: string, Year: string, at: number) {
  const rest = { Rating: "", Date: "", Tags: [] as string[], Review: "", "Letterboxd URI": "" };
  return { fields: { Film, Name, Year, ...rest }, at };
}
