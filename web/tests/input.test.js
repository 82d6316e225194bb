// Every way in, and input that is no log.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fixture, saved, visit, whyoom } from "./visit.js";

const LOG = fixture("quickstart");
const HEADLINE = /Out of memory on GPU 0/;
const STEP = "2025-03-04 10:00:00 INFO step 1041 | loss 0.4312 | lr 1e-4\n";
const steps = (mebibytes) => STEP.repeat(Math.ceil((mebibytes << 20) / STEP.length));

visit("a paste is answered with no button, wherever the focus is", async (user) => {
  await user.paste(LOG);
  assert.match(await user.text("#failure"), HEADLINE);
  await user.page.click("h1");
  await user.paste(fixture("causes/kv-cache"));
  assert.match(await user.text("#failure"), /KV cache does not fit/);
  await user.page.keyboard.press("ControlOrMeta+Z");
  assert.equal(await user.page.inputValue("#paste"), LOG);
  await user.press("Start over");
  assert.ok(await user.page.isHidden("#failure"));
});

visit("a long paste is read whole, and not laid out", async ({ page, paste, text }) => {
  await paste(fixture("causes/retention"));
  await paste(steps(2) + LOG);
  assert.match(await text("#failure"), HEADLINE);
  assert.match(await text("#files"), /pasted\.log/);
  assert.equal(await page.inputValue("#paste"), "");
});

visit("each example gives its own advice in one click", async ({ page, settled, text }) => {
  const verdicts = new Set();
  for (const example of await page.locator(".example").all()) {
    await example.click();
    await settled();
    assert.ok(await page.locator(".snippet").first().isVisible());
    verdicts.add(await text("#diagnosis"));
  }
  assert.equal(verdicts.size, 6);
});

visit("an example gives way to the user's own file", async ({ press, pick, json }) => {
  await press("Fine-tuning an LLM");
  await pick(saved("own.log", fixture("causes/retention")));
  assert.equal(await json(), whyoom(["-f=json", "own.log"]));
});

visit("dropped files are one job", async ({ page, settled, json, text }) => {
  const files = {
    "job.log": `$ llamafactory-cli train sft.yaml\n${LOG.slice(LOG.indexOf("Traceback"))}`,
    "sft.yaml":
      "model_name_or_path: Qwen/Qwen2.5-1.5B\ncutoff_len: 2048\nper_device_train_batch_size: 8\n",
  };
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const name in files) transfer.items.add(new File([files[name]], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  assert.ok(await page.isVisible("#veil"));
  await page.dispatchEvent("#veil", "drop", { dataTransfer });
  await settled();

  Object.entries(files).forEach(([name, content]) => saved(name, content));
  assert.equal(await json(), whyoom(["-f=json", "job.log", "sft.yaml"]));
  assert.match(await text("#output"), /in sft\.yaml, line \d:\s+per_device_train_batch_size: \d/);
  await page.getByRole("button", { name: "sft.yaml:" }).first().click();
  assert.match(await text(".line[aria-current]"), /cutoff_len|per_device|Qwen/);
});

visit("compressed logs, notebooks and UTF-16 are read, and their lines shown", async (user) => {
  const outputs = [{ output_type: "error", traceback: LOG.split("\n") }];
  const forms = {
    "job.log.gz": gzipSync(LOG),
    "job.log.zst": storedAsZstd(Buffer.from(LOG)),
    "job.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source: [], outputs }] }, null, 1),
    "job.txt": Buffer.from(`\ufeff${LOG.replaceAll("\n", "\r\n")}`, "utf16le"),
  };
  for (const [name, content] of Object.entries(forms)) {
    await user.pick(saved(name, content));
    assert.equal(await user.json(), whyoom(["-f=json", name]));
    await user.page.locator(".cite").first().click();
    assert.match(await user.text(".line[aria-current]"), /Tried to allocate 9\.27 GiB/);
    await user.press(`Remove ${name}`);
  }
});

/** One frame of one raw block. */
function storedAsZstd(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

visit("a file replaces one of its name, unless they come together", async ({ pick, json }) => {
  const file = (text) => ({ name: "err.log", mimeType: "text/plain", buffer: Buffer.from(text) });
  await pick(file(STEP));
  await pick([file(STEP), file(LOG)]);
  const { files, incidents } = JSON.parse(await json());
  assert.deepEqual([files, incidents[0].file], [["err.log", "2/err.log"], "2/err.log"]);
});

visit("what is no failure, or no log, gets a clear message", async (user) => {
  const huge = saved("huge.log", "");
  truncateSync(huge, 2 ** 31 + 1);
  const messages = [
    [saved("healthy.log", `${LOG.split("\n")[0]}\n${STEP}`), /No out-of-memory failure found/],
    [saved("empty.log", ""), /This file is empty/],
    [saved("weights.bin", readFileSync(process.execPath).subarray(0, 1e5)), /is binary data/],
    [saved("logs.zip", "PK\x03\x04"), /zip data, which whyoom cannot read; unpack it first/],
    [saved("cut.log.gz", gzipSync(steps(1)).subarray(0, 900)), /cut off or damaged/],
    [huge, /over the page's limit of 2 GiB/],
    [Array.from({ length: 101 }, (_, nth) => saved(`${nth}.log`, STEP)), /100 files at most/],
  ];
  for (const [files, message] of messages) {
    await user.pick(files);
    assert.match(await user.text("main"), message);
    await user.press("Start over");
    assert.doesNotMatch(await user.text("main"), message);
  }
});

visit("a file that has gone is named, and the rest are read", async ({ page, settled, text }) => {
  const paths = [saved("gone.log", STEP), saved("job.log", LOG)];
  await page.evaluate(() =>
    addEventListener("change", (event) => event.stopPropagation(), { capture: true, once: true }),
  );
  await page.setInputFiles("#picker", paths);
  await page.evaluate(() => document.querySelector("#picker").files[0].size);
  rmSync(paths[0]);
  await page.dispatchEvent("#picker", "change");
  await settled();
  assert.match(await text("#files li:first-child"), /gone\.log[^]*cannot be read/);
  assert.match(await text("#failure"), HEADLINE);
});

visit("200 MiB are streamed with progress, while the page answers", async (user) => {
  const [path, piece] = [saved("large.log", ""), steps(20)];
  for (let nth = 0; nth < 10; nth++) appendFileSync(path, nth === 5 ? LOG + piece : piece);
  await user.page.evaluate(() => {
    window.shares = new Set();
    new MutationObserver(([{ target }]) => window.shares.add(target.position)).observe(
      document.querySelector("#files"),
      { subtree: true, attributeFilter: ["value"] },
    );
  });
  await user.pick(path);
  // Each was drawn by the page's own thread, in a turn of its own.
  const shares = await user.page.evaluate(() => [...window.shares]);
  assert.ok(shares.filter((share) => share > 0 && share < 1).length > 100, String(shares));
  assert.equal(await user.json(), whyoom(["-f=json", "large.log"]));
  await user.page.locator(".cite").first().click();
  assert.match(await user.text(".line[aria-current]"), /^1777\d{3}\s+torch\.OutOfMemoryError/);
});

visit("a file that would take hours can be taken away", async (user) => {
  const layer = (bytes) => Buffer.concat(Array(1000).fill(gzipSync(bytes)));
  await user.paste(LOG);
  await user.page.setInputFiles("#picker", saved("endless.gz", layer(layer(steps(8)))));
  await user.page.waitForSelector("progress");
  await user.press("Remove endless.gz");
  assert.equal(await user.json(), whyoom(["-f=json"], { input: LOG }));
});
