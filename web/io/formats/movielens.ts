import { cellOf } from "../cells.js";
import { hasColumns } from "../column-names.js";
import { baseName } from "../input-file.js";
import { invalidFile } from "../problems.js";
import type { Source } from "../sources.js";
import { type Row, type Table, linesOf, placeInText, textOf } from "../table.js";

const RATINGS = ["userId", "movieId", "rating", "timestamp"];
const MOVIES = ["movieId", "title", "genres"];

/** The files of the two older layouts, which have no header: 1M and 10M, and 100K. */
const HEADERLESS = new Map([
  ["ratings.dat", { separator: "::", columns: RATINGS }],
  ["movies.dat", { separator: "::", columns: MOVIES }],
  ["tags.dat", { separator: "::", columns: ["userId", "movieId", "tag", "timestamp"] }],
  ["u.data", { separator: "\t", columns: RATINGS }],
  ["u.item", { separator: "|", columns: MOVIES }],
]);

/** What the flags at the end of a line of `u.item` stand for, after the one for "unknown". */
const GENRE_FLAGS = `Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy
  Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western`.split(/\s+/);
const ITEM_FIELDS = 6 + GENRE_FLAGS.length;

export function isMovieLensFile(path: string): boolean {
  return HEADERLESS.has(baseName(path));
}

/** 100K and 1M are published in Latin-1, and 10M in UTF-8. Of these two, only 1M has users.dat. */
export function movieLensEncoding({ path, origin }: Source, others: readonly string[]) {
  const name = baseName(path);
  const isOneMillion = () =>
    /ml-1m\b/i.test(`${origin} ${path}`) || others.includes(path.replace(name, "users.dat"));
  return name === "u.item" || (name === "movies.dat" && isOneMillion()) ? "latin1" : undefined;
}

export function movieLensTable(file: string, text: string): Table {
  const name = baseName(file);
  const { separator, columns } = HEADERLESS.get(name) ?? { separator: "::", columns: RATINGS };
  const place = placeInText(file, text);
  const width = name === "u.item" ? ITEM_FIELDS : columns.length;

  function* rows(): Iterable<Row> {
    for (const { line, at } of linesOf(text)) {
      const cells = line.trim().split(separator);
      if (cells.length !== width) {
        const expected = `${width} fields with ${JSON.stringify(separator)} between them`;
        throw invalidFile(place(at), `MovieLens' ${name} has ${expected}, not ${cells.length}.`);
      }
      if (name !== "u.item") yield { cells, at };
      else yield { cells: [cells[0], cells[1], genresOf(cells.slice(6))], at };
    }
  }
  return { file, format: "movielens", columns, rows, place, decimal: "." };
}

function genresOf(flags: readonly string[]): string {
  return GENRE_FLAGS.filter((_, i) => flags[i] === "1").join("|");
}

/** Gives each film its genres and its viewers' tags, and keeps the tags out of the ratings. */
export function joinMovieLens(tables: Table[], skipped: string[]): Table[] {
  const isMovies = (table: Table) => table.columns.length === 3 && hasColumns(table, ...MOVIES);
  const isRatings = (table: Table) => hasColumns(table, ...RATINGS);
  if (!tables.some((table) => isMovies(table) || isRatings(table))) return tables;

  const isTags = (table: Table) =>
    hasColumns(table, "userId", "movieId", "tag") && !isRatings(table);
  const isExtra = ({ file }: Table) => /^(links|genome-\w+)\.csv$/.test(baseName(file));
  const tags = tables.filter(isTags);
  const hasMovies = tables.some(isMovies);
  return tables.flatMap((table): Table[] => {
    if (isMovies(table)) return [withTags(table, tags)];
    if (isRatings(table)) return [{ ...table, format: "movielens" }];
    if (!isTags(table) && !isExtra(table)) return [table];
    if (isExtra(table) || !hasMovies) skipped.push(table.file);
    return [];
  });
}

function withTags(movies: Table, tagTables: readonly Table[]): Table {
  const [id, title, genres] = MOVIES.map((name) => cellOf(movies, name));
  function* rows(): Iterable<Row> {
    const tags = new Map<string, string[]>();
    for (const table of tagTables) {
      const [movie, tag] = ["movieId", "tag"].map((name) => cellOf(table, name));
      for (const { cells } of table.rows()) {
        const key = textOf(movie(cells));
        if (!tags.get(key)?.push(textOf(tag(cells)))) tags.set(key, [textOf(tag(cells))]);
      }
    }
    for (const { cells, at } of movies.rows()) {
      const listed = genres(cells) === "(no genres listed)" ? [] : genres(cells);
      yield { cells: [id(cells), title(cells), listed, tags.get(textOf(id(cells))) ?? []], at };
    }
  }
  return {
    ...movies,
    format: "movielens",
    columns: [...MOVIES, "tags"],
    rows,
    layout: { id: "movieId", title: "title", tags: ["genres", "tags"] },
  };
}
