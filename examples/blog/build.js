// Writes site/: a page for each post, and the one file that every page ranks from.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { trainRecommender } from "shelfwise";
import { readDocuments } from "shelfwise/io";
import { build } from "esbuild";

const posts = (await readDocuments("posts")).map((post) => ({
  ...post,
  fields: { title: post.title, url: post.id.replace(/^.*\/|\.md$/g, "") + ".html" },
}));
const escape = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const page = ({ id, title, text }) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${escape(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css">
<script type="module" src="page.js"></script>
<article data-id="${escape(id)}">
  <h1>${escape(title)}</h1>
  <p>${escape(text.replace(title, ""))}</p>
</article>
<nav id="related" hidden><h2>Related posts</h2><ul></ul></nav>
<nav id="next" hidden><h2>Read next, for you</h2><ul></ul></nav>`;

await mkdir("site", { recursive: true });
for (const post of posts) await writeFile(`site/${post.fields.url}`, page(post));
await writeFile("site/index.html", page(posts[0]));
await copyFile("style.css", "site/style.css");
await build({
  entryPoints: ["page.js"],
  outdir: "site",
  bundle: true,
  format: "esm",
  minify: true,
});

const recommender = await trainRecommender({ items: posts });
await writeFile("site/posts.shelf", await recommender.publish({ fields: ["title", "url"] }));
recommender.dispose();
