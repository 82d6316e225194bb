// The page says what the command says.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FIXTURES, fixture, visit, whyoom } from "./visit.js";

const files = readdirSync(FIXTURES, { recursive: true })
  .filter((name) => /\.log$|report.*\.(md|json)$/.test(name))
  .map((name) => join(FIXTURES, name));

visit("every fixture gives the command's JSON", async ({ page, pick, json, settled }) => {
  assert.ok(files.length > 300);
  for (const file of files) {
    await page.dispatchEvent("#clear", "click");
    await settled();
    await pick(file);
    assert.equal(await json(), whyoom(["-f=json", basename(file)], { cwd: dirname(file) }), file);
    assert.doesNotMatch(await page.innerText("#output"), /undefined|\[object|NaN/, file);
  }
});

visit(
  "a paste does too, in Chinese",
  async ({ paste, json }) => {
    for (const input of ["quickstart", "causes/other-process", "probe/leak"].map(fixture)) {
      await paste(input);
      assert.equal(await json(), whyoom(["-f=json", "--lang=zh"], { input }));
    }
  },
  { locale: "zh-CN" },
);
