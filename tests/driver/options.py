# RUN: %python %s
"""The command line: its spellings, its errors, and the pages that list it."""
import os
import pty
import re
import unittest

from harness.command import ROOT, CommandTest

KERNEL = "__global__ void fill(int *out) { out[threadIdx.x] = VALUE; }\n"


class Options(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.k", "#ifndef VALUE\n#define VALUE 1\n#endif\n" + KERNEL)

    def test_spellings_agree(self):
        first = self.kc("-target=sm_30", "-DVALUE=77", "-o", "-", "k.k").stdout
        self.assertIn("77", first)
        self.assertEqual(first, self.kc("k.k", "--target", "sm_30", "-D", "VALUE=77", "-o-").stdout)
        self.assertEqual(first, self.kc("-target=sm_30", "-DVALUE=5", "-UVALUE", "-DVALUE=77", "-o-", "--", "k.k").stdout)

    def test_wrong_command_lines(self):
        for words, message in [
            ("", "no input file"),
            ("-taget=sm_30 k.k", "did you mean '-target'"),
            ("-arch=sm_30 k.k", "-target"),
            ("-output=x k.k", "did you mean '-o'"),
            ("-target=sm30 k.k", "did you mean 'sm_30'"),
            ("-target=spirv+int128 k.k", "unknown feature"),
            ("-target=cpu,cpu k.k", "twice"),
            ("-atomics=determinstic k.k", "did you mean 'deterministic'"),
            ("-dump-ir=inlin k.k", "did you mean 'inline'"),
            ("k.k -o", "needs a value"),
            ("-explain=yes k.k", "takes no value"),
            ("k.k k.k", "one file at a time"),
            ("k.k \u2013S", "typographic dash"),
            ("-grid=2 k.k", "an option of 'kc run'"),
            ("-MF x.d k.k", "need -MD"),
            ("-target=cpu,spirv -o - k.k", "one target"),
            ("run -S k.k", "not an option of 'kc run'"),
            ("run -grid=4294967296 k.k", "0 to 4294967295"),
            ("run -grid=-1 k.k", "whole numbers"),
            ("run -block=1,2,3,4 k.k", "at most three"),
            ("run -target=spirv -shuffle=1 k.k", "-emulate"),
            ("run -save=out k.k", "NAME:FILE"),
        ]:
            with self.subTest(words):
                self.refuses(2, re.escape(message), *words.split())
        self.assertEqual(self.names(), ["k.k"])

    def test_faults_in_the_input(self):
        self.refuses(1, "missing.k", "missing.k")
        self.refuses(1, "did you mean 'fill'", "-kernel=fil", "k.k")
        self.refuses(1, "kernel", self.write("none.k", "int f(int);\n"))

    def test_standard_input(self):
        self.assertEqual(self.kc("run", "-", "-DVALUE=3", "out=0", input=KERNEL).stdout, "out[1] = 3\n")

    def on_terminal(self, *words, **environment):
        reader, writer = pty.openpty()
        self.kc(*words, status=2, stdout=writer, stderr=writer, env={"TERM": "xterm", **environment})
        text = os.read(reader, 4096).decode()
        os.close(reader)
        os.close(writer)
        return text

    def test_terminals(self):
        self.assertIn("\033[", self.on_terminal("-wrong"))
        self.assertNotIn("\033[", self.on_terminal("-wrong", NO_COLOR="1"))
        self.assertNotIn("\033[", self.kc("-wrong", status=2).stderr)
        self.assertIn("\033[", self.kc("-color=always", "-wrong", status=2).stderr)
        self.assertIn("add -S", self.on_terminal("-target=spirv", "-o", "-", "k.k"))

    def test_every_option_is_documented(self):
        text = self.kc("-help").stdout
        self.assertLess(len(text.splitlines()), 60)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        manual = (ROOT / "driver/install/kc.1").read_text().replace("\\-", "-").replace("\\fB", "")
        reference = (ROOT / "docs/command-line.md").read_text()
        for option in re.findall(r"^  (-[\w-]+)", text, re.MULTILINE):
            self.assertRegex(manual, rf"(?<![\w-]){option}\b")
            self.assertRegex(reference, rf"`{option}\b")

    def test_completion(self):
        def complete(line, piece):
            script = f'. "$0"; COMP_LINE="{line}" COMP_POINT={len(line)} COMP_CWORD=2; _kc "$KC" "{piece}"; echo "${{COMPREPLY[*]}}"'
            return self.call("bash", "-c", script, ROOT / "driver/install/completion/kc").stdout.split()

        self.assertEqual(complete("kc run -ato", "-ato"), ["-atomics="])
        self.assertEqual(complete("kc run --emu", "--emu"), ["--emulate"])
        self.assertEqual(complete("kc -atomics=d", "d"), ["deterministic"])
        self.assertEqual(complete("kc -target=cpu,cs_6", "cpu,cs_6"), ["cpu,cs_6_0", "cpu,cs_6_6"])
        self.assertEqual(complete("kc run x=@k", "@k"), ["@k.k"])


unittest.main()
