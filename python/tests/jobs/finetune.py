"""A language model that is given too large a batch, and says nothing of its size."""

import limit
import torch
from transformers import GPT2Config, GPT2LMHeadModel, HfArgumentParser, Trainer, TrainingArguments

(arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
model = GPT2LMHeadModel(GPT2Config(n_layer=2, n_embd=128, n_head=4, vocab_size=20000))
samples = [{"input_ids": ids, "labels": ids} for ids in torch.randint(20000, (64, 256))]
trainer = Trainer(model, arguments, train_dataset=samples)
limit.leave(700)
trainer.train()
