"""seed.py FOLDER: fills the fuzzer's folder with seeds from the tests and examples, a dictionary and a header."""
import hashlib
import pathlib
import re
import sys

LONGEST = 3000
root, folder = pathlib.Path(__file__).resolve().parents[2], pathlib.Path(sys.argv[1])


def pieces(text):
    """The parts of a file for split-file, and of a long file its kernels, each with the nearest helpers."""
    for part in re.split(r"(?m)^(?:#|//)--- .*\n", text):
        part = re.sub(r'(?m)^ *//.*\n|^[A-Z-]+:.*\n|#include "(?!header).*', "", part)
        if len(part) <= LONGEST:
            yield part
            continue
        helpers = ""
        for block in re.split(r"\n\n(?=\S)", part):
            if "__global__" in block or "#define" in block:
                yield (helpers if len(helpers + block) < LONGEST else "") + block + "\n"
            if "__global__" not in block:
                helpers = (helpers if len(helpers + block) < LONGEST else "") + block + "\n"


for name in ("seeds", "corpus", "finds"):
    (folder / name).mkdir(parents=True, exist_ok=True)
for top in ("tests", "examples"):
    for path in sorted((root / top).rglob("*")):
        if path.suffix in (".k", ".cu", ".cuh", ".test", ".txt") and path.is_file():
            for piece in pieces(path.read_text(errors="replace")):
                (folder / "seeds" / hashlib.sha1(piece.encode()).hexdigest()).write_text(piece)

(folder / "header.h").write_text("#ifndef HEADER\n#define HEADER(x) x\nstruct Header { int field; };\n#endif\n")
(folder / "seeds/includes").write_text('#include "header.h"\n#include <cub/cub.cuh>\n#include <float.h>\nHEADER(int) i;\n')

# Every short string in the front end's source: keywords, punctuators, directives and builtins.
words = {word for path in (root / "frontend").rglob("*.[chly]") for word in re.findall(r'"([!#-\[\]-~]{1,24})"', path.read_text())}
(folder / "dictionary").write_text("".join(f'"{word}"\n' for word in sorted(words)))
