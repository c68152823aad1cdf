"""What every worker needs. The process that they are forked from loads it once, and they share the memory."""

import gc
import signal
from importlib import import_module

import django

# A service manager signals the whole group. This process must outlast the workers, to report their ends.
signal.signal(signal.SIGTERM, signal.SIG_IGN)
django.setup()
for module in (
    "pdep.jobs.tasks",
    "celery.worker.worker",
    "celery.worker.consumer",
    "celery.concurrency.solo",
):
    import_module(module)
gc.freeze()  # or the collector would write to every page, and so copy it
