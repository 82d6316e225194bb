// What a newcomer can try with one click.

import bare from "../../fixtures/causes/activations-bare.log";
import vllm from "../../fixtures/causes/kv-cache.log";
import sharedCard from "../../fixtures/dialects/pytorch/capacty-other-process.log";
import fineTune from "../../fixtures/quickstart.log";
import comfyui from "../../fixtures/tools/comfyui-weights.log";
import type { Phrase } from "./words";

export interface Example {
  title: Phrase;
  log?: string;
  planned?: Record<string, string>;
}

export const EXAMPLES: Example[] = [
  { title: "fineTune", log: fineTune },
  { title: "vllm", log: vllm },
  { title: "comfyui", log: comfyui },
  { title: "sharedCard", log: sharedCard },
  { title: "bare", log: bare },
  {
    title: "noLog",
    planned: { model: "Llama-3.1-8B", card: "RTX 4090", batch_size: "4", seq_len: "2048" },
  },
];
