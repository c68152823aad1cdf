"""Running jobs: Celery tasks and workers, and the process pool that commands use instead."""
