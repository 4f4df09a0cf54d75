#!/usr/bin/env python3
"""through_dxc.py KC FILE...: compiles every kernel of the files, for each shader model, to DXIL that DXC validates."""
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import tempfile

# DXC has no model 5, but takes its language.
PROFILES = {"cs_5_0": "cs_6_0", "cs_6_0": "cs_6_0", "cs_6_6": "cs_6_6"}
OWN_FAULT = "ExtractValue should only be used"  # DXC 1.6, for some loops with a 64-bit CAS on groupshared memory.


def compile_entry(job):
    label, path, entry, profile = job
    done = subprocess.run(["dxc", "-T", profile, "-Gis", "-WX", "-E", entry, "-DKC_ONE_KERNEL", f"-DKC_KERNEL_{entry}", path],
                          capture_output=True, text=True)
    if OWN_FAULT in done.stderr:
        print(f"SKIP {label} {entry}: DXC has made code that its validator refuses", flush=True)
        return None
    if done.returncode:
        print(f"FAIL {label} {entry}: {done.stderr[:600]}", flush=True)
    return done.returncode == 0


def jobs(kc, files, folder):
    for file in files:
        for target, profile in PROFILES.items():
            for mode in ("auto", "deterministic", "reproducible"):
                label = f"{file} -target={target} -atomics={mode}"
                done = subprocess.run([kc, "-w", *label.split()[-2:], "-o", "-", file], capture_output=True, text=True)
                if done.returncode:  # Some kernels use what a model lacks.
                    print(f"kc refused {label}: {done.stderr.splitlines()[0]}")
                    continue
                path = folder / f"{len(list(folder.iterdir()))}.hlsl"
                path.write_text(done.stdout)
                yield from ((label, path, entry, profile) for entry in re.findall(r"\]\nvoid (\w+)\(", done.stdout))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(compile_entry, jobs(sys.argv[1], sys.argv[2:], pathlib.Path(scratch))))
    print(f"{outcomes.count(True)} accepted, {outcomes.count(False)} refused, {outcomes.count(None)} skipped")
    sys.exit(True not in outcomes or False in outcomes)
