"""Prints the median milliseconds of PyTorch's deterministic index_add_, on work of the size of scatter_add's."""

import statistics

import torch

torch.use_deterministic_algorithms(True)
keys = torch.randint(65536, (2**26,), device="cuda")
weights = torch.randn(2**26, device="cuda")
times = []
for _ in range(8):
    cells = torch.zeros(65536, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    cells.index_add_(0, keys, weights)
    end.record()
    end.synchronize()
    times.append(start.elapsed_time(end))
print(statistics.median(times[1:]))
