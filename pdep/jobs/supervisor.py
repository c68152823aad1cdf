"""Keeping Celery workers running, and their jobs moving."""

import logging
import multiprocessing
import os
import socket
import threading
from multiprocessing.process import BaseProcess

from django.db import Error, close_old_connections

from annotations.models import Job
from annotations.services import jobs
from pdep.jobs.processes import celery_worker

log = logging.getLogger(__name__)
BEAT_SECONDS = 3


def _start(queue: str) -> BaseProcess:
    child = multiprocessing.get_context("spawn").Process(target=celery_worker, args=[queue], name=queue)
    child.start()
    return child


def supervise(processes: int, stop: threading.Event) -> None:
    """Run `processes` workers for long work and one for quick work, until `stop` is set."""
    name = f"{socket.gethostname()}:{os.getpid()}"
    children = [_start(queue) for queue in [Job.Queue.QUICK.value, *[Job.Queue.LONG.value] * processes]]
    try:
        while not stop.is_set():
            for index, child in enumerate(children):
                if not child.is_alive():
                    log.warning("A worker ended with status %s, and is started again.", child.exitcode)
                    children[index] = _start(child.name)
            try:
                close_old_connections()
                jobs.heartbeat(name, processes)
                jobs.recover()
            except Error as error:
                log.warning("The database could not be reached: %s", error)
            stop.wait(BEAT_SECONDS)
    finally:
        # A step is safe to repeat, so none is waited for.
        for child in children:
            child.kill()
        for child in children:
            child.join()
        jobs.sign_off(name)
