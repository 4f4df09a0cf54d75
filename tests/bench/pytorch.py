"""The median milliseconds of PyTorch's deterministic index_add_, on work of the size of one of kc's rows."""

import statistics

import torch

from bench.idioms import ROWS, TOKENS, WIDTH
from bench.works import CELLS


def index_add(cells, terms):
    """Takes the shapes of the two tensors."""
    torch.use_deterministic_algorithms(True)
    keys, values = torch.randint(cells[0], terms[:1], device="cuda"), torch.randn(terms, device="cuda")
    times = []
    for _ in range(8):
        sums = torch.zeros(cells, device="cuda")
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(10**6)  # As support.k's linger does for kc.
        start.record()
        sums.index_add_(0, keys, values)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times[1:])


def scatter_add():
    return index_add((CELLS,), (2**26,))


def embedding_gradient():
    return index_add((ROWS, WIDTH), (TOKENS, WIDTH))
