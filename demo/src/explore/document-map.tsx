import { type ZoomTransform, least, maxIndex, median, select, zoom, zoomIdentity } from "d3";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { colourOf, tint } from "../shared/colours.js";
import { useWidth } from "../shared/use-width.js";
import { openDocument } from "../state/route.js";
import type { Session } from "../state/session.js";
import type { Exploration } from "./topics.js";

const MARGIN = 18;
const REACH = 14;

/** Each group's middle document, the largest group first. */
function middlesOf({ groups, topics, mixtures }: Exploration, positions: Float32Array) {
  return topics
    .map((_, topic) => ({
      topic,
      members: [...groups.keys()].filter((index) => groups[index] === topic),
    }))
    .sort((a, b) => b.members.length - a.members.length)
    .map(({ topic, members }) => {
      const [x, y] = [0, 1].map(
        (axis) => median(members, (index) => positions[2 * index + axis]) ?? 0,
      );
      const distance = (index: number) =>
        Math.hypot(positions[2 * index] - x, positions[2 * index + 1] - y);
      return {
        topic,
        index: least(members, distance) ?? maxIndex(mixtures, (mixture) => mixture[topic]),
      };
    });
}

export function DocumentMap({ session, shown }: { session: Session; shown: Exploration }) {
  const { documents } = session.library;
  const { layout, chosen, nameOf } = session.topics;
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(holder);
  const height = Math.min(Math.max(Math.round(width * 0.75), 300), 560);
  const [view, setView] = useState<ZoomTransform>(zoomIdentity);
  const positions = layout.value?.of === shown ? layout.value.positions : undefined;
  const middles = useMemo(() => (positions ? middlesOf(shown, positions) : []), [positions]);
  const { groups } = shown;
  const topic = chosen.value;

  const xOf = (index: number) =>
    view.applyX(MARGIN + (positions?.[2 * index] ?? 0) * (width - 2 * MARGIN));
  const yOf = (index: number) =>
    view.applyY(MARGIN + (positions?.[2 * index + 1] ?? 0) * (height - 2 * MARGIN));

  // The wheel and one finger scroll the page, unless the map is already zoomed in.
  const zooming = useMemo(
    () =>
      zoom<HTMLCanvasElement, unknown>()
        .scaleExtent([1, 30])
        .filter((event: MouseEvent | TouchEvent) =>
          event.type === "wheel"
            ? event.ctrlKey
            : !("touches" in event) ||
              event.touches.length > 1 ||
              canvas.current?.dataset.zoomed === "true",
        )
        .on("zoom", ({ transform }: { transform: ZoomTransform }) => setView(transform)),
    [],
  );
  const zoomBy = (factor: number) =>
    canvas.current && zooming.scaleBy(select(canvas.current), factor);
  useEffect(() => {
    if (!canvas.current) return;
    zooming.translateExtent([
      [0, 0],
      [width, height],
    ]);
    select(canvas.current).call(zooming).call(zooming.transform, zoomIdentity);
  }, [width, positions]);

  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    [context.canvas.width, context.canvas.height] = [
      width * devicePixelRatio,
      height * devicePixelRatio,
    ];
    if (!positions) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    const radius = Math.min(Math.max(width / 7 / Math.sqrt(groups.length), 1.1), 6) * view.k ** 0.4;
    const colours = shown.topics.map((_, group) => colourOf(group));
    groups.forEach((group, index) => {
      context.globalAlpha = topic === undefined || topic === group ? 0.8 : 0.12;
      context.fillStyle = colours[group];
      context.beginPath();
      context.arc(xOf(index), yOf(index), radius, 0, 2 * Math.PI);
      context.fill();
    });
  }, [positions, view, width, topic]);

  const documentAt = ({ offsetX, offsetY }: MouseEvent) => {
    const distance = (index: number) => Math.hypot(xOf(index) - offsetX, yOf(index) - offsetY);
    const nearest = least(groups.keys(), distance) ?? 0;
    return positions && distance(nearest) < REACH ? documents[nearest] : undefined;
  };
  // A label that would cover the chosen topic's, or a larger group's, is left out until the map is zoomed.
  const labels: { topic: number; x: number; y: number; half: number }[] = [];
  const isChosen = (middle: { topic: number }) => Number(middle.topic === chosen.value);
  for (const { topic, index } of middles.toSorted((a, b) => isChosen(b) - isChosen(a))) {
    const half = Math.min(3.5 * nameOf(topic).length + 10, 110);
    const [x, y] = [Math.min(Math.max(xOf(index), half), width - half), yOf(index)];
    const isHidden = labels.some(
      (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 22,
    );
    if (!isHidden && xOf(index) > 0 && xOf(index) < width) labels.push({ topic, x, y, half });
  }

  return (
    <section class="card beside" aria-labelledby="map">
      <div class="row">
        <h2 id="map" class="grow">
          Map <span class="quiet">near points share topics</span>
        </h2>
        <button class="repeats" aria-label="Zoom in" onClick={() => zoomBy(1.6)}>
          +
        </button>
        <button class="repeats" aria-label="Zoom out" onClick={() => zoomBy(1 / 1.6)}>
          −
        </button>
      </div>
      <div ref={holder} class="map" style={{ height: `${height}px` }}>
        <canvas
          ref={canvas}
          role="img"
          aria-label="The documents as points, coloured by topic. Each topic in the list opens on its documents."
          data-zoomed={String(view.k > 1)}
          onClick={(event) => {
            const document = documentAt(event);
            if (document) openDocument(document.id);
          }}
          onMouseMove={(event) => (event.currentTarget.title = documentAt(event)?.title ?? "")}
        />
        {labels.map(({ topic, x, y }) => (
          <span
            key={topic}
            class={topic === chosen.value ? "map-label chosen" : "map-label"}
            style={{ ...tint(topic), left: `${x}px`, top: `${y}px` }}
          >
            {nameOf(topic)}
          </span>
        ))}
        {layout.status.value === "running" && <p class="waiting quiet">{layout.label}…</p>}
      </div>
    </section>
  );
}
