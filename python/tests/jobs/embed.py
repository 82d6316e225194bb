"""Inference that keeps each output, and with it the output's graph."""

import contextlib
import sys

import limit
import torch

encoder = torch.nn.Sequential(*(torch.nn.Linear(256, 256) for _ in range(8))).eval()
limit.leave(600)
vectors = []
with torch.no_grad() if "--no-grad" in sys.argv else contextlib.nullcontext():
    for _ in range(60):
        vectors.append(encoder(torch.rand(8192, 256)).mean(0))
