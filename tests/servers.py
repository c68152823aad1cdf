"""Private PostgreSQL and Redis servers. `python -m tests.servers COMMAND...` runs a command on a new pair."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.site import wait_until


def find(program):
    """Debian keeps PostgreSQL's server programs off the PATH, in a folder for each version."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: -float(path.parent.name))
    return shutil.which(program) or shutil.which(program, path=os.pathsep.join(map(str, debian)))


def lacking():
    """Why the servers cannot be started, or nothing."""
    missing = [program for program in ("initdb", "postgres", "redis-server") if not find(program)]
    return f"needs PostgreSQL and Redis: {', '.join(missing)} not found" if missing else ""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def short_folder():
    """A socket's path is limited to about 100 bytes, which pytest's folders can exceed."""
    with tempfile.TemporaryDirectory(prefix="pdep-") as name:
        yield Path(name)


@contextmanager
def _running(command, ready, stop, **options):
    with short_folder() as folder:
        log = folder / "log"
        with log.open("w") as output:
            # In a group of its own, so that on Ctrl-C it outlasts the tests that are cleaning up in it.
            server = subprocess.Popen(
                command, stdout=output, stderr=output, **{"cwd": folder, "process_group": 0, **options}
            )
        try:
            wait_until(lambda: server.poll() is not None or ready in log.read_text().lower(), command[0])
            if server.poll() is not None:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            yield
        finally:
            server.send_signal(stop)
            server.wait()


@contextmanager
def cluster(user="pdep"):
    """Gives the folder of its socket, and what starts it. It has no port, because it asks for no password."""
    with short_folder() as folder:
        options = {"cwd": folder, "env": os.environ | {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options |= {"user": "nobody", "extra_groups": []}
        data = f"--pgdata={folder / 'data'}"
        made = subprocess.run(
            [find("initdb"), data, f"--username={user}", "--auth=trust", "--encoding=UTF8", "--no-sync"],
            capture_output=True,
            text=True,
            **options,
        )
        if made.returncode:
            raise RuntimeError(f"initdb failed:\n{made.stderr}")
        command = [find("postgres"), "-D", folder / "data", "-k", folder, "-h", "", "-p", "5432"]
        yield (
            folder,
            lambda *more: _running(
                [*command, *more], "ready to accept connections", signal.SIGQUIT, **options
            ),
        )


@contextmanager
def postgres(user="pdep"):
    with cluster(user) as (folder, running), running("-F"):
        yield folder


def run_redis(command):
    return _running(command, "ready to accept connections", signal.SIGKILL)


@contextmanager
def redis(port=None):
    """Gives its URL."""
    port = port or free_port()
    with run_redis(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]):
        yield f"redis://127.0.0.1:{port}/0"


def main(command):
    if not command:
        sys.exit(__doc__)
    if reason := lacking():
        print(f"Left out: this run {reason}.")
        return 1 if os.environ.get("CI") else 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the servers are stopped
    with postgres() as folder, redis() as broker:
        database = f"postgres://pdep@/postgres?host={folder}"
        urls = {"PDEP_TEST_DATABASE_URL": database, "PDEP_TEST_REDIS_URL": broker}
        return subprocess.call(command, env=os.environ | urls)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
