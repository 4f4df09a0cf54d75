#!/usr/bin/env python3
"""Prints the summary of a table of kernels' times as Markdown, and draws them: distribution.py TABLE.csv CHART.svg

The columns are the program, the kernel, nvcc's time, and then kc's time over that for each way of compiling it.
"""

import csv
import pathlib
import statistics
import sys

sys.dont_write_bytecode = True
sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from bench.charts import distribution
from bench.report import table

FIGURES = {
    "Kernels": len,
    "Geometric mean": lambda ratios: f"{statistics.geometric_mean(ratios):.2f}",
    "The same, with no kernel counted below 0.5": lambda ratios: (
        f"{statistics.geometric_mean(max(ratio, 0.5) for ratio in ratios):.2f}"
    ),
    "Median": lambda ratios: f"{statistics.median(ratios):.2f}",
    "Kernels below 0.9": lambda ratios: sum(ratio < 0.9 for ratio in ratios),
    "Kernels above 1.15": lambda ratios: sum(ratio > 1.15 for ratio in ratios),
    "Kernels above 1.5": lambda ratios: sum(ratio > 1.5 for ratio in ratios),
    "Worst": lambda ratios: f"{max(ratios):.2f}",
}

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    columns = list(zip(*csv.reader(pathlib.Path(sys.argv[1]).read_text().splitlines())))
    groups = {name: [float(cell) for cell in cells if cell] for name, *cells in columns[3:]}
    rows = [[words, *(str(figure(ratios)) for ratios in groups.values())] for words, figure in FIGURES.items()]
    print(table(["kc's time over nvcc's", *(f"`{name}`" for name in groups)], rows))
    pathlib.Path(sys.argv[2]).write_text(distribution("kc's time over nvcc's, in public programs", groups))
