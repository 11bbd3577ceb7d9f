// Small simulated libraries for the demo's tests.
import { SUBJECTS, plantedDocuments, plantedLog, seededRandom } from "../support/planted.js";

export const fileOf = (name, content) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(content),
});
export const jsonLines = (name, rows) =>
  fileOf(name, rows.map((row) => JSON.stringify(row)).join("\n"));
export const csv = (name, rows) =>
  fileOf(
    name,
    [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(",")).join("\n"),
  );

const random = seededRandom(2);
const SIZE = 90;

/** Stands in for the built-in library. Its log goes in order of time. */
export const SMALL = {
  documents: plantedDocuments(SIZE).map((document, index) => {
    const title = `No. ${index}: ${document.text.split(" ", 2).join(" ")}`;
    return { ...document, title, time: 1990 + (index % 30), fields: { title } };
  }),
  interactions: plantedLog(60, SIZE).map((row) => ({ ...row, time: Math.floor(1000 * random()) })),
};
export const SMALL_FILE = fileOf("speeches.json", JSON.stringify(SMALL));

/** Documents that have the same ids as `SMALL`, and other words. */
export const OTHER = SMALL.documents.map(({ id }, index) => {
  const words = ["hockey puck goal rink skate", "tulip daisy rose lily orchid"][index % 2].split(
    " ",
  );
  return { id, text: Array.from({ length: 12 }, () => words[Math.floor(5 * random())]).join(" ") };
});

const SPANISH = [
  "gobierno ministro elecciones partido congreso presidente votos ley",
  "equipo jugador estadio liga entrenador goles temporada torneo",
].map((words) => words.split(" "));

/** Under column names that no reader knows. */
export const SPANISH_ROWS = Array.from({ length: 40 }, (_, index) => {
  const word = () => SPANISH[index % 2][Math.floor(8 * random())];
  const joints = ["de la", "y el", "que los", "para las", "con una", "por el", "pero sus", "del"];
  const joint = () => joints[Math.floor(8 * random())];
  return {
    Cabecera: `Noticia ${index}`,
    Cuerpo: Array.from({ length: 14 }, () => `${joint()} ${word()}`).join(" "),
  };
});

export const wordsOf = (subject) => SUBJECTS[subject].split(" ");
