"""What every worker needs. The process that they are forked from loads it once, and they share the memory."""

import gc
from importlib import import_module

import django

django.setup()
for module in (
    "pdep.jobs.tasks",
    "celery.worker.worker",
    "celery.worker.consumer",
    "celery.concurrency.solo",
):
    import_module(module)
gc.freeze()  # or the collector would write to every page, and so copy it
