// Nothing leaves the page, and nothing in a log becomes part of it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { PAGE } from "../browser.js";
import { fixture, saved, visit } from "./visit.js";

const requests = [];
const host = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(PAGE));
}).listen(0, "127.0.0.1");
await once(host, "listening");
after(() => host.close());
const address = `http://127.0.0.1:${host.address().port}/`;

visit(
  "it works offline from a file",
  async ({ paste, text }) => {
    await paste(fixture("quickstart"));
    assert.match(await text("#plan"), /this should fit/);
  },
  { offline: true },
);

visit(
  "a static host hears of the page alone, whatever the page or its worker tries",
  async ({ page, paste, text }) => {
    await paste(fixture("quickstart"));
    assert.match(await text("#plan"), /this should fit/);
    const fetches = (to) => fetch(to).then(Boolean, () => false);
    assert.equal(await page.evaluate(fetches, `${address}page`), false);
    assert.equal(await page.workers()[0].evaluate(fetches, `${address}worker`), false);
    const refused = await page.evaluate(async (to) => {
      const kinds = new Set();
      addEventListener("securitypolicyviolation", (event) => kinds.add(event.effectiveDirective));
      const tags = [`img src=${to}`, `iframe src=${to}`, `link rel=stylesheet href=${to}`];
      const markup = [...tags, `script src=${to}`].map((tag) => `<${tag}></${tag.split(" ")[0]}>`);
      document.body.append(document.createRange().createContextualFragment(markup.join("")));
      navigator.sendBeacon(to);
      for (let turn = 0; kinds.size < 5 && turn < 500; turn++)
        await new Promise(requestAnimationFrame);
      return [...kinds].sort().join(" ");
    }, `${address}leak`);
    assert.equal(refused, "connect-src frame-src img-src script-src-elem style-src-elem");
    assert.deepEqual(requests, ["/"]);
  },
  { address, allowed: /Content Security Policy|\/leak$/ },
);

visit("markup in a log or in its name stays text", async ({ page, pick, press, text }) => {
  const markup = "<img/src=x/onerror=alert(1)><kbd>";
  const log = fixture("quickstart")
    .replace("--bf16", `--bf16 --run_name '${markup}'`)
    .replace("<module>", "<kbd>");
  await pick([saved("<kbd>job.log", log), saved("<kbd>.zip", "PK\x03\x04")]);
  await press("<kbd>job.log:1");
  await press("Copy as a bug report");
  await page.waitForSelector("dialog");
  for (const part of ["#plan", "#lines", "#markdown"]) {
    assert.ok((await text(part)).includes(markup), part);
  }
  assert.match(await text("#failure"), /finetune\.py:96 in <kbd>[^]*<kbd>\.zip: this is zip data/);
  assert.equal(await page.locator("img, kbd").count(), 0);
});

visit("a failure of the worker is told, and the next paste is read", async (user) => {
  await user.page.workers()[0].evaluate(() => (TextEncoder.prototype.encode = null));
  await user.paste(fixture("quickstart"));
  assert.match(await user.text("#output"), /^whyoom failed in this browser: .*TypeError[^\n]*$/);
  await user.paste(fixture("causes/kv-cache"));
  assert.match(await user.text("#output"), /^Out of memory/);
});
