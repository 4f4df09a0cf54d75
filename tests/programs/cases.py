"""Whole CUDA programs in the manner of real ones. Each function here gives the launches of the file of its name."""

import cmath
import collections
import functools
import hashlib
import heapq
import itertools
import math
import pathlib
import struct
import zlib
from random import Random

from harness.launch import Launch
from harness.reference import f32, f64, i8, i32, i64, near, rotate_left, u8, u16, u32, u64

FOLDER = pathlib.Path(__file__).parent
PROGRAMS = []


def program(function):
    """The function gets a seeded generator, and a maker of launches of its file."""
    PROGRAMS.append(
        (
            function.__name__,
            lambda: function(Random(function.__name__), functools.partial(Launch, FOLDER / f"{function.__name__}.cu")),
        )
    )


def cases(_seed, _count):
    return PROGRAMS


def reals(random, count, low=-1.0, high=1.0):
    return f32(random.uniform(low, high) for _ in range(count))


def rows_of(values, width):
    return [values[first : first + width] for first in range(0, len(values), width)]


def flat(rows):
    return [value for row in rows for value in row]


def dot(a, b):
    return math.fsum(x * y for x, y in zip(a, b))


def distances_from_zero(count, edges, unreached):
    found, queue = {}, [(0, 0)]
    while queue:
        distance, node = heapq.heappop(queue)
        if node not in found:
            found[node] = distance
            for start, end, length in edges:
                if start == node:
                    heapq.heappush(queue, (distance + length, end))
    return [found.get(node, unreached) for node in range(count)]


@program
def reduce_tree(random, launch):
    values = random.choices(range(-1000, 900), k=1500)
    for operation, combine, threads in (("Sum", sum, 128), ("Largest", max, 64)):
        partials = [combine(flat(rows_of(values, threads)[block::3])) for block in range(3)]
        yield launch(
            f"reduce<{operation}, {threads}>",
            3,
            threads,
            dict(input=i32(values), n=1500, partials=i32(3)),
            dict(partials=i32(partials)),
        )


@program
def dot_product(random, launch):
    a, b = reals(random, 4000), reals(random, 4000)
    yield launch("dot", 3, 96, dict(a=a, b=b, n=1000, result=f32(1)), dict(result=near([dot(a, b)], scale=30)))


@program
def argmax(random, launch):
    rows = [random.choices(range(-60, -20), k=75) for _ in range(9)]
    yield launch(
        "argmax",
        9,
        32,
        dict(matrix=f32(flat(rows)), columns=75, where=i32(9), what=f32(9)),
        dict(where=i32(row.index(max(row)) for row in rows), what=f32(map(max, rows))),
    )


@program
def scan_blelloch(random, launch):
    rows = [random.choices(range(2**28), k=256) for _ in range(3)]
    yield launch(
        "prescan",
        3,
        128,
        dict(data=u32(flat(rows)), n=256, totals=u32(3)),
        dict(data=u32(sum(row[:i]) for row in rows for i in range(256)), totals=u32(map(sum, rows))),
        shared=4 * 264,
    )


@program
def segmented_scan(random, launch):
    values, heads = random.choices(range(-99, 99), k=128), [i in (0, 5, 6, 31, 100, 127) for i in range(128)]
    sums = itertools.accumulate(range(128), lambda total, i: values[i] + (0 if heads[i] else total), initial=0)
    yield launch(
        "scan::segmented",
        1,
        128,
        dict(values=i32(values), heads=u8(heads), sums=i32(128)),
        dict(sums=i32(list(sums)[1:])),
    )


@program
def compact_ballot(random, launch):
    values = [random.randrange(1000) * (i // 64 != 3) for i in range(700)]
    kept = sorted(value for value in values if value > 600)
    yield launch(
        "keep_above",
        6,
        128,
        dict(input=i32(values), n=700, threshold=600, output=i32(len(kept)), count=i32(1)),
        dict(output=lambda got: sorted(got) == kept, count=i32([len(kept)])),
    )


@program
def bitonic_sort(random, launch):
    tiles = rows_of(random.sample(range(-9999, 9999), 512), 256)
    yield launch(
        "bitonic<float>",
        2,
        128,
        dict(keys=f32(flat(tiles)), origins=i32(512)),
        dict(
            keys=f32(flat(map(sorted, tiles))), origins=i32(tile.index(key) for tile in tiles for key in sorted(tile))
        ),
    )


@program
def radix_sort(random, launch):
    for type, cells in (("unsigned short", u16), ("signed char", i8)):
        keys = cells(random.getrandbits(16) for _ in range(128))
        yield launch(f"radix_sort<{type}>", 1, 128, dict(keys=keys), dict(keys=cells(sorted(keys))))


@program
def merge_path(random, launch):
    a, b = (sorted(random.randrange(-200, 200) * 2**31 for _ in range(count)) for count in (500, 333))
    yield launch(
        "merge",
        2,
        64,
        dict(first=i64(a), m=500, second=i64(b), n=333, merged=i64(833)),
        dict(merged=i64(sorted(a + b))),
    )


@program
def heat_stencil(random, launch):
    width, height = 37, 19
    plate = reals(random, width * height, 0, 100)

    def flow(x, y):
        inside = [
            (i, j) for i, j in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if 0 <= i < width and 0 <= j < height
        ]
        return sum(plate[j * width + i] - plate[y * width + x] for i, j in inside)

    after = [plate[y * width + x] + 0.1875 * flow(x, y) for y in range(height) for x in range(width)]
    yield launch(
        "heat_step",
        (3, 3),
        (16, 8),
        dict(old_plate=plate, plate=f32(len(plate)), width=width, height=height, rate=0.1875),
        dict(plate=near(after, scale=10)),
    )


@program
def convolution(random, launch):
    image, taps = reals(random, 5 * 70), reals(random, 9)
    filtered = [
        dot([0] * 4 + list(row) + [0] * 4, [0] * x + list(taps)[::-1]) for row in rows_of(image, 70) for x in range(70)
    ]
    yield launch(
        "filter_rows",
        (2, 5),
        64,
        dict(image=image, filtered=f32(350), width=70, taps=taps),
        dict(filtered=near(filtered)),
    )


@program
def sobel(random, launch):
    pixels = u8(random.choices(range(120, 170), k=4 * 21 * 13))
    grey = collections.defaultdict(
        int, {divmod(i, 21): int(dot(pixel, (77, 150, 29))) // 256 for i, pixel in enumerate(rows_of(pixels, 4))}
    )
    smoothing = ((-1, 1), (0, 2), (1, 1))
    edges = [
        min(
            255,
            abs(sum(w * (grey[y + d, x + 1] - grey[y + d, x - 1]) for d, w in smoothing))
            + abs(sum(w * (grey[y + 1, x + d] - grey[y - 1, x + d]) for d, w in smoothing)),
        )
        for y in range(13)
        for x in range(21)
    ]
    yield launch(
        "sobel", (3, 2), (8, 8), dict(pixels=pixels, width=21, height=13, edges=u8(21 * 13)), dict(edges=u8(edges))
    )


@program
def game_of_life(random, launch):
    board = [random.getrandbits(64) for _ in range(20)]

    def lives(x, y):
        around = sum(board[(y + j) % 20] >> (x + i) % 64 & 1 for i in (-1, 0, 1) for j in (-1, 0, 1))
        return around == 3 or around == 4 and board[y] >> x & 1

    yield launch(
        "generation",
        1,
        20,
        dict(board=u64(board), rows=20, next=u64(20)),
        dict(next=u64(sum(lives(x, y) << x for x in range(64)) for y in range(20))),
    )


@program
def nbody(random, launch):
    values = reals(random, 4 * 96, 0, 4)
    bodies = rows_of(values, 4)
    pulls = [
        sum(b[3] * (b[axis] - a[axis]) / (math.dist(a[:3], b[:3]) ** 2 + 0.01) ** 1.5 for b in bodies)
        for a in bodies
        for axis in range(3)
    ]
    yield launch(
        "accelerations",
        3,
        32,
        dict(bodies=values, n=96, result=f32(3 * 96)),
        dict(result=near(pulls, scale=30)),
        shared=512,
    )


@program
def ray_spheres(_, launch):
    spheres = [(0.3, 0.1, 6, 1.7), (-0.9, 0.6, 4, 0.65), (1.1, -1.3, 5, 0.8)]

    def shade(x, y):
        ray = [part / math.hypot(x, y, 2) for part in (x, y, 2)]
        slacks = [
            (radius**2 - dot(centre, centre) + dot(centre, ray) ** 2, centre, radius) for *centre, radius in spheres
        ]
        hits = [(dot(centre, ray) - math.sqrt(slack), centre, radius) for slack, centre, radius in slacks if slack >= 0]
        if not hits:
            return -1
        distance, centre, radius = min(hits)
        return max(0, dot([(distance * r - c) / radius for r, c in zip(ray, centre)], (0, 0.6, -0.8)))

    image = [shade(x / 16 - 1, y / 16 - 1) for y in range(32) for x in range(32)]
    yield launch(
        "render", 32, 32, dict(spheres=f32(flat(spheres)), count=3, image=f32(1024)), dict(image=near(image, 1e-3))
    )


@program
def breadth_first(random, launch):
    neighbours = [random.choices(range(300), k=3 if node == 0 else random.randrange(5)) for node in range(300)]
    levels = distances_from_zero(300, [(node, other, 1) for node in range(300) for other in neighbours[node]], -1)
    offsets = i32(itertools.accumulate(map(len, neighbours), initial=0))
    yield launch(
        "breadth_first",
        1,
        64,
        dict(offsets=offsets, edges=i32(flat(neighbours)), source=0, levels=i32([-1] * 300)),
        dict(levels=i32(levels)),
    )


@program
def shortest_paths(random, launch):
    edges = [(i % 100, random.randrange(110), random.randrange(1, 50)) for i in range(300)]
    arguments = dict(
        edges=b"".join(struct.pack("<HHI", *edge) for edge in edges), count=300, distances=u32([0] + [-1] * 109)
    )
    yield launch("relax", 1, 64, arguments, dict(distances=u32(distances_from_zero(110, edges, -1))))


@program
def sparse_product(random, launch):
    rows, x = (
        [{column: random.random() for column in random.sample(range(40), random.randrange(12))} for _ in range(45)],
        f64(reals(random, 40)),
    )
    arguments = dict(
        rows=45,
        starts=i32(itertools.accumulate(map(len, rows), initial=0)),
        columns=i32(flat(rows)),
        values=f64(flat(row.values() for row in rows)),
        x=x,
        y=f64(45),
    )
    yield launch(
        "spmv<double, 4>",
        3,
        64,
        arguments,
        dict(y=near((sum(v * x[c] for c, v in row.items()) for row in rows), 1e-13)),
        needs=("doubles",),
    )


@program
def hash_table(random, launch):
    keys = random.choices([random.randrange(1, 2**32) for _ in range(100)], k=600)
    counts = sorted(collections.Counter(keys).items())
    yield launch(
        "count_keys",
        5,
        128,
        dict(keys=u32(keys), n=600, slots=u32(256), capacity=128),
        dict(slots=lambda got: sorted(tuple(slot) for slot in rows_of(got, 2) if any(slot)) == counts),
    )


@program
def sha1(random, launch):
    records = [bytes([length]) + random.randbytes(55) for length in range(56)]
    yield launch(
        "sha1",
        1,
        56,
        dict(records=b"".join(records), digests=bytes(20 * 56)),
        dict(digests=b"".join(hashlib.sha1(record[1 : 1 + record[0]]).digest() for record in records)),
    )


@program
def crc32(random, launch):
    texts = [random.randbytes(random.randrange(70)) for _ in range(50)]
    arguments = dict(
        text=b"".join(texts), starts=u64(itertools.accumulate(map(len, texts), initial=0)), count=50, checksums=u32(50)
    )
    yield launch("crc32", 1, 64, arguments, dict(checksums=u32(map(zlib.crc32, texts))))


@program
def monte_carlo(_, launch):
    def draws(state):
        while True:
            state = (state * 6364136223846793005 + 1) % 2**64
            yield rotate_left((state >> 18 ^ state) >> 27, -(state >> 59)) >> 1

    hits = sum(
        next(stream) ** 2 + next(stream) ** 2 < 2**62
        for stream in map(draws, range(2**40, 2**40 + 120))
        for _ in range(50)
    )
    yield launch(
        "throw_darts", 3, 40, dict(seed=2**40, darts=50, hits=u64([2**32 - 9])), dict(hits=u64([2**32 - 9 + hits]))
    )


@program
def layer_norm(random, launch):
    values, gain, bias = reals(random, 7 * 100, 2, 6), reals(random, 100), reals(random, 100)

    def normalised(row):
        centred = [x - sum(row) / 100 for x in row]
        return [x / math.sqrt(dot(centred, centred) / 100 + 2**-10) * g + b for x, g, b in zip(centred, gain, bias)]

    arguments = {"out": f32(700), "in": values, "gain": gain, "bias": bias, "rows": 7, "width": 100, "epsilon": 2**-10}
    yield launch("layer_norm<true>", 2, (32, 4), arguments, dict(out=near(flat(map(normalised, rows_of(values, 100))))))


@program
def softmax(random, launch):
    logits, labels = reals(random, 4 * 150, 90, 100), [0, 149, 31, 77]
    rows = [[math.exp(x) / sum(map(math.exp, row)) for x in row] for row in rows_of(logits, 150)]
    yield launch(
        "softmax",
        4,
        96,
        dict(logits=logits, labels=i32(labels), classes=150, probabilities=f32(600), losses=f32(4)),
        dict(
            probabilities=near(flat(rows), scale=0),
            losses=near(-math.log(row[label]) for row, label in zip(rows, labels)),
        ),
    )


@program
def activations(random, launch):
    values = reals(random, 256, -5, 5)
    gelu = [
        x / 2 * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
        for x in (value + 0.5 for value in values)
    ]
    yield launch(
        "bias_activate",
        2,
        32,
        dict(values=values, bias=0.5, kind=1, quantised=i8(256)),
        dict(values=near(gelu), quantised=i8(max(-127, min(127, round(32 * value))) for value in values)),
    )


@program
def matrix_product(random, launch):
    m, n, k = 37, 45, 19
    a, b, c = reals(random, m * k), reals(random, k * n), reals(random, m * n)
    result = [1.5 * dot(a[i * k : i * k + k], b[j::n]) - 0.5 * c[i * n + j] for i in range(m) for j in range(n)]
    yield launch(
        "gemm<Tiling<32, 8, 4>>",
        (2, 2),
        64,
        dict(m=m, n=n, k=k, alpha=1.5, a=a, b=b, beta=-0.5, c=c),
        dict(c=near(result)),
    )


@program
def fourier(random, launch):
    signal = reals(random, 256)
    spectrum = [
        sum(complex(*point) * cmath.exp(-2j * math.pi * k * t / 128) for t, point in enumerate(rows_of(signal, 2)))
        for k in range(128)
    ]
    yield launch(
        "fft<128>", 1, 64, dict(signal=signal), dict(signal=near(flat((z.real, z.imag) for z in spectrum), scale=5))
    )


@program
def black_scholes(random, launch):
    spots, years = reals(random, 64, 50, 150), reals(random, 64, 0.1, 5)

    def value(spot, time, side):
        d1 = (math.log(spot / 100) + (0.0625 + 0.25**2 / 2) * time) / (0.25 * math.sqrt(time))
        chances = [math.erfc(-side * d / math.sqrt(2)) / 2 for d in (d1, d1 - 0.25 * math.sqrt(time))]
        return side * dot(chances, (spot, -100 * math.exp(-0.0625 * time)))

    prices = [value(spot, time, side) for spot, time in zip(spots, years) for side in (1, -1)]
    for type, cells, tolerance, needs in (("float", f32, 2e-6, ()), ("double", f64, 1e-14, ("doubles",))):
        arguments = dict(
            spots=cells(spots), years=cells(years), strike=100.0, rate=0.0625, volatility=0.25, prices=cells(128)
        )
        yield launch(f"price<{type}>", 1, 64, arguments, dict(prices=near(prices, tolerance, scale=100)), needs=needs)


@program
def k_means(random, launch):
    points, centres = ([random.choices(range(50), k=3) for _ in range(count)] for count in (300, 5))
    labels = [min(range(5), key=lambda c: sum((a - b) ** 2 for a, b in zip(point, centres[c]))) for point in points]
    sums = [sum(point[d] for point, label in zip(points, labels) if label == c) for c in range(5) for d in range(3)]
    yield launch(
        "assign",
        3,
        128,
        dict(points=f32(flat(points)), n=300, centres=f32(flat(centres)), labels=i32(300), sums=f32(15), counts=i32(5)),
        dict(labels=i32(labels), sums=f32(sums), counts=i32(map(labels.count, range(5)))),
    )


@program
def edit_distance(random, launch):
    a, b = (bytes(random.choices(b"ACGT", k=length)) for length in (90, 71))
    row = list(range(72))
    for i, letter in enumerate(a):
        above, row = row, [i + 1]
        for j, other in enumerate(b):
            row.append(min(row[j] + 1, above[j + 1] + 1, above[j] + (letter != other)))
    yield launch(
        "edit_distance",
        1,
        64,
        dict(a=a, m=90, b=b, n=71, distance=i32(1)),
        dict(distance=i32(row[-1:])),
        shared=3 * 91 * 2,
    )
