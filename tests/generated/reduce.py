#!/usr/bin/env python3
"""Shrinks a failing kernel of the `integers` suite and prints it: reduce.py SEED 'PLACE' [KC]."""

import pathlib
import re
import sys
import tempfile

sys.dont_write_bytecode = True
sys.path[0] = str(pathlib.Path(__file__).resolve().parent.parent)

from generated import integers
from harness.launch import Failure, Place, compare


def symptom(seed, lines, place):
    """How the kernel fails, without the details that change as it shrinks; None if it passes or is no longer C."""
    try:
        launch = integers.launch([seed], lines)
    except Failure:
        return None
    with tempfile.TemporaryDirectory() as folder:
        try:
            compare(launch, place.execute(launch, pathlib.Path(folder)))
        except Failure as failure:
            cause = re.search(r"error: [a-z ]*|exit -\d+|no answer", str(failure))
            return cause.group() if cause else "wrong result"
    return None


def deletions(lines, at):
    """Without the statement that starts at this line, and without its braces alone."""
    end, depth = at, 0
    while end < len(lines) and (depth := depth + lines[end].count("{") - lines[end].count("}")) > 0:
        end += 1
    if depth == 0:
        yield lines[:at] + lines[end + 1 :]
        if end > at:
            yield lines[:at] + lines[at + 1 : end] + lines[end + 1 :]


def simplifications(lines, at):
    """With one parenthesised operation made a constant or an input, the largest first."""
    line, opened, spans = lines[at], [], []
    for index, character in enumerate(line):
        if character == "(":
            opened.append(re.search(r"\w*$", line[:index]).start())
        elif character == ")":
            spans.append((opened.pop(), index + 1))
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        is_syntax = re.search(r"(if|for|while|switch|static \w+) $", line[:start]) or re.search(
            r"\*\)\w*\)?$", line[:end]
        )
        if " " in line[start:end] and not is_syntax:
            for replacement in ("1", "in[0]"):
                yield lines[:at] + [line[:start] + replacement + line[end:]] + lines[at + 1 :]


def reduce(lines, still_fails):
    for edits in (deletions, deletions, simplifications, deletions):
        for at in reversed(range(len(lines))):
            while at < len(lines) and (smaller := next(filter(still_fails, edits(lines, at)), None)):
                lines = smaller
                if edits is deletions:
                    break
    return lines


def main(seed, place, kc="build/kc"):
    seed, place = int(seed), Place(place, pathlib.Path(kc).resolve())
    lines = integers.source_lines([seed])
    wanted = symptom(seed, lines, place) or sys.exit("this kernel passes")
    lines = reduce(lines, lambda candidate: symptom(seed, candidate, place) == wanted)
    print(f"// {wanted} on {place.name}\n{integers.launch([seed], lines).source}")


if __name__ == "__main__":
    main(*sys.argv[1:])
