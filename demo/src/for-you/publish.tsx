import { format } from "d3";
import { literal, program } from "../shared/code.js";
import { Choice } from "../shared/controls.js";
import { Code, Download } from "../shared/take-away.js";
import type { Session } from "../state/session.js";
import { SIZES } from "./recommending.js";

export const PUBLISHED_FILE = "site.shelf";
const RECENT_PICKS = 5;

const kilobytes = (bytes: number) => `${format(",.1~f")(bytes / 1000)} KB`;

function codeFor({ picking }: Session, fields: string[]): string {
  return program(
    'import { loadRanker } from "shelfwise/rank";\n',
    `const ranker = await loadRanker(await fetch(${literal(`/${PUBLISHED_FILE}`)}));`,
    `const history = ${literal(picking.picks.value.history.slice(-RECENT_PICKS))}; // What this visitor has read`,
    "const list = ranker.recommend({ history }, { count: 3 });",
    fields.includes("title")
      ? "for (const { item, fields } of list) console.log(fields?.title ?? item);"
      : "for (const { item } of list) console.log(item);",
  );
}

export function Publish({ session }: { session: Session }) {
  const { published, publish, maxBytes } = session.recommending;
  const file = published.value;
  return (
    <section class="card" aria-labelledby="publish">
      <h2 id="publish">
        On your site <span class="quiet">one small file, ranked on each visitor's device</span>
      </h2>
      <div class="row">
        <Choice
          name="At most"
          value={String(maxBytes.value)}
          values={SIZES.map((size) => [String(size), kilobytes(size)])}
          onChange={(size) => (maxBytes.value = Number(size))}
        />
        <button class="primary" onClick={publish}>
          Publish the model
        </button>
        {file && (
          <Download session={session} file={PUBLISHED_FILE} content={() => file.bytes}>
            {`Download ${PUBLISHED_FILE}`}
          </Download>
        )}
        <p role="status" id="published-size" class={file ? "" : "quiet"}>
          {file
            ? `${kilobytes(file.bytes.length)}, or ${kilobytes(file.zippedSize)} gzipped`
            : "It makes the file here, and uploads nothing."}
        </p>
      </div>
      {file && (
        <Code
          session={session}
          label="The lines that serve it"
          code={codeFor(session, file.options.fields)}
        />
      )}
    </section>
  );
}
