# UNSUPPORTED: sanitizer
# RUN: %python %s
"""Runs every command that the README and the tutorial show, and compares what they are shown to print.

A block of C, CUDA or text that follows a line ending in `NAME`: is saved under that name. In a `console` block, commands
start with '$ ', and '...' stands for any text.
"""
import os
import pathlib
import re
import unittest

from harness.command import KC, ROOT, CommandTest

BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# The checkout is built already, and `make test` is what runs this test, so that one goal is only planned.
PRELUDE = """
make() {
    [ "$1" != test ] || set -- --dry-run "$@"
    command make -C "$ROOT" BUILD="$KC_BUILD" DESTDIR="$HOME/root" "$@"
}
sudo() { "$@"; }
"""


class Documents(CommandTest):
    def shell(self, command):
        path = os.pathsep.join([os.path.dirname(KC), os.environ["PATH"]])
        environment = {**os.environ, "ROOT": str(ROOT), "HOME": str(self.folder), "PATH": path}
        return self.call("bash", "-ec", f"{PRELUDE}exec 2>&1\n{command}", env=environment).stdout

    def follow(self, document):
        (self.folder / "build").symlink_to(pathlib.Path(KC).parent)
        (self.folder / "examples").symlink_to(ROOT / "examples")
        commands = 0
        for name, language, text in BLOCK.findall((ROOT / document).read_text()):
            commands += language in ("sh", "console")
            if language == "sh":
                self.shell(text)
            elif language == "console":
                for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                    printed = self.shell(command + " || true" * (" error: " in shown))
                    self.assertRegex(printed, "(?s)^" + ".*".join(map(re.escape, shown.split("..."))) + "$", command)
            elif name:
                self.write(name, text)
        self.assertGreater(commands, 0)

    def test_readme(self):
        self.follow("README.md")

    def test_tutorial(self):
        self.follow("docs/tutorial.md")


unittest.main()
