"""Prints the totals of a lit run from its JSON report. Fails if a test did, or if there was none."""

import json
import sys

with open(sys.argv[1]) as report:
    codes = [test["code"] for test in json.load(report)["tests"]]
passed = codes.count("PASS")
skipped = sum(code in ("UNSUPPORTED", "SKIPPED", "XFAIL") for code in codes)
failed = len(codes) - passed - skipped - codes.count("EXCLUDED")
print(f"{passed} passed, {failed} failed, {skipped} skipped")
sys.exit(bool(failed or not passed + skipped))
