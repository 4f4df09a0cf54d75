"""The charts of docs/performance.md, as SVG with logarithmic axes."""

import math
import statistics

BLUE, ORANGE, GREEN = "#2a78d6", "#d95926", "#1b8a5a"


def text(x, y, words, anchor="start", more=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{more}>{words}</text>'


def multiple(power):
    return f"{2**power}×" if power >= 0 else f"1/{2**-power}"


def grid_line(path, power):
    return f'<path d="{path}" stroke="{"#e2e2e2" if power else "#555"}"/>'


def key(x, y, colour, words):
    return f'<rect x="{x}" y="{y - 10}" width="12" height="12" fill="{colour}"/>' + text(x + 18, y, words)


def picture(width, height, title, shapes):
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            text(12, 24, title, more=' font-size="15" font-weight="bold"'),
            *shapes,
            "</svg>\n",
        ]
    )


def bars(title, groups):
    """A bar from 1 to each figure. `groups` has a dictionary of figures for each entry of the legend."""
    colours = dict(zip(groups, (BLUE, ORANGE)))
    rows = [(colours[group], name, figure) for group in groups for name, figure in groups[group].items()]
    powers = [math.log2(figure) for _, _, figure in rows]
    low, high = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))
    left, width, top, pitch = 240, 480, 76, 18
    bottom = top + pitch * len(rows)

    def x(power):
        return round(left + width * (power - low) / (high - low), 1)

    shapes = [key(12 + 130 * index, 48, colour, group) for index, (group, colour) in enumerate(colours.items())]
    for power in range(low, high + 1):
        shapes += [
            grid_line(f"M{x(power)} {top - 4}V{bottom}", power),
            text(x(power), top - 10, multiple(power), "middle"),
        ]
    for index, ((colour, name, figure), power) in enumerate(zip(rows, powers)):
        y, (start, end) = top + pitch * index, sorted((x(0), x(power)))
        shapes += [
            text(left - 16, y + 12, name, "end"),
            text(end + 5, y + 12, f"{figure:.2f}"),
            f'<rect x="{start}" y="{y + 2}" width="{max(end - start, 1):.1f}" height="{pitch - 5}" fill="{colour}"/>',
        ]
    return picture(left + width + 60, bottom + 12, title, shapes)


def distribution(title, groups):
    """A dot for each ratio of times, from the least to the most. `groups` has a list of them for each panel."""
    powers = [math.log2(ratio) for ratios in groups.values() for ratio in ratios]
    low, high = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))
    left, width, gap, top, height = 60, 230, 20, 84, 380

    def y(power):
        return round(top + height * (high - power) / (high - low), 1)

    shapes = [text(left - 8, y(power) + 4, multiple(power), "end") for power in range(low, high + 1)]
    for index, ((group, ratios), colour) in enumerate(zip(groups.items(), (BLUE, ORANGE, GREEN))):
        start = left + index * (width + gap)
        shapes += [grid_line(f"M{start} {y(power)}h{width}", power) for power in range(low, high + 1)]
        shapes += [
            key(start, 52, colour, group),
            text(start, 70, f"{len(ratios)} kernels, geometric mean {statistics.geometric_mean(ratios):.2f}"),
            text(start + 4, y(0) - 8, "kc is slower above"),
            text(start + width / 2, top + height + 18, "kernels, from best to worst", "middle"),
        ]
        shapes += [
            f'<circle cx="{start + width * (rank + 0.5) / len(ratios):.1f}" cy="{y(math.log2(ratio))}" r="1.8" fill="{colour}"/>'
            for rank, ratio in enumerate(sorted(ratios))
        ]
    return picture(left + len(groups) * (width + gap), top + height + 30, title, shapes)
