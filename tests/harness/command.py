"""A test case that runs kc and other programs in a folder of its own, as a user would."""

import os
import pathlib
import subprocess
import tempfile
import unittest

KC = os.environ["KC"]
ROOT = pathlib.Path(__file__).resolve().parents[2]


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else bytes(contents))
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def names(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file())

    def call(self, *words, status=0, **options):
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([str(word) for word in words], text=True, errors="replace", timeout=600, **options)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def kc(self, *words, **options):
        return self.call(KC, *words, **options)

    def refuses(self, status, pattern, *words, **options):
        self.assertRegex(self.kc(*words, status=status, **options).stderr, pattern)
