// Puts the page's markup, style, scripts and WebAssembly into one file. Run by scripts/build-page.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);

/** @type {(entry: string, define?: Record<string, string>) => string} */
function bundle(entry, define = {}) {
  const { outputFiles } = buildSync({
    absWorkingDir: import.meta.dirname,
    entryPoints: [`./page/${entry}`],
    alias: { "whyoom-web": "../target/web/whyoom_web.js" },
    loader: { ".log": "text", ".gz": "binary" },
    target: ["chrome123", "firefox121", "safari17.5"],
    charset: "utf8",
    bundle: true,
    minify: true,
    write: false,
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @type {(text: string) => string} */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const wasm = "../target/web/whyoom_web_bg.wasm";
writeFileSync(`${wasm}.gz`, gzipSync(readFileSync(wasm), { level: 9 }));

const style = bundle("style.css");
const script = bundle("main.ts", { WORKER_SOURCE: JSON.stringify(bundle("worker.ts")) });
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** @type {Record<string, string>} */
const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
};
const markup = readFileSync("page/index.html", "utf8");
const page = markup.replace(/<!-- (\w+) -->/g, (comment, name) => parts[name] ?? comment);
writeFileSync("../target/whyoom.html", page);
console.log(`target/whyoom.html: ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB`);
