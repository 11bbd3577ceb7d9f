// References as lines of tags and values: RIS, PubMed's MEDLINE text and Web of Science's plain text.
import { invalidFile } from "../problems.js";
import { type FieldRecord, type Table, linesOf, placeInText } from "../table.js";
import { referencesTable } from "./references.js";

export type TaggedFormat = "ris" | "pubmed" | "web-of-science";

interface Dialect {
  line: RegExp;
  /** The tag that starts an entry, and a line with it. */
  first: string;
  example: string;
  /** The tags worth keeping, under the names that BibTeX gives the same things. */
  fields: Record<string, string>;
  /** Tags under which each further line is a value of its own. */
  listed: string[];
}

const DIALECTS: Record<TaggedFormat, Dialect> = {
  ris: {
    line: /^([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)/,
    first: "TY",
    example: "TY  - JOUR",
    fields: {
      key: "ID",
      title: "TI T1",
      abstract: "AB N2",
      keywords: "KW",
      author: "AU A1",
      year: "PY Y1",
      journal: "JO JF T2",
      doi: "DO",
      url: "UR",
      note: "N1",
    },
    // As EndNote writes them.
    listed: ["KW"],
  },
  pubmed: {
    line: /^([A-Z]{2,4})\s{0,2}[-–](?:\s|$)/,
    first: "PMID",
    example: "PMID- 123",
    fields: {
      key: "PMID",
      title: "TI BTI",
      abstract: "AB",
      keywords: "OT MH",
      author: "AU",
      year: "DP",
      journal: "JT",
    },
    listed: [],
  },
  "web-of-science": {
    line: /^([A-Z][A-Z0-9])(?:\s|$)/,
    first: "PT",
    example: "PT J",
    fields: {
      key: "UT",
      title: "TI",
      abstract: "AB",
      keywords: "DE ID",
      author: "AU",
      year: "PY",
      journal: "SO",
      doi: "DI",
    },
    listed: ["AU"],
  },
};

export function taggedTable(file: string, text: string, format: TaggedFormat): Table {
  const dialect = DIALECTS[format];
  const fieldOf = new Map(
    Object.entries(dialect.fields).flatMap(([field, tags]) =>
      tags.split(" ").map((tag) => [tag, field]),
    ),
  );
  const records: FieldRecord[] = [];
  let entry: { values: Map<string, string[]>; at: number } | undefined;
  const close = () => {
    if (entry) records.push({ fields: fieldsOf(entry.values, format), at: entry.at });
    entry = undefined;
  };
  /** The values of the last tag, which an untagged line continues. */
  let open: string[] | undefined;
  let tag = "";
  for (const { line, at } of linesOf(text)) {
    const match = dialect.line.exec(line);
    if (!match) {
      if (dialect.listed.includes(tag)) open?.push(line.trim());
      else if (open) open[open.length - 1] += ` ${line.trim()}`;
      continue;
    }
    tag = match[1];
    if (tag === dialect.first || tag === "ER") close();
    if (tag === dialect.first) entry = { values: new Map(), at };
    const field = fieldOf.get(tag);
    if (field && !entry) {
      throw invalidFile(
        placeInText(file, text)(at),
        `An entry must start with a line such as "${dialect.example}".`,
      );
    }
    if (field && !entry?.values.has(field)) entry?.values.set(field, []);
    open = field ? entry?.values.get(field) : undefined;
    open?.push(line.slice(match[0].length).trim());
  }
  close();
  return referencesTable(file, text, format, records, dialect.example);
}

function fieldsOf(values: Map<string, string[]>, format: TaggedFormat): Record<string, unknown> {
  const fields = Array.from(values, ([field, list]): [string, unknown] => {
    if (field === "author") return [field, list.join("; ")];
    if (field === "abstract") return [field, [...new Set(list)].join("\n")];
    if (field === "year") return [field, /\d{4}/.exec(list[0])?.[0] ?? list[0]];
    if (field !== "keywords") return [field, list[0]];
    const keywords = list.flatMap((keyword) => keyword.split(";"));
    // A MeSH heading is followed by its qualifiers, and a star marks a major one: "*Bread/analysis".
    return [
      field,
      format === "pubmed"
        ? keywords.map((term) => term.replace(/^\s*\*|\/[a-z*].*/g, ""))
        : keywords,
    ];
  });
  return Object.fromEntries(fields);
}
