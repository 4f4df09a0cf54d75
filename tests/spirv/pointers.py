# Run-time choices of pointers, against the host's C compiler.
# RUN: %drivers_leak
# RUN: %python %s %kc 'spirv -emulate'
# RUN: %if vulkan %{ %python %s %kc spirv spirv+int64 %}
import pathlib
from random import Random

from harness.host import with_host_answers
from harness.launch import Launch
from harness.reference import i32
from spirv.Inputs.places import run_on_places

FILE = pathlib.Path(__file__).resolve().parent / "Inputs/pointers.k"


def launches():
    random = Random(1)
    for kernel in ("table_of_pointers", "walk_backwards", "through_integers", "spans_in_shared_memory", "packed_records"):
        arguments = {name: i32(random.getrandbits(32) for _ in range(1024)) for name in ("a", "b", "out")}
        yield with_host_answers(Launch(FILE, kernel, 1, 64, arguments, {}), ("a", "b", "out"))


run_on_places(launches())
