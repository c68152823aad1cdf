"""Keeping Celery workers running, and their jobs moving."""

import logging
import multiprocessing
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections

from annotations.models import Job
from annotations.services import jobs
from annotations.services.keeping_up import keep_up
from pdep.jobs.processes import celery_worker, holding_ctrl_c

log = logging.getLogger(__name__)
BEAT_SECONDS = 2
GRACE_SECONDS = 5  # Python sees a signal only between calls into spaCy or the solver


def _start(queue: str) -> BaseProcess:
    # Elsewhere there is no fork, or the system's libraries do not survive one.
    context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(["pdep.jobs.preloaded"])
    child: BaseProcess = context.Process(target=celery_worker, args=[queue], name=queue)
    with holding_ctrl_c():
        child.start()
    return child


def _stop(children: list[BaseProcess]) -> None:
    """A step is safe to repeat, so it is interrupted and not waited for."""
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()


def supervise(processes: int, stop: threading.Event) -> None:
    """Run `processes` workers for long work and one for quick work, until `stop` is set."""
    name = f"{socket.gethostname()}:{os.getpid()}"
    children = [_start(queue) for queue in [Job.Queue.QUICK.value, *[Job.Queue.LONG.value] * processes]]
    try:
        while not stop.is_set():
            for index, child in enumerate(children):
                if not child.is_alive():
                    if child.exitcode:  # else it was idle
                        log.warning("A worker ended with status %s, and is started again.", child.exitcode)
                    children[index] = _start(child.name)
            try:
                close_old_connections()
                jobs.heartbeat(name, processes)
                jobs.recover()
                keep_up()
                (settings.PDEP_HOME / "heartbeat").touch()  # for a container's health check
            except Error as error:
                log.warning("The database could not be reached: %s", error)
            stop.wait(BEAT_SECONDS)
    finally:
        _stop(children)
        with suppress(Error):  # the database may have stopped first, and silence says the same
            jobs.sign_off(name)
