import { useState } from "preact/hooks";
import { BUILT_IN, fetchFile } from "../library/built-in.js";
import { openModel } from "../library/open-model.js";
import type { Session } from "../state/session.js";
import { FileButton, Table } from "./controls.js";

interface Props {
  session: Session;
  /** Begins the files' names. */
  name: string;
  model?: { save(): Promise<Uint8Array<ArrayBuffer>> };
  rows: () => object[];
  /** A program for Node that repeats the view. */
  code: string;
}

export function Download(props: {
  session: Session;
  file: string;
  content: () => BlobPart | Promise<BlobPart>;
  children: string;
}) {
  const download = () =>
    props.session.transfer.run(async ({ signal }) => {
      const blob = new Blob([await props.content()]);
      signal.throwIfAborted();
      const href = URL.createObjectURL(blob);
      Object.assign(document.createElement("a"), { href, download: props.file }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  return <button onClick={() => void download()}>{props.children}</button>;
}

export function Code({ session, label, code }: { session: Session; label: string; code: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () =>
    session.transfer.run(() => navigator.clipboard.writeText(code).then(() => setCopied(code)));
  return (
    <>
      <div class="row">
        <h3 class="grow">{label}</h3>
        <button onClick={() => void copy()}>{copied === code ? "Copied" : "Copy the code"}</button>
      </div>
      <pre tabIndex={0} role="group" aria-label={label}>
        <code>{code}</code>
      </pre>
    </>
  );
}

export function TakeAway({ session, name, model, rows, code }: Props) {
  const listed = session.listed.value;
  // The mark tells a spreadsheet that the text is UTF-8.
  const csv = async () => `\ufeff${(await import("shelfwise/io")).toCsv(rows())}`;
  return (
    <section class="card" aria-labelledby="take-away">
      <h2 id="take-away">Take it away</h2>
      <div class="row">
        <Download session={session} file={`${name}.csv`} content={csv}>
          Download CSV
        </Download>
        <Download session={session} file={`${name}.json`} content={() => JSON.stringify(rows())}>
          Download JSON
        </Download>
        {model && (
          <Download session={session} file={`${name}.safetensors`} content={() => model.save()}>
            Download the model
          </Download>
        )}
        {!session.library.source && (
          <Download session={session} file={BUILT_IN.file} content={() => fetchFile(BUILT_IN.file)}>
            Download the data
          </Download>
        )}
        <FileButton isSingle onFiles={([file]) => void openModel(session, file)}>
          Open a saved model
        </FileButton>
      </div>
      {listed && (
        <>
          <h3>{listed.name}</h3>
          <Table label={listed.name} rows={listed.rows} />
        </>
      )}
      <Code session={session} label="The same in Node" code={code} />
    </section>
  );
}
