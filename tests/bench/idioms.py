"""The launches of kernels/idioms.k."""

from bench.works import CELLS, Input, Output, View, Work, words

SUMS = ("embedding_gradient", "splat_gradient", "hot_keys", "dead_branch", "through_views", "add_by_cas", "last_block")
EXTREMES = ("maximum_by_cas", "look_first")
SLOTS = ("fill_cells", "append_in_loop", "rare_finds", "insert_keys", "claim_and_queue", "fetch_tasks")
ROWS, WIDTH, TOKENS = 50257, 768, 8192  # GPT-2's embedding table, and one batch.


def floats(count):
    return Input("floats", 4 * count)


def idioms(n):
    """With an `n` of 2^26, each launch fills a large GPU. It may be as small as 2^14."""

    def part(size):
        return max(1, size * n >> 26)

    def work(kernel, threads, *arguments):
        return Work("idioms", kernel, threads // 256, 256, arguments)

    rows, tokens = part(ROWS), part(TOKENS)
    table, terms = Output(4 * rows * WIDTH, "f"), tokens * WIDTH
    yield work("embedding_gradient", terms, table, rows, WIDTH, words(tokens), floats(terms))
    points, pixels = part(10**6), n // 32
    gradients = Output(12 * points, "f"), Output(4 * points, "f")
    yield work("splat_gradient", pixels, points, 64, words(pixels // 4), floats(pixels), *gradients)

    many, some = n // 4, n // 16
    scattered = (words(many), floats(many), Output(4 * CELLS, "f"))
    yield work("hot_keys", many, *scattered)
    yield work("dead_branch", many, *scattered)
    yield work("through_views", many, *map(View, scattered))
    yield work("add_by_cas", some, words(some), Input("doubles", 8 * some), Output(8 * CELLS, "d"))
    striding = max(n // 64, 1024)
    yield work("last_block", striding, n, floats(n), Output(4 * striding // 256, "f"), Output(4), Output(4, "f"))

    yield work("maximum_by_cas", many, floats(many), Output(4))
    yield work("look_first", many, words(many), words(many, 1), Output(4 << 20))

    cells, vertices = n // 256, n // 32
    yield work("fill_cells", some, words(some), cells, Output(4 * cells), Output(4 * 64 * cells, "set"))
    yield work("append_in_loop", vertices, words(vertices), Output(4), Output(4 * 8 * vertices, "set"))
    yield work("rare_finds", striding, n, Input("haystack", 4 * n), Output(4), Output(4096, "set"))
    yield work("insert_keys", some, words(some), 2 * some - 1, Output(4 * 2 * some, "set"))
    parents, queue = Output(4 * vertices, "count"), Output(4 * vertices, "set")
    yield work("claim_and_queue", some, words(some), vertices, parents, Output(4), queue)
    values = Output(4 * many, start=floats(many))
    yield work("fetch_tasks", max(n // 256, 1024), many // 256, Output(4), values)
