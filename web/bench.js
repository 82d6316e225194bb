// Times the built page, and prints the table in docs/performance.md.

import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PAGE, launch } from "./browser.js";

const RUNS = 11;
const STEP = "2025-03-04 10:00:00 INFO step 1041 | loss 0.4312 | lr 1e-4\n";

/** @type {(name: string) => string} */
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}.log`, import.meta.url), "utf8");

/** @type {(bytes: number) => string} */
const steps = (bytes) => STEP.repeat(Math.ceil(bytes / STEP.length));

/**
 * Runs in the page. Each time that it has answered and drawn, this measures from the user's last
 * act, or from the start of loading.
 */
function observe() {
  let [start, frame, stall] = [0, 0, 0];
  for (const act of ["paste", "beforeinput", "change"]) {
    addEventListener(act, (event) => (start ||= event.timeStamp), true);
  }
  const tick = () => {
    [stall, frame] = [Math.max(stall, start && performance.now() - frame), performance.now()];
    requestAnimationFrame(tick);
  };
  tick();
  const drawn = () => {
    performance.measure("answer", { start, detail: stall });
    [start, stall] = [0, 0];
  };
  new MutationObserver(() => {
    if (document.querySelector("[aria-busy=false]")) requestAnimationFrame(() => setTimeout(drawn));
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
}

/** @type {(page: import("playwright-core").Page) => Promise<{ duration: number, stall: number }>} */
function answered(page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        new PerformanceObserver((list, observer) => {
          const { duration, detail } = /** @type {PerformanceMeasure} */ (list.getEntries()[0]);
          observer.disconnect();
          performance.clearMeasures();
          resolve({ duration, stall: detail });
        }).observe({ type: "measure", buffered: true });
      }),
  );
}

const folder = mkdtempSync(join(tmpdir(), "whyoom-"));
const large = join(folder, "large.log");
for (let nth = 0; nth < 10; nth++) appendFileSync(large, steps(20 << 20));
appendFileSync(large, fixture("quickstart"));

const browser = await launch();
/** @type {Map<string, number[]>} */
const times = new Map();
/** @type {(what: string, time: number) => unknown} */
const record = (what, time) => times.set(what, [...(times.get(what) ?? []), time]);

for (let run = 0; run < RUNS; run++) {
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  /** @type {(what: string, text: string) => Promise<void>} */
  const paste = async (what, text) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.locator("#paste").selectText();
    await page.keyboard.press("ControlOrMeta+V");
    record(what, (await answered(page)).duration);
  };
  await page.addInitScript(observe);
  await page.goto(PAGE.href);
  record("ready to answer", (await answered(page)).duration);
  await paste("the first paste, an error of vLLM's", fixture("causes/kv-cache"));
  await paste("a paste of 40 KB", steps(40_000) + fixture("causes/activations"));
  await paste("the README's paste, with its plan", fixture("quickstart"));
  await page.focus("#changes-batch_size");
  await page.keyboard.press("6");
  record("another batch for it", (await answered(page)).duration);
  await page.setInputFiles("#picker", large);
  const { duration, stall } = await answered(page);
  record("a log of 200 MiB", duration);
  record("the longest frame meanwhile", stall);
  await page.close();
}

console.log(`Chromium ${browser.version()}, ${(statSync(PAGE).size / 1e6).toFixed(2)} MB\n`);
console.log("| what | median | worst |\n| --- | --: | --: |");
for (const [what, all] of times) {
  all.sort((one, other) => one - other);
  console.log(`| ${what} | ${all[RUNS >> 1]?.toFixed()} ms | ${all.at(-1)?.toFixed()} ms |`);
}
await browser.close();
rmSync(folder, { recursive: true });
