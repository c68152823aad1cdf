"""Starting programs as a shell would, and finding their children."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from functools import partial

from tests.site import Process


@contextmanager
def launched(command, environment, log):
    """In a process group of its own, which is what a terminal sends Ctrl-C to."""
    with log.open("w") as output:
        # A shell starts a background job with Ctrl-C ignored, and the tests may be such a job.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        streams = {"stdout": output, "stderr": output}
        process = Process(
            command, env=environment, cwd=log.parent, process_group=0, preexec_fn=hear, **streams
        )
    process.log = log
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _living():
    columns = [f"-o{name}=" for name in ("pid", "ppid", "pgid", "stat", "args")]
    for line in subprocess.check_output(["ps", "-Aww", *columns], text=True).splitlines():
        pid, parent, group, state, command = line.split(maxsplit=4)
        if not state.startswith("Z"):
            yield int(pid), int(parent), int(group), command


def workers_of(process):
    """Their ids. They are forked from a child of its own or, where that is not done, are its children."""
    living = list(_living())
    own = {pid: command for pid, parent, _, command in living if parent == process.pid}
    return {pid for pid, parent, _, _ in living if parent in own or "spawn_main" in own.get(pid, "")}


def group_of(process):
    return {pid for pid, _, group, _ in _living() if group == process.pid}
