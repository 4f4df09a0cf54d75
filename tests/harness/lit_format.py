"""The lit format: a file is a test if it has a RUN line, so tests and their inputs can share a folder."""

import pathlib
import re

import lit.formats


class FilesWithRunLines(lit.formats.ShTest):
    def getTestsForPath(self, suite, path_in_suite, lit_config, local_config):
        for test in super().getTestsForPath(suite, path_in_suite, lit_config, local_config):
            source = pathlib.Path(test.getSourcePath())
            if source.suffix == ".test" or re.search(rb"^\W*RUN:", source.read_bytes(), re.MULTILINE):
                yield test


class UnitPrograms(lit.formats.ShTest):
    def execute(self, test, lit_config):
        program = pathlib.Path(test.getSourcePath()).stem
        return lit.formats.ShTest(preamble_commands=[f"%build/tests/unit/{program}"]).execute(test, lit_config)
