// Opens the built page, and runs the command beside it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { PAGE, launch } from "../browser.js";

const ROOT = join(import.meta.dirname, "../..");
export const FIXTURES = join(ROOT, "fixtures");
export const scratch = mkdtempSync(join(tmpdir(), "whyoom-"));

const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const fixture = (name) => readFileSync(join(FIXTURES, `${name}.log`), "utf8");

export function saved(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

export function whyoom(args, { input = "", cwd = scratch } = {}) {
  const options = { input, cwd, encoding: "utf8", env: { LC_ALL: "C" } };
  const { error, stdout } = spawnSync(join(ROOT, "target/debug/whyoom"), args, options);
  assert.ifError(error);
  return stdout;
}

/** A test on a fresh page, which also fails if that makes a request or logs an error. */
export function visit(title, body, { address = PAGE.href, allowed, ...options } = {}) {
  test(title, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ locale: "en-US", permissions, ...options });
    const page = await context.newPage();
    const faults = [];
    context.on("request", (request) => {
      const isOwn = request.url() === address || /^(blob|data):/.test(request.url());
      if (!isOwn) faults.push(request.url());
    });
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    try {
      await page.goto(address);
      const user = actions(page);
      await user.settled();
      await body(user);
      assert.deepEqual(
        faults.filter((fault) => !allowed?.test(fault)),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

function actions(page) {
  const settled = () => page.waitForSelector("#output[aria-busy=false]", { state: "attached" });
  const thenSettle =
    (action) =>
    async (...args) => {
      await action(...args);
      await settled();
    };
  return {
    page,
    settled,
    paste: thenSettle(async (text) => {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await page.keyboard.press("ControlOrMeta+A");
      await page.keyboard.press("ControlOrMeta+V");
    }),
    pick: thenSettle((files) => page.setInputFiles("#picker", files)),
    press: thenSettle((name) => page.getByRole("button", { name, exact: true }).first().click()),
    enter: thenSettle((label, value) => page.getByLabel(label, { exact: true }).fill(value)),
    choose: thenSettle((label, value) =>
      page.getByLabel(label, { exact: true }).selectOption(value),
    ),
    text: (selector) => page.locator(selector).innerText(),
    json: () => page.locator("#json").textContent(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}
