import { useState } from "preact/hooks";
import type { Cluster } from "shelfwise";
import { optional, program, readingCode } from "../shared/code.js";
import { Choice, CountChoice, TagSwitch } from "../shared/controls.js";
import { DocumentList } from "../shared/documents.js";
import { counted, numeral } from "../shared/format.js";
import { Group, NoText } from "../shared/group.js";
import { List } from "../shared/list.js";
import { Problem, Warnings } from "../shared/status.js";
import { TakeAway } from "../shared/take-away.js";
import type { Library } from "../state/library.js";
import type { Session } from "../state/session.js";
import { type Clustered, clusterOptions } from "./clustering.js";
import { OverTime } from "./over-time.js";

interface Props {
  session: Session;
  shown: Clustered;
}

const codeFor = (library: Library, { settings, calls }: Clustered) =>
  program(
    'import { trainClusters } from "shelfwise";',
    readingCode(library, { documents: true }),
    `const model = await trainClusters(documents${optional(clusterOptions(library, settings))});`,
    ...calls.map((call) => `await model.${call};`),
    "model.clusters.forEach(({ label }, place) => console.log(place + 1, label));",
  );

function rowsOf({ documents }: Library, { model: { clusters, assignments, outliers } }: Clustered) {
  const places = new Map(
    clusters.map(({ id, label }, place) => [id, { cluster: place + 1, name: label }]),
  );
  const isOutlier = new Set(outliers);
  return documents.map(({ id, title }, index) => ({
    id,
    title,
    ...(places.get(assignments[index]) ?? { cluster: null, name: null }),
    outlier: isOutlier.has(id),
  }));
}

function Details({ session, shown, cluster }: Props & { cluster: Cluster }) {
  const { rename, merge } = session.clustering;
  const [typed, setTyped] = useState<string>();
  const [partner, setPartner] = useState("");
  const others = shown.model.clusters.filter((other) => other !== cluster);
  const other = others.find(({ id }) => String(id) === partner);
  const name = typed?.trim();
  const isTaken = others.some(({ label }) => label === name);
  return (
    <>
      <DocumentList catalogue={session.catalogue} ids={cluster.documents} />
      <label class="field">
        Name
        <input
          class="grow"
          value={typed ?? cluster.label}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={() => name && !isTaken && (rename(cluster, name), setTyped(undefined))}
        />
      </label>
      <Problem
        message={
          isTaken ? "Another cluster has that name. Choose another, or merge the two." : undefined
        }
      />
      <div class="row nowrap">
        <Choice
          name="Merge with"
          value={other ? partner : ""}
          values={[
            ["", "choose…"],
            ...others.map(({ id, label }): [string, string] => [String(id), label]),
          ]}
          onChange={setPartner}
        />
        <button
          aria-disabled={!other}
          onClick={() => other && (merge(cluster, other), setPartner(""))}
        >
          Merge
        </button>
      </div>
    </>
  );
}

function ClusterList({ session, shown }: Props) {
  const { chosen, choose } = session.clustering;
  const [open, { clusters }] = [chosen(), shown.model];
  if (clusters.length === 0) return <NoText />;
  return (
    <List class="groups" items={clusters} first={48}>
      {(cluster) => (
        <Group
          key={cluster.id}
          number={clusters.indexOf(cluster) + 1}
          colour={cluster.id}
          name={cluster.label}
          size={counted(cluster.documents.length, "document")}
          terms={cluster}
          onToggle={() => choose(open === cluster.id ? undefined : cluster)}
        >
          {open === cluster.id && <Details session={session} shown={shown} cluster={cluster} />}
        </Group>
      )}
    </List>
  );
}

function Outliers({ session, shown: { model } }: Props) {
  const { outliers, report } = model;
  return (
    <section class="card" aria-labelledby="outliers">
      <h2 id="outliers">
        Outliers <span class="quiet">{numeral(outliers.length)} that fit no cluster well</span>
      </h2>
      <DocumentList catalogue={session.catalogue} ids={outliers} first={4} />
      {report.emptyDocuments > 0 && (
        <p class="quiet">
          In no cluster, for want of words: {counted(report.emptyDocuments, "document")}.
        </p>
      )}
    </section>
  );
}

export function Clusters({ session }: { session: Session }) {
  const { library, clustering } = session;
  if (!library.hasText) return <NoText />;
  const { change, edits, result } = clustering;
  const { count, useTags } = clustering.settings.value;
  const shown = result.value;
  return (
    <>
      <div class="columns">
        <section class="card" aria-labelledby="clusters">
          <h2 id="clusters">
            Clusters <span class="quiet">open one to rename or merge it</span>
          </h2>
          <div class="row">
            <CountChoice value={count} onChange={(count) => change({ count })} />
            <TagSwitch
              isOn={useTags}
              hasTags={library.hasTags}
              onChange={(useTags) => change({ useTags })}
            />
            <button
              aria-disabled={edits.value.length === 0}
              onClick={() => edits.value.length > 0 && clustering.undo()}
            >
              Undo
            </button>
          </div>
          <Warnings warnings={shown?.model.report.warnings} />
          {shown && <ClusterList session={session} shown={shown} />}
        </section>
        {shown && (
          <div class="stack beside">
            <OverTime shown={shown} chosen={clustering.chosen()} />
            <Outliers session={session} shown={shown} />
          </div>
        )}
      </div>
      {shown && (
        <TakeAway
          session={session}
          name="clusters"
          model={shown.model}
          rows={() => rowsOf(library, shown)}
          code={codeFor(library, shown)}
        />
      )}
    </>
  );
}
