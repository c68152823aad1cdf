"""A private MariaDB server, to see what a dump really holds once it is loaded."""

import getpass
import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.conftest import leave_out

_PROGRAMS = ("mariadb", "mariadbd", "mariadb-install-db")
_SECONDS_TO_START = 60


def is_installed():
    return all(map(_find, _PROGRAMS))


class MariaDB:
    def __init__(self, socket):
        self._socket = socket

    def run(self, sql, database=None):
        """Give text or bytes to the command-line client, as a user would, and return what it prints."""
        options = ["--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4"]
        if database:
            options.append(f"--database={database}")
        command = _command("mariadb", "--protocol=socket", f"--socket={self._socket}", *options)
        return _run(command, sql.encode() if isinstance(sql, str) else sql)

    def load(self, database, path):
        """Load a .sql file into a database, which is created if need be."""
        self.run(f"CREATE DATABASE IF NOT EXISTS `{database}` CHARACTER SET utf8mb4")
        self.run(Path(path).read_bytes(), database)

    def rows(self, database, table):
        """The table's rows in the server's order, as dicts of str, int and None.

        That is the order of insertion, unless the table has a primary key.
        """
        listing = self.run(f"SHOW COLUMNS FROM `{table}`", database)
        columns = [line.split("\t")[0] for line in listing.splitlines()]
        pairs = ", ".join(f"'{column}', `{column}`" for column in columns)
        output = self.run(f"SELECT JSON_OBJECT({pairs}) FROM `{table}`", database)
        return [json.loads(line) for line in output.split("\n") if line]


@contextmanager
def mariadb_server():
    """Start a server with its own data and socket and no network, or leave the test out."""
    if not is_installed():
        leave_out("needs MariaDB: install mariadb-server")
    # A socket's path is limited to about 100 bytes, which pytest's folders can exceed.
    with tempfile.TemporaryDirectory(prefix="mariadb-") as name:
        folder = Path(name)
        socket, log = folder / "socket", folder / "log"
        options = [f"--datadir={folder / 'data'}", f"--tmpdir={folder}", "--innodb-log-file-size=8M"]
        if os.geteuid() == 0:
            options.append(f"--user={getpass.getuser()}")  # it runs as root only if told to
        _run(_command("mariadb-install-db", *options, "--skip-test-db"))
        options += [f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
        with log.open("wb") as output:
            process = subprocess.Popen(_command("mariadbd", *options), stdout=output, stderr=output)
        try:
            _wait_for(socket, process, log)
            yield MariaDB(socket)
        finally:
            process.kill()  # its data is thrown away, so a clean shutdown would gain nothing
            process.wait()


def _wait_for(socket, process, log):
    deadline = time.monotonic() + _SECONDS_TO_START
    while b"ready for connections" not in log.read_bytes() or not socket.exists():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"MariaDB did not start:\n{log.read_text()}")
        time.sleep(0.05)


def _find(program):
    return shutil.which(program) or shutil.which(program, path="/usr/sbin")


def _command(program, *options):
    return [_find(program), "--no-defaults", *options]


def _run(command, stdin=b""):
    result = subprocess.run(command, input=stdin, capture_output=True, check=False)
    if result.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{result.stderr.decode(errors='replace')[-2000:]}")
    return result.stdout.decode()
