// The files of a site's folder that are no part of what it publishes.
import { baseName } from "./input-file.js";
import { isProse } from "./syntax.js";

const SETTINGS =
  /^(package(-lock)?|npm-shrinkwrap|[tj]sconfig(\..+)?|.+\.config|composer|deno|vercel|netlify|firebase|renovate|biome|manifest|.+\.11tydata|_category_|_meta)\.json$|^(robots|ads|humans|requirements)\.txt$/;
const SITE_ROOT = /^(package\.json|(hugo|config|_config)\.(toml|ya?ml)|mkdocs\.yml)$/;
const GENERATED = /(^|\/)_(site|layouts|includes|sass)\//;
/** These names mean output or templates only beside a site's settings. */
const GENERATED_AT_ROOT =
  /^(public|dist|build|out|static|themes|layouts|archetypes|resources|vendor)\//;
/** What comes with a data set or a project, and is no part of it. */
const PAPERWORK = /^(readme|licen[cs]e|changelog)\b/i;

/** Returns, for one of several files, why it is left out, or "paperwork" if no reader takes it. */
export function siteRules(paths: readonly string[], unread: readonly string[]) {
  const roots = [...paths, ...unread]
    .filter((path) => SITE_ROOT.test(baseName(path)))
    .map((path) => path.slice(0, -baseName(path).length));
  const hasNotes = paths.some((path) => isProse(path) && !PAPERWORK.test(baseName(path)));

  function reasonFor(path: string): string | undefined {
    if (/(^|\/)_drafts\//.test(path)) return "Left out: a draft.";
    if (SETTINGS.test(baseName(path))) return "Left out: a project's settings.";
    if (!hasNotes) return undefined;
    const isAtRoot = roots.some(
      (root) => path.startsWith(root) && GENERATED_AT_ROOT.test(path.slice(root.length)),
    );
    if (
      GENERATED.test(path) ||
      /(^|\/)_data\//.test(path) ||
      (isAtRoot && !/\.[ct]sv$/i.test(path))
    ) {
      return "Left out: a site's template, data or built page.";
    }
    return undefined;
  }

  const hasData = paths.some((path) => !isProse(path) && !reasonFor(path));
  const isPaperwork = (path: string) =>
    isProse(path) &&
    PAPERWORK.test(baseName(path)) &&
    (hasData || (hasNotes && roots.includes(path.slice(0, -baseName(path).length))));
  return { reasonFor, isPaperwork, hasNotes };
}
