#!/usr/bin/env python3
"""Prints Markdown tables of benchmark results and draws their chart: report.py [--svg FILE] RESULTS.json..."""

import argparse
import fnmatch
import json
import pathlib
import statistics
import sys

sys.dont_write_bytecode = True
sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from bench.charts import bars
from bench.idioms import EXTREMES, SLOTS, SUMS


def idioms(*kernels):
    return [f"idioms/reproducible/{kernel}" for kernel in kernels]


# What is aimed at: the words, the rows, how their ratios of kc's figure to the other's combine, and the most allowed.
GOALS = (
    ("Every kernel, auto, against nvcc", "auto/*", max, 1.05),
    ("f32 histogram, uniform keys", "auto/histogram_f32/uniform", max, 1.1),
    ("f32 histogram, Zipf keys", "auto/histogram_f32/zipf", max, 1 / 2),
    ("f32 histogram, one bin", "auto/histogram_f32/one-bin", max, 1 / 6),
    ("u64 histogram, geometric mean", "auto/histogram_u64/*", statistics.geometric_mean, 1 / 4),
    *(
        (f"{mode.capitalize()} {words}", f"{mode}/{pattern}", combine, most)
        for mode in ("deterministic", "reproducible")
        for words, pattern, combine, most in (
            ("f32 histogram, geometric mean", "histogram_f32/*", statistics.geometric_mean, 1 / 2),
            ("f32 histogram, uniform keys", "histogram_f32/uniform", max, 1.6),
            ("scatter-add, against nvcc", "scatter_add/*", max, 2),
            ("compaction, against nvcc's unordered", "compact*", max, 3),
        )
    ),
    ("Deterministic scatter-add, against PyTorch", "pytorch/scatter_add/*", max, 1 / 8),
    ("Reproducible sums and extremes but the embedding gradient, each", idioms(*SUMS[1:], *EXTREMES), max, 2),
    ("Reproducible embedding gradient, against PyTorch", "pytorch/embedding_gradient", max, 1),
    ("Reproducible slots, each", idioms(*SLOTS), max, 8),
    ("All reproducible idioms, geometric mean", idioms(*SUMS, *EXTREMES, *SLOTS), statistics.geometric_mean, 2.5),
    ("Machine instructions of a rotate", "sass/*", max, 1),
    ("Vulkan against kc's PTX", "vulkan/*", max, 1.15),
    ("The CPU against PoCL, geometric mean", "cpu/*", statistics.geometric_mean, 0.7),
    ("The CPU against PoCL, every kernel", "cpu/*", max, 1.15),
    ("A grid split 58 ways, against one launch", "split/*", max, 1.1),
    ("Compile time against nvcc, geometric mean", "compile/sm_90/*", statistics.geometric_mean, 1 / 10),
    ("Compile time against nvcc, every file", "compile/sm_90/*", max, 1 / 3),
    ("Compile time of SPIR-V against PTX", "compile/spirv/*", max, 1),
    ("Compile time of HLSL against PTX", "compile/hlsl/*", max, 1),
    ("Time and memory for ten times the source", "scaling/*", max, 12),
)
MOST_MEGABYTES = 150



def ratio(row):
    return row["ours"] / row["theirs"]


def machines(results):
    return sorted({row["machine"] for row in results.values()})


def scratch_ratio(row):
    return row["scratch"] / row["written"]


def line(name, row):
    text = (
        f"{name:44} {row['ours']:9.4g} {row['unit']}  {row['against']:>9} {row['theirs']:9.4g}  ratio {ratio(row):6.3f}"
    )
    text += f"  {row['ours'] / row['floor']:7.2f} x floor" if "floor" in row else ""
    text += f"  {row['ours'] / row['before']:.3f} x before" if "before" in row else ""
    text += f"  scratch {row['scratch'] / 1e6:.3g} MB, {scratch_ratio(row):.3g} x written" if row.get("scratch") else ""
    return text + (f"  {row['megabytes']:.0f} MB" if "megabytes" in row else "")


def goal(words, rows, results, figure_of, combine, most):
    """`rows` is a pattern, or the names of rows that must all be there for the goal to be met."""
    wanted = fnmatch.filter(results, rows) if isinstance(rows, str) else rows
    if rows == "auto/*":
        wanted = [name for name in wanted if name != "auto/histogram_f32/uniform"]  # It has a goal of its own.
    if figures := {name: figure_of(results[name]) for name in wanted if name in results}:
        figure, is_whole = combine(figures.values()), len(figures) == len(wanted)
        notes = f" ({max(figures, key=figures.get)})" if combine is max and len(figures) > 1 else ""
        notes += "" if is_whole else f", from {len(figures)} of {len(wanted)} rows"
        yield f"{words}, at most {most:.3g}", f"{figure:.3f}{notes}", figure <= most and is_whole


def goals(results):
    """Yields each goal that has results: its words, the figure reached, and whether that meets it."""
    for words, rows, combine, most in GOALS:
        yield from goal(words, rows, results, ratio, combine, most)
    yield from goal(
        "Scratch of a reproducible sum, over its buffers", idioms(*SUMS[:-1]), results, scratch_ratio, max, 4
    )
    compared = [name for name, row in results.items() if "before" in row]
    yield from goal("Every row, against the kc before", compared, results, lambda r: r["ours"] / r["before"], max, 1.05)
    if sizes := [row["megabytes"] for row in results.values() if "megabytes" in row]:
        yield f"Memory of a compilation, under {MOST_MEGABYTES} MB", f"{max(sizes):.0f} MB", max(sizes) < MOST_MEGABYTES


def table(header, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows)) + "\n"


def markdown(results):
    parts = [
        table(
            ("Goal (kc's figure over the other's)", "Measured", "Met"),
            [(goal, figure, "yes" if met else "**no**") for goal, figure, met in goals(results)],
        )
    ]
    for group in dict.fromkeys(name.split("/")[0] for name in results):
        rows = {name.split("/", 1)[1]: row for name, row in results.items() if name.startswith(group + "/")}
        has_floor, has_scratch = (all(key in row for row in rows.values()) for key in ("floor", "scratch"))
        cells = [
            (
                f"`{name}`",
                f"{row['ours']:.4g} {row['unit']}",
                f"{row['theirs']:.4g} ({row['against']})",
                f"{ratio(row):.2f}",
                *[f"{row['ours'] / row.get('floor', 1):.1f}"] * has_floor,
                *[f"{row.get('scratch', 0) / 1e6:.3g} MB"] * has_scratch,
            )
            for name, row in rows.items()
        ]
        parts += [
            f"### {group}\n\nOn {'; '.join(machines(rows))}.\n",
            table(
                ("Row", "kc", "Against", "Ratio", *["Times the floor"] * has_floor, *["Scratch"] * has_scratch), cells
            ),
        ]
    return "\n".join(parts)


def chart(results):
    card = next(row["machine"] for row in results.values() if "floor" in row)
    groups = {
        f"-atomics={mode}": {
            name.split("/", 1)[1].replace("/", ", "): 1 / ratio(row)
            for name, row in sorted(results.items())
            if name.startswith(mode + "/")
        }
        for mode in ("auto", "deterministic")
    }
    return bars(f"kc's speed as a multiple of nvcc's, on {card}", groups)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=pathlib.Path, help="where two have the same row, the later one counts")
    parser.add_argument("--svg", type=pathlib.Path)
    options = parser.parse_args()
    merged = {name: row for file in options.files for name, row in json.loads(file.read_text()).items()}
    print(markdown(merged), end="")
    if options.svg:
        options.svg.write_text(chart(merged))
