"""Runs launches on the places that the command line names: KC PLACE..."""
import pathlib
import sys
import tempfile

from harness.launch import Failure, Place, compare


def run_on_places(launches):
    kc, *places = sys.argv[1:]
    failures = []
    for launch in launches:
        for place in places:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    compare(launch, Place(place, pathlib.Path(kc).resolve()).execute(launch, pathlib.Path(folder)))
                except Failure as failure:
                    failures.append(f"{launch.kernel} on {place}: {failure}")
    sys.exit("\n".join(failures) or None)
