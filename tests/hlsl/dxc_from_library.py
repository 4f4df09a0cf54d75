#!/usr/bin/env python3
"""Stands in for the `dxc` program where only the library of DXC 1.6 can be had. DXC_LIBRARY names it.

Takes dxc's own arguments, with the source file last and the output after -Fo.
"""
import ctypes
import os
import pathlib
import sys
import uuid
from ctypes import POINTER, byref, c_int32, c_size_t, c_uint32, c_void_p, c_wchar_p

COMPILER_CLASS = "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0"
COMPILER_3 = "228b4687-5a6a-4730-900c-9702b2203f54"
OPERATION_RESULT = "cedb484a-d4e9-445a-b991-ca21ca157dc2"
UTF_8 = 65001
FIRST_METHOD = 5  # On Linux, this release of DXC gives IUnknown two virtual destructors.


class Buffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("size", c_size_t), ("encoding", c_uint32)]


def guid(text):
    return ctypes.c_char_p(uuid.UUID(text).bytes_le)


def call(instance, index, result_type, *arguments):
    """Calls the method that comes `index` places after IUnknown's."""
    table = ctypes.cast(instance, POINTER(POINTER(c_void_p))).contents
    return ctypes.CFUNCTYPE(result_type)(table[FIRST_METHOD + index])(instance, *arguments)


def contents(result, index):
    blob = c_void_p()
    call(result, index, c_int32, byref(blob))
    return ctypes.string_at(call(blob, 0, c_void_p), call(blob, 1, c_size_t)) if blob else b""


def main(words):
    output = None
    if "-Fo" in words:
        at = words.index("-Fo")
        output, words = pathlib.Path(words[at + 1]), words[:at] + words[at + 2:]
    source = pathlib.Path(words[-1]).read_bytes()
    compiler, result, status = c_void_p(), c_void_p(), c_int32(-1)
    library = ctypes.CDLL(os.environ["DXC_LIBRARY"])
    if library.DxcCreateInstance(guid(COMPILER_CLASS), guid(COMPILER_3), byref(compiler)):
        sys.exit("the library has no IDxcCompiler3")
    call(compiler, 0, c_int32, byref(Buffer(source, len(source), UTF_8)), (c_wchar_p * len(words))(*words),
         c_uint32(len(words)), None, guid(OPERATION_RESULT), byref(result))
    call(result, 0, c_int32, byref(status))
    sys.stderr.write(contents(result, 2).rstrip(b"\0").decode(errors="replace"))
    if status.value == 0 and output:
        output.write_bytes(contents(result, 1))
    return status.value != 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
