import type { ReadOptions, TablePreview } from "shelfwise/io";
import { Choice, Table } from "../shared/controls.js";
import { Dialog } from "../shared/dialog.js";
import { languagesIn, sizeOf } from "../shared/format.js";
import { List } from "../shared/list.js";
import { Problem } from "../shared/status.js";
import type { Source } from "../state/library.js";
import { draft, inspection, openInspected } from "../state/opening.js";
import { CONTROLS, ROLES, remarksOf } from "./wording.js";

const LOG_ROLES = ["user", "item", "rating", "weight", "event", "time"];
const SETTINGS = {
  encoding: ["utf-8", "windows-1252", "utf-16le", "shift_jis", "gb18030", "windows-1251"],
  decimal: [".", ","],
  dateOrder: ["day-first", "month-first"],
};
const LANGUAGES =
  `ar bg bn ca cs da de el en es fa fi fr ga he hi hr hu hy id it ja ko lt ne nl no pl
  pt ro ru sk sl sv ta th tr uk vi zh`
    .split(/\s+/)
    .map((code): [string, string] => [code, languagesIn([code])])
    .sort(([, a], [, b]) => a.localeCompare(b));
const MOST_TABLES = 4;
const MOST_EVENTS = 20;

const asChoices = (values: string[]) => values.map((value): [string, string] => [value, value]);
const close = () => (draft.value = undefined);
const change = (source: Source, part: ReadOptions) =>
  (draft.value = { ...source, options: { ...source.options, ...part } });

function TableChoices({ table, source }: { table: TablePreview; source: Source }) {
  const { file, format, columns, picked, documents, interactions } = table;
  const chosen = source.options.columns ?? {};
  const cellsOf = (row: string[]) =>
    columns.map(
      (column, index) => [column || `Column ${index + 1}`, row[index].slice(0, 60)] as const,
    );
  const roles = (Object.keys(ROLES) as (keyof typeof ROLES)[]).filter(
    (role) => documents || !interactions || LOG_ROLES.includes(role),
  );
  return (
    <section aria-label={file}>
      <h3>
        {file}{" "}
        {documents || interactions ? (
          <span class="quiet">read as {format}</span>
        ) : (
          <span class="tag">left out, unless you choose its columns</span>
        )}
      </h3>
      <Table
        label={`The first rows of ${file}`}
        rows={table.rows.slice(0, 3).map((row) => Object.fromEntries(cellsOf(row)))}
      />
      <div class="row">
        {roles.map((role) => {
          // A choice shows at once, and not only when the files have been read again.
          const isOwn = chosen[role] === null || columns.includes(String(chosen[role]));
          const value = [(isOwn ? chosen : picked)[role] ?? []].flat().join(" + ");
          return (
            <Choice
              key={role}
              isStacked
              name={ROLES[role]}
              value={value}
              values={[
                ["", "none"],
                ...asChoices([...new Set([value, ...columns])].filter(Boolean)),
              ]}
              onChange={(column) =>
                change(source, { columns: { ...chosen, [role]: column || null } })
              }
            />
          );
        })}
      </div>
    </section>
  );
}

function EventWeights({ tables, source }: { tables: TablePreview[]; source: Source }) {
  const names = [...new Set(tables.flatMap(({ events = {} }) => Object.keys(events)))];
  const { events } = source.options;
  if (!events && (names.length === 0 || names.length > MOST_EVENTS)) return null;
  // Once one has a weight, all need one. A blank is 0, so that no refund becomes a like unasked.
  const weigh = (name: string, weight: number) =>
    change(source, {
      events: { ...Object.fromEntries(names.map((each) => [each, 0])), ...events, [name]: weight },
    });
  return (
    <section aria-label={CONTROLS.events}>
      <h3>
        {CONTROLS.events} <span class="quiet">how much each counts; 0 leaves it out</span>
      </h3>
      <div class="row">
        {names.map((name) => (
          <label key={name} class="field stacked">
            <span>{name || "(blank)"}</span>
            <input
              type="number"
              min={0}
              step="any"
              placeholder="automatic"
              value={events?.[name] ?? ""}
              onChange={(event) => weigh(name, Math.max(event.currentTarget.valueAsNumber || 0, 0))}
            />
          </label>
        ))}
        {events && <button onClick={() => change(source, { events: undefined })}>Automatic</button>}
      </div>
    </section>
  );
}

function Form({ source }: { source: Source }) {
  const inspected = inspection.value?.source.files === source.files ? inspection.value : undefined;
  const { preview, library, problem } = inspected ?? {};
  const isCurrent = inspection.status.value === "done";
  const all = preview?.tables ?? [];
  // One table stands for those with the same columns, so that none with others is out of reach.
  const tables = all.filter(
    ({ columns }, index) =>
      index < MOST_TABLES || all.findIndex((each) => `${each.columns}` === `${columns}`) === index,
  );
  const found = !inspected?.source.language && library?.languages.length;
  return (
    <>
      {tables.map((table) => (
        <TableChoices key={table.file} table={table} source={source} />
      ))}
      {all.length > tables.length && (
        <p class="quiet">And {all.length - tables.length} more files with the same columns.</p>
      )}
      <EventWeights tables={all} source={source} />
      <h3>Reading</h3>
      <div class="row">
        <Choice
          isStacked
          name="Language"
          value={source.language ?? ""}
          values={[
            ["", found ? `found: ${languagesIn(library.languages)}` : "automatic"],
            ...LANGUAGES,
            ["und", "Another"],
          ]}
          onChange={(language) => (draft.value = { ...source, language: language || undefined })}
        />
        {(Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]).map((key) => (
          <Choice
            key={key}
            isStacked
            name={CONTROLS[key]}
            value={source.options[key] ?? ""}
            values={[["", "automatic"], ...asChoices(SETTINGS[key])]}
            onChange={(value) => change(source, { [key]: value || undefined })}
          />
        ))}
      </div>
      {preview && library && (
        <List class="remarks" items={remarksOf(preview)} first={4}>
          {(remark) => <li key={remark}>{remark}</li>}
        </List>
      )}
      <div class="row actions">
        {isCurrent && <Problem message={problem} />}
        <button
          class="primary"
          disabled={!isCurrent || !library}
          onClick={() => library && void openInspected(library)}
        >
          Open the library
        </button>
        <button onClick={close}>Close</button>
        <span class="quiet" role="status">
          {isCurrent ? library && sizeOf(library) : `${inspection.label}…`}
        </span>
      </div>
    </>
  );
}

export function ImportDialog() {
  const source = draft.value;
  if (!source) return null;
  return (
    <Dialog title={`Open ${source.name}`} onClose={close}>
      <Form source={source} />
    </Dialog>
  );
}
