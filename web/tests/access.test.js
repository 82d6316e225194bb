// Both languages and themes, a phone, the keyboard, and eyes that see no colour.

import assert from "node:assert/strict";
import axe from "axe-core";
import { PAGE } from "../browser.js";
import { fixture, visit } from "./visit.js";

const lightness = (page) =>
  page.evaluate(() =>
    Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)),
  );

for (const [colorScheme, locale, width] of [
  ["light", "en-US", 1280],
  ["dark", "zh-CN", 1280],
  ["dark", "en-US", 320],
  ["light", "zh-CN", 320],
]) {
  visit(
    `${colorScheme}, ${locale}, ${width} pixels: each example fits and passes axe`,
    async ({ page, settled }) => {
      assert.equal((await lightness(page)) > 128, colorScheme === "light");
      await page.evaluate(axe.source);
      const check = async () => {
        await page.evaluate(() =>
          Promise.allSettled(document.getAnimations().map((one) => one.finished)),
        );
        const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      };
      await check();
      for (const example of (await page.locator(".example").all()).reverse()) {
        await example.click();
        await settled();
        await check();
      }
      for (const [opener, opened] of [
        [".cite", "#viewer"],
        ["#share", "dialog"],
      ]) {
        await page.locator(opener).first().click();
        await page.waitForSelector(opened);
        await check();
        await page.keyboard.press("Escape");
      }
    },
    { colorScheme, locale, viewport: { width, height: 700 } },
  );
}

visit("the theme and the language can be switched, and answers stay", async (user) => {
  await user.paste(fixture("causes/activations-bare"));
  await user.enter("What is the batch size on each device?", "32");
  await user.press("Dark");
  assert.ok((await lightness(user.page)) < 128);
  await user.press("中文");
  assert.equal(await user.page.getByLabel("每张卡上的 batch size 是多少？").inputValue(), "32");
  assert.match(await user.text("#failure"), /GPU 0 显存不足/);
  assert.match(await user.text("header"), /English\s+浅色/);
  assert.match(user.page.url(), /\?lang=zh$/);
});

visit(
  "a link can name its language",
  async ({ page }) => {
    assert.equal(await page.getAttribute("html", "lang"), "zh-Hans");
    for (const words of await page.locator("[data-say]").allTextContents()) {
      assert.match(words, /\p{Script=Han}|^English$|^ComfyUI$/u);
    }
  },
  { address: `${PAGE.href}?lang=zh` },
);

visit("the keyboard alone does it all", async ({ page, paste, settled, text, clipboard }) => {
  const focused = () =>
    page.evaluate(() => (document.activeElement.labels?.[0] ?? document.activeElement).innerText);
  const tabTo = async (name) => {
    for (let nth = 0; (await focused()) !== name; nth++) {
      assert.ok(nth < 40, name);
      await page.keyboard.press("Tab");
    }
  };
  await paste(fixture("quickstart"));
  await tabTo("Choose files");
  await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Space")]);

  await tabTo("line 10");
  await page.keyboard.press("Enter");
  await page.waitForSelector(".line:focus");
  await page.keyboard.press("Escape");
  assert.equal(await focused(), "line 10");

  await tabTo("Batch");
  await page.keyboard.type("16");
  await settled();
  assert.match(await text("#status"), /does not fit/);
  await tabTo("Copy as a bug report");
  await page.keyboard.press("Enter");
  await page.waitForSelector("dialog .copy:focus");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await clipboard(), /^<!-- whyoom report -->/);
});

visit("the parts of a picture differ in pattern, and not in colour alone", async (user) => {
  for (const name of ["quickstart", "causes/other-process"]) {
    await user.paste(fixture(name));
    const looks = await user.page.locator(".legend .part").evaluateAll((parts) =>
      parts.map((part) => {
        const { backgroundImage, borderStyle } = getComputedStyle(part);
        return backgroundImage.replace(/rgba?\(.*?\)/g, "") + borderStyle;
      }),
    );
    assert.ok(looks.length >= 4);
    assert.equal(new Set(looks).size, looks.length);
  }
});
