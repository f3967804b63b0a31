"""`python -m benchmarks [TABLE ...]` measures the tables of docs/speed.md, and writes them there."""

import argparse
import importlib
import multiprocessing
import os
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from vidanimator.cli.main import QUIET_THREADS

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
TABLE = re.compile(r"(<!-- benchmarks\.(\w+) -->\n\n)(?:\|.*\n)+")  # each follows the name of its module


def main() -> None:
    known = [found[2] for found in TABLE.finditer(PAGE.read_text(encoding="utf-8"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", default=known, help=f"any of {', '.join(known)}")
    names = parser.parse_args().tables
    if unknown := set(names) - set(known):
        parser.error(f"there is no table {min(unknown)}; choose from {', '.join(known)}")
    os.environ.update(QUIET_THREADS)  # as the command does
    for name in names:
        print(f"Measuring {name}", flush=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            table = fresh.submit(importlib.import_module(f"benchmarks.{name}").measure).result()
        print(table, end="\n\n", flush=True)
        page = PAGE.read_text(encoding="utf-8")
        old = next(found for found in TABLE.finditer(page) if found[2] == name)
        PAGE.write_text(f"{page[: old.end(1)]}{table}\n{page[old.end() :]}", encoding="utf-8")


if __name__ == "__main__":
    main()
