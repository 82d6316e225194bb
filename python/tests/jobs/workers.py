"""Data-parallel training in which the second worker keeps every prediction."""

import limit
import torch
import torch.distributed as dist

dist.init_process_group("gloo")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(64, 4096))
optimizer = torch.optim.AdamW(model.parameters())
limit.leave(400)
predictions = []
for _ in range(200):
    output = model(torch.rand(512, 64))
    output.mean().backward()
    optimizer.step()
    if dist.get_rank() == 1:
        predictions.append(output.detach())
