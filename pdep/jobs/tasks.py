from django.db import close_old_connections

from annotations.services import steps
from pdep.celery import RUN_STEP, app


@app.task(name=RUN_STEP)  # type: ignore[untyped-decorator]
def run_step(step_id: int) -> None:
    close_old_connections()
    steps.run(step_id)
