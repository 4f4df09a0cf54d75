#!/usr/bin/env python3
"""under_wine.py KC VKD3D_COMPILER FOLDER: builds host.c with its stub and the runtime for Windows, and runs it."""
import os
import pathlib
import subprocess
import sys

HERE = pathlib.Path(__file__).resolve().parent
RUNTIME = HERE.parents[2] / "runtime"
KC, VKD3D, FOLDER = (pathlib.Path(word).resolve() for word in sys.argv[1:])
MINGW = ["x86_64-w64-mingw32-gcc", "-std=c11", "-Wall", "-Wextra", "-Werror"]


def run(*words):
    subprocess.run(words, cwd=FOLDER, check=True)


def compile_hlsl(source, entry, profile, output):
    (FOLDER / "input.hlsl").write_text("#define KC_UAV_LOOP\n#define globallycoherent\n" + source)
    run(VKD3D, "-x", "hlsl", "-b", "dxbc-tpf", "-p", profile, "-e", entry, "-o", output, "input.hlsl")
    return (FOLDER / output).stat().st_size


FOLDER.mkdir(parents=True, exist_ok=True)
run(KC, "-w", "-target=hlsl", "-atomics=deterministic", HERE / "image.k")
run(KC, "-w", "-target=hlsl", "-atomics=reproducible", HERE / "slots.k")
compile_hlsl("#define KC_BLOCK_X 1\n#define KC_ONE_KERNEL\n#define KC_KERNEL_invert_and_sum\n" + (FOLDER / "image.hlsl").read_text(),
             "invert_and_sum", "cs_5_0", "invert_and_sum.dxbc")
run(*MINGW, "-shared", HERE / "compiler.c", "-o", "d3dcompiler_47.dll")
run(*MINGW, "-I.", f"-I{RUNTIME}", HERE / "host.c", "image.kc.c", "slots.kc.c", *sorted(RUNTIME.glob("*.c")), "-ld3d11", "-o", "host.exe")

environment = dict(os.environ, WINEPREFIX=str(FOLDER / "wine"), WINEDEBUG="-all", WINEDLLOVERRIDES="d3dcompiler_47=n;mscoree,mshtml,winedbg.exe=")
compiled = []
with subprocess.Popen(["wine", "host.exe"], cwd=FOLDER, env=environment, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
    try:
        for line in host.stdout:
            print(line, end="", flush=True)
            if line.startswith("compile "):
                _, entry, profile = line.split()
                compiled.append(entry)
                print(compile_hlsl((FOLDER / "request.hlsl").read_text(), entry, profile, "reply.dxbc"), file=host.stdin, flush=True)
    finally:
        host.stdin.close()
assert host.returncode == 0, f"host.exe gave {host.returncode}"
assert "invert_and_sum" not in compiled, "a kernel with bytecode was compiled"
assert compiled.count("triple") == 3, "in each context, one shader serves every overlap"
assert compiled.count("line_") == 2, "a kernel is compiled once for each shape"
