// Questions, other settings, and a job that has not run.

import assert from "node:assert/strict";
import { fixture, saved, visit, whyoom } from "./visit.js";

const BATCH = "What is the batch size on each device?";
const MORE = "Other settings, as --set takes them";
const sets = (...settings) => ["-f=json", ...settings.map((setting) => `--set=${setting}`)];

visit("each answer leads to the next question, and at last to a plan", async (user) => {
  const input = fixture("causes/activations-bare");
  await user.paste(input);
  assert.ok(await user.page.isHidden("#plan"));
  await user.page.getByLabel(BATCH).focus();
  for (const digit of "32") {
    await user.page.keyboard.press(digit);
    await user.settled();
  }
  await user.enter("Which model is it?", "bert-base");
  await user.enter("How many tokens are in the longest sequence?", "512");
  const answers = sets("batch_size=32", "model=bert-base", "seq_len=512");
  assert.equal(await user.json(), whyoom(answers, { input }));
  assert.match(await user.text("#plan"), /Lower the batch from 32 to 16/);
});

visit("a question with few answers is a list", async ({ paste, choose, json }) => {
  const input = fixture("causes/activations-bare").trim().split("\n").at(-1);
  await paste(input);
  await choose("When does it fail?", "after some steps");
  assert.equal(await json(), whyoom(sets("when=later"), { input }));
});

visit("a bad answer is refused beside its field, and counts for nothing", async (user) => {
  await user.paste(fixture("causes/activations-bare"));
  const before = await user.json();
  await user.enter(BATCH, "many");
  assert.match(await user.text("#answers"), /Enter a whole number above 0\./);
  assert.equal(await user.json(), before);
});

visit("an answer outlives an edit, and not its failure", async ({ page, paste, enter, json }) => {
  const batch = async () => JSON.parse(await json()).incidents[0].settings.batch_size;
  await paste(fixture("causes/activations-bare"));
  await enter(BATCH, "３２");
  await page.focus("#paste");
  await paste(`starting\n${fixture("causes/activations-bare")}`);
  assert.equal(await batch(), 32);
  await paste(fixture("quickstart"));
  assert.equal(await batch(), 8);
});

visit("a refused value gets no verdict", async ({ press, enter, text, page }) => {
  await press("Will an 8B model train on a 4090?");
  await enter("Length in tokens", "8k");
  assert.ok(await page.isHidden("#memory"));
  await press("Fine-tuning an LLM");
  await enter("Batch", "2");
  await enter("Card, or GiB", "a100");
  assert.match(await text("#changes"), /the nearest are a100-40gb, a100-80gb/);
  assert.doesNotMatch(await text("#memory"), /fit/);
});

visit("fields give way to a job that is pasted later", async ({ press, paste, enter, text }) => {
  await press("Will an 8B model train on a 4090?");
  await paste("vllm serve Qwen/Qwen2.5-0.5B --max-model-len 4096");
  assert.match(await text("#memory"), /device of 23\.6 GiB[^]*494 M parameters/);
  await enter(MORE, "gpus=1, card=16");
  assert.match(await text("#memory"), /device of 16\.0 GiB/);
});

visit("another batch, length or card redoes the budget and the plan", async (user) => {
  await user.paste(fixture("quickstart"));
  await user.enter("Batch", "16");
  assert.match(await user.text("#memory"), /does not fit[^]*16 × 2048 tokens/);
  assert.match(
    await user.text("#plan"),
    /--gradient_accumulation_steps 8[^]*changes that you entered/,
  );
  await user.enter("Length in tokens", "256");
  assert.match(await user.text("#memory"), /should fit[^]*16 × 256 tokens/);
  assert.ok(await user.page.isHidden("#plan"));
  await user.enter("Card, or GiB", "t4");
  assert.match(await user.text("#memory"), /does not fit on a device of 14\./);
  await user.press("Back to the run that failed");
  assert.match(await user.text("#memory"), /^Needs 37\.9 GiB/);
});

visit("with no log it is whyoom fit", async ({ enter, choose, json, press, page }) => {
  await enter("Model", "llama-3-8b");
  assert.match(await page.innerText("#planned"), /Enter a card such as/);
  await enter("Card, or GiB", "a100-40gb");
  await enter("Length in tokens", "4096");
  await enter("Batch", "2");
  await choose("LoRA", "yes");
  await enter(MORE, "--set dtype=bf16 lora_rank=64");
  const job = ["task=training", "model=llama-3-8b", "seq_len=4096", "batch_size=2", "lora=on"];
  const args = ["fit", "--card=a100-40gb", ...sets(...job, "dtype=bf16", "lora_rank=64")];
  assert.equal(await json(), whyoom(args));
  assert.equal(JSON.parse(await json()).plan.fits, true);
  await press("Copy as a bug report");
  await page.waitForSelector("dialog");
  assert.equal(await page.innerText("#markdown"), whyoom(args.with(2, "-f=markdown")));
});

visit("a command or a configuration file is a job that has not run", async (user) => {
  await user.paste("vllm serve Qwen/Qwen2.5-7B --max-model-len 32768");
  assert.ok(await user.page.isHidden("#memory"));
  await user.enter("Card, or GiB", "rtx4090");
  assert.match(await user.text("#memory"), /should fit[^]*32768 tokens/);
  await user.enter("Context in tokens", "400000");
  assert.match(await user.text("#memory"), /does not fit/);
  await user.press("Start over");
  const yaml = "model_name_or_path: Qwen/Qwen2.5-7B\nfinetuning_type: lora\ncutoff_len: 4096\n";
  await user.pick(saved("sft.yaml", yaml));
  await user.enter("Card, or GiB", "rtx4090");
  assert.equal(await user.json(), whyoom(["fit", "--card=rtx4090", "-f=json", "sft.yaml"]));
});
