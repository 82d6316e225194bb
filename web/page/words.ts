// The page's own words. Those of a report come from the library.

export type Lang = "en" | "zh";

const PHRASES = {
  title: ["whyoom: why did my job run out of memory?", "whyoom：任务为什么显存不足？"],
  tagline: ["Why did my job run out of memory?", "任务为什么显存不足？"],
  otherLanguage: ["中文", "English"],
  dark: ["Dark", "深色"],
  light: ["Light", "浅色"],
  paste: ["Paste a traceback or a log", "粘贴报错信息或日志"],
  pasteHint: [
    "torch.OutOfMemoryError: CUDA out of memory…\n\nThe command that started the job helps too. Or drop files here: logs, .gz, notebooks, train.yaml.",
    "torch.OutOfMemoryError: CUDA out of memory…\n\n最好连同启动命令一起粘贴。也可以拖入文件：日志、.gz、notebook、train.yaml。",
  ],
  pick: ["Choose files", "选择文件"],
  clear: ["Start over", "清空"],
  drop: ["Drop to read. Nothing is uploaded.", "松开即可读取，不会上传。"],
  private: [
    "Nothing is uploaded. This page is one file, and works offline.",
    "不会上传任何内容。本页只是一个文件，可以离线使用。",
  ],
  examples: ["Or try one", "或者看看示例"],
  fineTune: ["Fine-tuning an LLM", "微调大模型"],
  vllm: ["vLLM won't start", "vLLM 无法启动"],
  comfyui: ["ComfyUI", "ComfyUI"],
  sharedCard: ["A shared GPU", "共用的显卡"],
  bare: ["A bare traceback", "只有报错信息"],
  noLog: ["Will an 8B model train on a 4090?", "4090 能训练 8B 模型吗？"],

  intro: ["Get the cause, and one change to paste", "找出原因，给出一处可以直接粘贴的修改"],
  introRead: [
    "whyoom reads the errors of PyTorch, TensorFlow, JAX, PaddlePaddle, vLLM, llama.cpp, Slurm and more.",
    "whyoom 能读懂 PyTorch、TensorFlow、JAX、飞桨、vLLM、llama.cpp、Slurm 等的报错。",
  ],
  introWhy: [
    "It works out where the memory went, and shows the arithmetic and the lines that it rests on.",
    "它算出显存用在了哪里，并给出算式和所依据的日志行。",
  ],
  introFix: [
    "It gives the fix in your own tool's options. When the log cannot tell, it says so.",
    "它用你所用工具的参数写出修改方法；仅凭日志无法确定时，也会直说。",
  ],

  remove: ["Remove", "移除"],
  empty: ["This file is empty.", "这个文件是空的。"],
  unreadable: [
    "This cannot be read. If it has changed, add it again. If it is a folder, add the files in it.",
    "无法读取。如果文件有变动，请重新添加；如果这是文件夹，请添加其中的文件。",
  ],
  tooLarge: [
    "This is over the page's limit of 2 GiB. The whyoom command reads any size.",
    "超过了本页 2 GiB 的上限。whyoom 命令行不限大小。",
  ],
  tooMany: [
    "The page takes 100 files at most, and left out the rest. The whyoom command takes any number.",
    "本页最多读取 100 个文件，其余已略过。whyoom 命令行不限数量。",
  ],
  crashed: ["whyoom failed in this browser:", "whyoom 在这个浏览器里出错了："],

  nothingFound: ["No out-of-memory failure found", "没有发现内存或显存不足的错误"],
  otherCauses: ["Other possible causes", "其他可能的原因"],
  questions: ["To tell more, add what you know", "补充这些信息，可以判断得更准"],
  whatIf: ["Memory at these settings. Try others", "这些设置下的显存，可以改改看"],
  undo: ["Back to the run that failed", "回到失败的那次运行"],
  ahead: ["No failure yet? See whether a job will fit", "还没有出错？先算算放不放得下"],
  aheadHint: [
    "Name a card and a model. The job's command or its configuration file can tell the rest.",
    "填写显卡和模型；其余信息可以来自粘贴的启动命令或添加的配置文件。",
  ],
  alsoAbove: ["Make the changes that you entered above as well.", "上面填写的改动也要一并修改。"],
  try: ["What to try", "可以尝试"],
  or: ["Other fixes", "其他办法"],
  noHelp: ["Won't help", "无效的做法"],
  findOut: ["The log cannot tell. To find out", "仅凭日志无法确定；下一步"],
  confirm: ["To confirm", "确认方法"],
  also: ["Also in the log", "日志中还有"],
  command: ["the whole command:", "完整命令："],

  copy: ["Copy", "复制"],
  copied: ["Copied", "已复制"],
  selected: ["Press Ctrl+C", "请按 Ctrl+C"],
  bugReport: ["Copy as a bug report", "复制为问题报告"],
  preview: ["This is what will be copied", "将要复制的内容"],
  masking: [
    "Secrets, user names, hosts and addresses are masked. That is best effort, so read it before you post it.",
    "密钥、用户名、主机名和地址已尽量遮盖，但可能有遗漏，发布前请先读一遍。",
  ],
  json: ["The report as JSON", "JSON 格式的报告"],
  close: ["Close", "关闭"],

  line: ["line #", "第 # 行"],
  pasted: ["Pasted text", "粘贴的文本"],
  earlierLines: ["Earlier lines", "更早的行"],
  laterLines: ["Later lines", "后面的行"],

  enter: ["Enter #.", "请输入：#。"],
  unsaid: ["not stated", "未指定"],
  model: ["Model", "模型"],
  card: ["Card, or GiB", "显卡或 GiB"],
  task: ["Job", "任务"],
  batch_size: ["Batch", "Batch"],
  seq_len: ["Length in tokens", "序列长度"],
  context_len: ["Context in tokens", "上下文长度"],
  resolution: ["Image side", "图像边长"],
  lora: ["LoRA", "LoRA"],
  quantized: ["Quantized", "量化"],
  gradient_checkpointing: ["Checkpointing", "梯度检查点"],
  more: ["Other settings, as --set takes them", "其他设置（写法同 --set）"],
  moreHint: ["for example, gpus=2 dtype=bf16", "例如 gpus=2 dtype=bf16"],

  on: ["yes", "是"],
  off: ["no", "否"],
  training: ["training", "训练"],
  inference: ["inference", "推理"],
  serving: ["serving", "部署服务"],
  data: ["tables and arrays", "处理表格或数组"],
  load: ["while loading", "加载时"],
  "first-step": ["at the first step", "第一步"],
  later: ["after some steps", "运行一段时间后"],
  evaluation: ["in evaluation", "评估时"],
  save: ["while saving", "保存时"],
  rerun: ["on a rerun in the same process", "在同一进程中再次运行时"],
} satisfies Record<string, [en: string, zh: string]>;

export type Phrase = keyof typeof PHRASES;

export let lang: Lang = "en";

export function say(phrase: Phrase, value: string | number = ""): string {
  return PHRASES[phrase][lang === "en" ? 0 : 1].replace("#", () => String(value));
}

/** The words for a setting's key or choice, which stands for itself if it has none. */
export function name(id: string): string {
  return Object.hasOwn(PHRASES, id) ? say(id as Phrase) : id;
}

export function speak(chosen: Lang): void {
  lang = chosen;
  document.documentElement.lang = lang === "zh" ? "zh-Hans" : "en";
  for (const part of document.querySelectorAll<HTMLElement>("[data-say]")) {
    part.textContent = name(part.dataset.say ?? "");
  }
}
