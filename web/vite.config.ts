import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Every browser that runs the engine reads WOFF2, so KaTeX's other two formats are left out. */
const onlyWoff2: Plugin = {
  name: "only-woff2",
  enforce: "pre",
  transform: (code, id) =>
    /katex.*\.css$/.test(id) ? code.replace(/,\s*url\([^)]*\.(woff|ttf)\) format\([^)]*\)/g, "") : undefined,
};

/** Tells the service worker the names of the site's files, and a digest that changes when any does. */
const offline: Plugin = {
  name: "offline",
  enforce: "post",
  generateBundle(_, bundle) {
    const { "offline.js": worker, ...others } = bundle;
    const digest = createHash("sha256");
    for (const file of Object.values(others)) digest.update(file.type === "chunk" ? file.code : file.source);
    const copied = readdirSync("public");
    for (const name of copied) digest.update(readFileSync(`public/${name}`));
    const site = JSON.stringify({ files: [...Object.keys(others), ...copied], digest: digest.digest("hex") });
    if (worker?.type === "chunk") worker.code = `const SITE = ${site};\n${worker.code}`;
  },
};

export default defineConfig({
  base: "./",
  plugins: [onlyWoff2, offline],
  server: { fs: { allow: [".."] } },
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rollupOptions: {
      input: { index: "index.html", offline: "src/offline.ts" },
      output: { entryFileNames: ({ name }) => (name === "offline" ? "offline.js" : "assets/[name]-[hash].js") },
    },
  },
});
