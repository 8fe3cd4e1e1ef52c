"""A real MySQL server for tests: the one that the environment names, or a private one."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import pymysql
import pytest

# A commit survives the death of mysqld, though not a power cut.
FAST = (
    "--skip-log-bin",
    "--performance-schema=OFF",
    "--innodb-flush-log-at-trx-commit=2",
    *(["--innodb-flush-method=nosync"] if os.name == "posix" else []),
    "--innodb-doublewrite=OFF",
    "--innodb-file-per-table=OFF",
    "--innodb-use-native-aio=OFF",
    "--innodb-buffer-pool-size=64M",
    "--innodb-redo-log-capacity=16M",
    "--innodb-log-writer-threads=OFF",
)


def find_mysqld():
    """MySQL's server program. Without it the test skips, or fails in CI."""
    program = shutil.which("mysqld")
    if program and "mariadb" not in subprocess.check_output([program, "-V"], text=True).lower():
        return program
    reason = (
        "NO MYSQL, SO THIS TEST DID NOT RUN: put MySQL 8.4's mysqld (not MariaDB's) on the PATH, "
        "or set REALMCTL_TEST_MYSQL_URL"
    )
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _command(program, folder):
    files = [f"--datadir={folder / 'data'}", f"--log-error={folder / 'error.log'}"]
    as_root = ["--user=root"] if os.name == "posix" and os.geteuid() == 0 else []
    return [program, "--no-defaults", *files, *FAST, *as_root]


@cache
def _first_data(program):
    """A data folder for each server to copy, since making one takes seconds."""
    folder = Path(tempfile.mkdtemp(prefix="mysql-"))
    atexit.register(shutil.rmtree, folder)
    if subprocess.call([*_command(program, folder), "--initialize-insecure"]):
        log = (folder / "error.log").read_text()
        raise RuntimeError(f"mysqld could not make its data folder:\n{log}")
    # Without this file, each copy makes a server_uuid of its own.
    (folder / "data" / "auto.cnf").unlink()
    return folder / "data"


class MysqlServer:
    """A private server on loopback. `with` starts it and removes it; it keeps its data and its
    port through `stop`, `start` and `restart`."""

    def __init__(self):
        self._program = find_mysqld()
        # Not pytest's folder, whose path can be too long for a Unix socket.
        self._folder = Path(tempfile.mkdtemp(prefix="mysql-"))
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"mysql+pymysql://root@127.0.0.1:{self.port}"

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(kill=True)
        shutil.rmtree(self._folder)

    def start(self):
        data, log = self._folder / "data", self._folder / "error.log"
        if not data.exists():
            shutil.copytree(_first_data(self._program), data)
        self._process = subprocess.Popen(
            [
                *_command(self._program, self._folder),
                "--bind-address=127.0.0.1",
                f"--port={self.port}",
                f"--socket={self._folder / 'socket'}",
                "--mysqlx=OFF",
                # MySQL picks a plugin at random for an unknown user. If that one is off, the
                # refusal is not "Access denied".
                "--loose-mysql-native-password=ON",
            ]
        )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                pymysql.connect(host="127.0.0.1", port=self.port, user="root").close()
                return
            except pymysql.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(f"mysqld did not start:\n{log.read_text()}")

    def stop(self, *, kill=False):
        if self._process:
            self._process.kill() if kill else self._process.terminate()
            self._process.wait()
            self._process = None

    def restart(self):
        self.stop()
        self.start()
