// Run each night, beside the day's export of views.csv (user, item, time).
import { copyFile, mkdir, rename, writeFile } from "node:fs/promises";
import { trainRecommender } from "shelfwise";
import { readDocuments, readInteractions } from "shelfwise/io";
import { build } from "esbuild";

const recommender = await trainRecommender({
  interactions: await readInteractions("views.csv"),
  items: await readDocuments("products.csv"),
});
const bytes = await recommender.publish({ fields: ["title", "category", "price"] });
recommender.dispose();

await mkdir("site", { recursive: true });
// A visitor gets last night's file or tonight's, and never half of one.
await writeFile("site/shop.shelf.new", bytes);
await rename("site/shop.shelf.new", "site/shop.shelf");
for (const file of ["index.html", "style.css"]) await copyFile(file, `site/${file}`);
await build({
  entryPoints: ["page.js"],
  outdir: "site",
  bundle: true,
  format: "esm",
  minify: true,
});
