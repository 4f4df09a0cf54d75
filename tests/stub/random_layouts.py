# Seeded random structs: the host sets each field through the mirror, and a kernel reads it back.
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s 1
# RUN: %kc -target=cpu random.k
# RUN: %cc -std=c99 -pedantic -Wall -Werror -Wno-psabi -I%S/Inputs -I%build/include host.c random.kc.c random.o -L%build/lib -lkcrt -lm
# RUN: ./a.out
# RUN: %cxx -Wall -Werror -Wno-psabi -fsyntax-only -I%build/include -x c++ random.kc.c
import itertools
import pathlib
import random
import sys

INTEGERS = {"unsigned char": 8, "unsigned short": 16, "unsigned": 32, "unsigned long long": 64}
rng = random.Random(int(sys.argv[1]))
numbers = itertools.count()
records = []  # (name, [(path, bits)])


def member(depth):
    """A declaration, and the integers in it that can all hold a value at once."""
    name, (kind, bits) = f"f{next(numbers)}", rng.choice(list(INTEGERS.items()))
    choice = rng.randrange(10)
    if choice < 3:
        width = rng.randint(1, bits)
        gap = f"{kind} : {rng.randrange(bits)}; " if choice == 0 else ""
        return f"{gap}{kind} {name} : {width};", [(name, width)]
    if choice == 3:
        return f"{kind} {name}[3];", [(f"{name}[2]", bits)]
    if choice == 4:
        return f"{kind} {name} __attribute__((aligned({rng.choice([8, 16, 32])})));", [(name, bits)]
    if choice == 5 and depth < 2:
        keyword = rng.choice(["struct", "union"])
        body, leaves = members(keyword, depth + 1)
        return f"{keyword} {{ {body} }};", leaves
    if choice == 6 and records:
        record, leaves = rng.choice(records[:12])
        return f"{record} {name};", [(f"{name}.{path}", width) for path, width in leaves]
    return f"{kind} {name};", [(name, bits)]


def members(keyword, depth):
    texts, leaves = zip(*(member(depth) for _ in range(rng.randint(1, 5))))
    return " ".join(texts), rng.choice(leaves) if keyword == "union" else sum(leaves, [])


device, host = [], ['#include "expect.h"', '#include "random.kc.h"', "int main(void) {", "kc_context *context;",
                    "DO(kc_open(KC_CPU, &context));", "const kc_launch one = {.grid = {1, 1, 1}, .block = {1, 1, 1}};",
                    "static uint64_t seen[1000];", "const kc_buffer out = {(uintptr_t)seen, 0, sizeof seen};"]
for index in range(60):
    keyword = rng.choice(["struct"] * 4 + ["union"])
    body, leaves = members(keyword, 0)
    # The language has no packed bit-fields, and gcc warns of an aligned struct in a packed one.
    attribute = rng.choice(["", "", "__attribute__((aligned(16)))", "" if ":" in body or "S" in body else "__attribute__((packed))"])
    records.append((f"S{index}", leaves))
    reads = " ".join(f"*out++ = s->{path};" for path, _ in leaves)
    device += [f"{keyword} {attribute} S{index} {{ {body} }};",
               f"__global__ void read{index}(unsigned long long *out, const S{index} *s) {{ {reads} }}"]
    values = [rng.getrandbits(width) | 1 for _, width in leaves]
    host += [f"static random_S{index} s{index};"]
    host += [f"s{index}.{path} = {value}u;" for (path, _), value in zip(leaves, values)]
    host += [f"DO(random_read{index}(context, one, out, (kc_buffer){{(uintptr_t)&s{index}, 0, sizeof s{index}}}));"]
    host += [f"EXPECT(seen[{i}] == {value}u);" for i, value in enumerate(values)]
pathlib.Path("random.k").write_text("\n".join(device) + "\n")
pathlib.Path("host.c").write_text("\n".join(host + ["kc_close(context);", "}"]) + "\n")
