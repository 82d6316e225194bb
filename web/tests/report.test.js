// How a report is laid out, followed to the log, and copied.

import assert from "node:assert/strict";
import { fixture, saved, visit, whyoom } from "./visit.js";

const LOG = fixture("quickstart");

visit("the cause comes first, then the plan, other fixes and what will not help", async (user) => {
  await user.paste(LOG);
  assert.deepEqual(await user.page.locator("#output :is(h2, h3):visible").allInnerTexts(), [
    "Out of memory on GPU 0: PyTorch, loss, in cross_entropy_loss",
    "likely\nThe logits do not fit",
    "Plan: this should fit, in about 18.8 GiB",
    "Other fixes",
    "Won't help",
  ]);
  assert.doesNotMatch(await user.text("#fixes"), /batch/);
});

visit("memory is drawn to scale against the card", async ({ page, paste, json, text }) => {
  await paste(LOG);
  const { needed, room, parts } = JSON.parse(await json()).incidents[0].budget;
  const width = async (selector) => (await page.locator(selector).boundingBox()).width;
  const whole = await width(".bar");
  assert.ok(Math.abs((await width(".bar .card")) / whole - room / needed) < 0.01);
  assert.ok(Math.abs((await width(".bar .logits")) / whole - parts.logits / needed) < 0.01);
  assert.match(await text(".legend"), /logits\s+27\.8 GiB\s+8 × 2048 tokens × 151936 words/);
});

visit("the plan is copied as it is to be pasted", async ({ page, paste, json, clipboard }) => {
  await paste(LOG);
  const { code, command } = JSON.parse(await json()).incidents[0].plan;
  for (const [nth, expected] of [code, command].entries()) {
    await page.locator("#plan .copy").nth(nth).click();
    await page.locator("#plan .copy").nth(nth).getByText("Copied").waitFor();
    assert.equal(await clipboard(), expected);
  }
});

visit("with no clipboard the code is selected", async ({ page, paste }) => {
  await paste(LOG);
  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await page.locator("#plan .copy").first().click();
  assert.match(await page.evaluate(() => String(getSelection())), /^--per_device\S+ 2 \S+ 4$/);
});

for (const width of [1280, 360]) {
  visit(
    `each piece of evidence jumps to its line, at ${width} pixels`,
    async ({ page, paste, text }) => {
      const lines = ("loading\n".repeat(400) + LOG + "exiting\n".repeat(400)).split("\n");
      await paste(lines.join("\n"));
      const links = await page.locator(".cite:visible").all();
      assert.equal(links.length, 4);
      for (const link of links) {
        const number = Number((await link.innerText()).replace("line ", ""));
        await link.click();
        await page.waitForSelector(".line[aria-current]:focus");
        assert.equal(await text(".line[aria-current]"), `${number}\n${lines[number - 1]}`);
        const { y } = await page.locator("mark").boundingBox();
        const list = await page.locator("#lines").boundingBox();
        assert.ok(y > Math.max(list.y, 0) && y < Math.min(list.y + list.height, 700));
        await page.keyboard.press("Escape");
      }
    },
    { viewport: { width, height: 700 } },
  );
}

visit("the whole log can be reached from a cited line", async ({ page, pick, press }) => {
  await pick(saved("job.log", `first\n${"loading\n".repeat(200)}${LOG}`));
  await press("line 212");
  await press("Earlier lines");
  assert.equal(await page.locator(".line").first().innerText(), "1\nfirst");
});

visit("a bug report is shown, then copied, and is the command's masked Markdown", async (user) => {
  const input = LOG.replaceAll("/home/user/", "/home/marguerite/").replace(
    "--bf16",
    "--bf16 --hub_token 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",
  );
  await user.paste(input);
  await user.press("Copy as a bug report");
  await user.page.click("dialog .copy");
  await user.page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await user.clipboard();
  assert.equal(copied, await user.page.textContent("#markdown"));
  assert.equal(copied, whyoom(["-f=markdown"], { input }));
  assert.match(copied, /finetune\.py/);
  assert.doesNotMatch(copied, /marguerite|hf_Qm/);
});
