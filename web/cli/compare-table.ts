// A comparison as a table with its caption: for the terminal, a spreadsheet, Markdown and LaTeX.
import type { Verdict } from "shelfwise/evaluate";
import { spreadOf } from "../evaluate/verdict.js";
import { type Row, printable, toTable } from "./terminal.js";

/** A score, with its value in each run where there are several, or else its standard error. */
export interface Score {
  mean: number;
  runs?: number[];
  standardError?: number;
}

export interface ComparisonTable {
  /** What a row is, and its scores. */
  rows: { labels: Record<string, string>; scores: Record<string, Score>; seconds: number }[];
  verdict: Verdict;
  /** Sentences on the data, the split and the seed. */
  caption: string[];
  /** The same as columns, since a CSV file has no place for a caption. */
  design: Row;
  /** Each row's name in the verdict. */
  names: string[];
}

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const seeds = ({ seed, repeats }: { seed: number; repeats: number }) =>
  repeats > 1 ? `Seeds ${seed} to ${seed + repeats - 1}.` : `Seed ${seed}.`;

const spread = ({ runs = [], standardError }: Score) =>
  runs.length > 1 ? spreadOf(runs) : standardError;

/** Enough decimals that a small number is not shown as 0. */
const shown = (value: number) => value.toFixed(value > 0 && value < 0.0995 ? 4 : 3);

function verdictLine({ names, verdict }: ComparisonTable): string[] {
  const { metric, winner, withinChance, lead, margin } = verdict;
  if (names.length < 2) return [];
  if (margin === undefined)
    return ["No winner: one run, or one user, cannot tell a lead from chance."];
  const gap = `${shown(lead)} ahead of ${names[1]}, where chance allows ${shown(margin)}`;
  if (winner) return [`The winner is ${winner}, by ${metric}: ${gap} (paired t-test, 95%).`];
  return [
    `No winner by ${metric}: the lead of ${names[0]} over ${withinChance.join(", ")} is within chance (paired t-test, 95%).`,
  ];
}

function notesOf(table: ComparisonTable): string[] {
  const [first] = Object.values(table.rows.at(0)?.scores ?? {}) as (Score | undefined)[];
  const runs = first?.runs?.length ?? 0;
  const meaning =
    runs > 1
      ? [`± is the standard deviation of ${runs} runs.`]
      : first?.standardError === undefined
        ? []
        : ["± is the standard error over the users tested."];
  return [...table.caption, ...meaning, ...verdictLine(table)].map(printable);
}

/** The header and each row's cells. The first `labels` columns are text. */
function gridOf({ rows }: ComparisonTable) {
  const cells = rows.map(({ labels, scores, seconds }) => ({
    ...labels,
    ...Object.fromEntries(
      Object.entries(scores).map(([name, score]) => {
        const digits = rows.every((row) => row.scores[name].mean < 0.1) ? 4 : 3;
        const parts = [score.mean, spread(score)].flatMap((value) => value?.toFixed(digits) ?? []);
        return [name, parts.join(" ± ")];
      }),
    ),
    seconds: seconds.toFixed(2),
  }));
  const labels = Object.keys(rows.at(0)?.labels ?? {}).length;
  const lines = [
    Object.keys(cells.at(0) ?? {}),
    ...cells.map((row) => Object.values(row).map(printable)),
  ];
  return { cells, labels, lines };
}

export function toPlain(table: ComparisonTable): string {
  return `${toTable(gridOf(table).cells)}\n${notesOf(table).join("\n")}\n`;
}

export function toRows({ rows, design, names, verdict }: ComparisonTable): Row[] {
  const standing = (index: number) => {
    if (index === 0) return verdict.winner ? "winner" : "first";
    return verdict.withinChance.includes(names[index]) ? "within chance" : "behind";
  };
  return rows.map(({ labels, scores, seconds }, index) => ({
    ...labels,
    ...Object.fromEntries(
      Object.entries(scores).flatMap(([name, score]) => [
        [name, score.mean],
        ...(score.standardError === undefined ? [] : [[`${name} se`, score.standardError]]),
        ...(score.runs && score.runs.length > 1 ? [[`${name} sd`, spreadOf(score.runs)]] : []),
      ]) as [string, number][],
    ),
    seconds,
    standing: standing(index),
    ...design,
  }));
}

/** Marks that could start a link, HTML, emphasis, code, maths or a new cell. */
const inMarkdown = (text: string) =>
  text.replace(/[\\`*_[\]<>|&~$#!]|:(?=\/\/)|(?<=www)\./gi, "\\$&");

export function toMarkdown(table: ComparisonTable): string {
  const { labels, lines } = gridOf(table);
  const [header, ...body] = lines.map((line) => line.map(inMarkdown));
  const rule = header.map((_, column) => (column < labels ? "---" : "---:"));
  const grid = [header, rule, ...body].map((line) => `| ${line.join(" | ")} |\n`).join("");
  return `${grid}\n${notesOf(table).map(inMarkdown).join("\n")}\n`;
}

const LATEX: Record<string, string | undefined> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "]": "{]}",
  "±": "$\\pm$",
};
const inLatex = (text: string) =>
  text.replace(/[\\~^<>|[\]±&%$#_{}]/g, (mark) => LATEX[mark] ?? `\\${mark}`);

/** Needs no package. */
export function toLatex(table: ComparisonTable): string {
  const { labels, lines } = gridOf(table);
  const [header, ...body] = lines.map((line) => `${line.map(inLatex).join(" & ")} \\\\`);
  return [
    "\\begin{table}",
    "\\centering",
    `\\begin{tabular}{${lines[0].map((_, column) => (column < labels ? "l" : "r")).join("")}}`,
    ...["\\hline", header, "\\hline", ...body, "\\hline"],
    "\\end{tabular}",
    `\\caption{${inLatex(notesOf(table).join(" "))}}`,
    "\\end{table}\n",
  ].join("\n");
}
