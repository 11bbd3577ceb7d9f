import { useEffect, useRef } from "preact/hooks";
import type { Columns, TablePreview } from "shelfwise/io";
import { Table } from "../shared/controls.js";
import { Problem } from "../shared/job-status.js";
import { type Draft, LANGUAGES, changeDraft, draft, openDraft, opening } from "../state/opening.js";

const ROLES = {
  id: "Id",
  title: "Title",
  text: "Text",
  tags: "Tags",
  label: "Known class",
  user: "Reader",
  item: "Item",
  weight: "Rating",
};
const LOG_ROLES = ["user", "item", "weight"];
const SETTINGS = {
  encoding: {
    name: "Encoding",
    values: ["utf-8", "windows-1252", "utf-16le", "shift_jis", "gb18030", "windows-1251"],
  },
  decimal: { name: "Decimal mark", values: [".", ","] },
  dateOrder: { name: "Dates", values: ["day-first", "month-first"] },
};
const MOST_TABLES = 4;
const MOST_REMARKS = 6;
const languageNames = new Intl.DisplayNames("en", { type: "language" });

function Choice(props: {
  name: string;
  value?: string;
  none?: string;
  values: [string, string][];
  onChange: (value: string) => void;
}) {
  return (
    <label class="field stacked">
      <span>{props.name}</span>
      <select
        value={props.value ?? ""}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.none && <option value="">{props.none}</option>}
        {props.values.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

function TableChoices({ table, current }: { table: TablePreview; current: Draft }) {
  const { file, format, columns, picked } = table;
  const pick = (role: string, column: string) =>
    void changeDraft(current, { columns: { ...current.options.columns, [role]: column || null } });
  const isLogOnly = table.interactions && !table.documents;
  const cellsOf = (row: string[]) =>
    columns.map(
      (column, index) => [column || `Column ${index + 1}`, row[index].slice(0, 60)] as const,
    );
  return (
    <section>
      <h3>
        {file} <span class="quiet">read as {format}</span>
      </h3>
      <Table
        label={`The first rows of ${file}`}
        rows={table.rows.slice(0, 3).map((row) => Object.fromEntries(cellsOf(row)))}
      />
      <div class="row">
        {Object.entries(ROLES)
          .filter(([role]) => !isLogOnly || LOG_ROLES.includes(role))
          .map(([role, name]) => {
            const joined = [picked[role as keyof Columns] ?? []].flat().join(" + ");
            const names = [...new Set([joined, ...columns])].filter(Boolean);
            return (
              <Choice
                key={role}
                name={name}
                none="none"
                value={joined}
                values={names.map((each) => [each, each])}
                onChange={(column) => pick(role, column)}
              />
            );
          })}
      </div>
    </section>
  );
}

function Form({ current }: { current: Draft }) {
  const { tables: all = [], leftOut = [] } = current.preview ?? {};
  // Tables that no reader takes come last: their columns can still be chosen.
  const isRead = (table: TablePreview) => Number(table.documents || table.interactions);
  const tables = all.toSorted((a, b) => isRead(b) - isRead(a));
  const setRating = (text: string) =>
    (draft.value = {
      ...current,
      options: { ...current.options, minRating: text ? Number(text) : undefined },
    });
  return (
    <>
      <h2 id="import">Open {current.name}</h2>
      {tables.slice(0, MOST_TABLES).map((table) => (
        <TableChoices key={table.file} table={table} current={current} />
      ))}
      {tables.length > MOST_TABLES && (
        <p class="quiet">And {tables.length - MOST_TABLES} more files.</p>
      )}
      {leftOut.slice(0, MOST_REMARKS).map(({ file, reason, rows }) => (
        <p key={file + reason} class="quiet">
          {file}
          {rows > 1 && ` (${rows.toLocaleString("en")} rows)`}: {reason}
        </p>
      ))}
      {leftOut.length > MOST_REMARKS && (
        <p class="quiet">And {leftOut.length - MOST_REMARKS} more remarks.</p>
      )}
      <h3>Reading</h3>
      <div class="row">
        <Choice
          name="Language"
          value={current.language}
          values={Object.keys(LANGUAGES).map((code) => [
            code,
            code === "und" ? "Another" : (languageNames.of(code) ?? code),
          ])}
          onChange={(language) => (draft.value = { ...current, language })}
        />
        {Object.entries(SETTINGS).map(([key, { name, values }]) => (
          <Choice
            key={key}
            name={name}
            none="automatic"
            value={current.options[key as keyof typeof SETTINGS]}
            values={values.map((each) => [each, each])}
            onChange={(value) => void changeDraft(current, { [key]: value || undefined })}
          />
        ))}
        {tables.some(({ picked, interactions }) => interactions && picked.weight) && (
          <label class="field stacked">
            <span>Least rating of a like</span>
            <input
              type="number"
              step="any"
              value={current.options.minRating ?? ""}
              onChange={(event) => setRating(event.currentTarget.value)}
            />
          </label>
        )}
      </div>
      <Problem message={current.error} />
      <div class="row actions">
        <button
          class="primary"
          disabled={!current.preview || opening.label.value !== undefined}
          onClick={() => void openDraft(current)}
        >
          Find topics
        </button>
        <button onClick={close}>Close</button>
      </div>
    </>
  );
}

function close(): void {
  opening.cancel();
  draft.value = undefined;
}

export function ImportDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  const current = draft.value;
  useEffect(
    () => (current ? dialog.current?.showModal() : dialog.current?.close()),
    [current === undefined],
  );
  return (
    <dialog ref={dialog} aria-labelledby="import" onCancel={close}>
      {current && <Form current={current} />}
    </dialog>
  );
}
