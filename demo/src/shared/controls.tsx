import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export function Slider(props: { label: string; value: number; onChange: (value: number) => void }) {
  return (
    <label class="field">
      {props.label}
      <input
        type="range"
        min={0}
        max={1}
        step={0.05}
        value={props.value}
        onInput={(event) => props.onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

/** A menu. Each of `values` is a value and its name. */
export function Choice(props: {
  name: string;
  value: string;
  values: [string, string][];
  isStacked?: boolean;
  disabled?: boolean;
  onChange: (value: string) => void;
}) {
  const id = useId();
  return (
    <div class={props.isStacked ? "field stacked" : "field"}>
      <label for={id}>{props.name}</label>
      <select
        id={id}
        value={props.value}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.values.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

const COUNTS = [2, 4, 6, 8, 12, 16, 24, 32, 48];

/** How many topics or clusters. Without a value, the library chooses. */
export function CountChoice(props: { value?: number; onChange: (count?: number) => void }) {
  const counts = [...new Set(COUNTS.concat(props.value ?? []))].sort((a, b) => a - b).map(String);
  return (
    <Choice
      name="Number"
      value={String(props.value ?? "")}
      values={[["", "Automatic"], ...counts.map((count): [string, string] => [count, count])]}
      onChange={(count) => props.onChange(Number(count) || undefined)}
    />
  );
}

export function TagSwitch(props: {
  isOn: boolean;
  hasTags: boolean;
  onChange: (isOn: boolean) => void;
}) {
  return (
    <label class="field">
      <input
        type="checkbox"
        role="switch"
        checked={props.isOn}
        disabled={!props.hasTags}
        onChange={() => props.onChange(!props.isOn)}
      />
      Use tags
    </label>
  );
}

/** A button that picks files, or with `folder` a whole folder. */
export function FileButton(props: {
  children: ComponentChildren;
  primary?: boolean;
  folder?: boolean;
  isSingle?: boolean;
  onFiles: (files: File[]) => void;
}) {
  const take = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    // So that the same file can be picked again.
    input.value = "";
    if (files.length > 0) props.onFiles(files);
  };
  return (
    <label class={props.primary ? "button primary" : "button"}>
      {props.children}
      <input
        type="file"
        class="unseen"
        multiple={!props.isSingle}
        ref={(input) => void input?.toggleAttribute("webkitdirectory", props.folder === true)}
        onChange={(event) => take(event.currentTarget)}
      />
    </label>
  );
}

export function Table({ label, rows }: { label: string; rows: Record<string, string | number>[] }) {
  const columns = Object.keys(rows[0] ?? {});
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={label}>
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((name) => (
                <td key={name}>{row[name]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
