"""Runs the named benchmarks, or all, and prints each figure beside its target and aim."""

import argparse
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import stock
from benchmarks.bench import Bench

NAMES = ("start", "diff", "pass", "serve", "pace", "lua", "soak", "dashboard")
_STOCK = "`script/bench stock` needs a real test server, and has its own --help."
_MODULES = {"pass": "idle_pass"}


def main() -> int:
    if sys.argv[1:2] == ["stock"]:
        return stock.main(sys.argv[2:])
    parser = argparse.ArgumentParser("script/bench", description=__doc__, epilog=_STOCK)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)}; use {', '.join(NAMES)}")
    if not shutil.which("mysqld"):
        parser.error("put MySQL 8.4's mysqld on the PATH, or let script/test install it")
    missed = False
    with (
        import_module("tests.support.mysql").MysqlServer() as mysql,
        tempfile.TemporaryDirectory(prefix="bench-") as folder,
    ):
        for name in names:
            print(f"{name} (load average {os.getloadavg()[0]:.1f})", flush=True)
            bench = Bench(mysql.url, Path(tempfile.mkdtemp(dir=folder)))
            for figure in import_module(f"benchmarks.{_MODULES.get(name, name)}").measure(bench):
                print(f"  {figure}", flush=True)
                missed |= not figure.reaches(figure.must)
    return missed


sys.exit(main())
