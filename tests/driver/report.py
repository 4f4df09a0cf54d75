# RUN: %python %s
"""-report links each target's code to the right source lines, and keeps source text as text."""
import html.parser
import unittest

from harness.command import CommandTest

MARKUP = "</script><img src=x> &amp; \"'"
SOURCE = f"""#include "é turn.h"
// {MARKUP}
__global__ void k(unsigned *out) {{
    unsigned x = turn(out[1]);
    atomicAdd(out, x * 12345);
    atomicAdd((float *)out + 2, 0.5f);
    out[3] = 0;
}}
"""
HEADER = "__device__ unsigned turn(unsigned x) {\n    return x << 7 | x >> 25;\n}\n"


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.source, self.code, self.remarks = set(), {}, {}, []
        self.section = self.target = self.key = self.tag = None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags |= {tag, *attributes}
        self.tag = tag
        self.section = attributes.get("id", self.section)
        self.target = attributes.get("data-target", self.target)
        if tag == "div":
            self.key = attributes.get("data-key")

    def handle_data(self, text):
        if self.tag == "b" and text.strip() != "remark":
            self.remarks.append((self.target, self.source.get(self.key), text))
        elif self.tag == "div" and self.key and text.strip():
            if self.section == "source":
                self.source[self.key] = text.strip()
            else:
                self.code.setdefault(self.target, []).append((self.source[self.key], text))


class Report(CommandTest):
    def test_page(self):
        self.write("<k>.k", SOURCE.encode() + b"// \xff\n")
        self.write("é turn.h", HEADER)
        words = ["-target=sm_35,spirv,hlsl,cpu", "-o", "k", "<k>.k"]
        self.kc(*words)
        plain = self.read("k.kc.c")
        self.assertEqual(self.kc("-report=k.html", *words).stderr, "")
        self.assertEqual(self.read("k.kc.c"), plain)

        page = Page(self.read("k.html").decode())
        self.assertIn(f"// {MARKUP}", page.source.values())
        self.assertFalse(page.tags & {"img", "k", "link", "src", "href"})
        atomic, rotate = "atomicAdd(out, x * 12345);", "return x << 7 | x >> 25;"
        for target, source, word in [("0", atomic, ".add.u32"), ("0", rotate, "shf."), ("1", atomic, "OpAtomicIAdd"),
                                     ("2", atomic, "InterlockedAdd"), ("3", atomic, "12345")]:
            origins = {origin for origin, text in page.code[target] if word in text}
            self.assertEqual(origins, {source}, (target, word))
        self.assertEqual({origin for origin, text in page.code["2"] if "CompareExchange" in text}, {"atomicAdd((float *)out + 2, 0.5f);"})
        self.assertTrue(any(target == "0" and line == rotate and "shf" in text for target, line, text in page.remarks), page.remarks)


unittest.main()
