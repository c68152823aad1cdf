"""The web process, the database, the disk and the network fail under a real site."""

import os
import re
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler

import pytest

from tests import servers
from tests.conftest import leave_out
from tests.deployment.processes import launched
from tests.deployment.test_workers import AGE_LEASES
from tests.deployment.work import ask, load, stalled, train, wait_for_stall
from tests.file_server import serving
from tests.site import Site, wait_until

ROWS = 12_000
COUNTS = "SELECT (SELECT count(*) FROM annotations_instance), (SELECT count(*) FROM annotations_tag)"


def table(rows):
    lines = (f"{n},over,It flew over hill {n}.,place\n" for n in range(rows))
    return "id,preposition,sentence,sense\n" + "".join(lines)


def test_a_site_that_is_killed_during_an_import_finishes_it_when_it_is_started_again(site, tmp_path):
    api = load(site, 2)
    command = [sys.executable, "-m", "pdep", "serve", "--no-browser", "--port", "0", "--processes", "1"]
    with stalled(site):  # so that no time goes on parsing
        with launched(command, site.environment, tmp_path / "log") as server:
            site.url = server.wait_for(r"is at (http://\S+),")
            job = api.session.post(
                f"{site.url}/api/v1/imports/", files={"files": ("a.csv", table(ROWS))}
            ).json()["id"]
            wait_until(lambda: ask(site, COUNTS)[0] > 2, "the first batch")
            os.killpg(server.pid, signal.SIGKILL)
        site.attempt("shell", "--command", AGE_LEASES).check_returncode()
        with site.serve("--processes", 1):
            assert api.finished(job)["state"] == "done"
    assert ask(site, COUNTS) == (ROWS + 2, ROWS + 2)


def test_while_postgresql_is_down_people_are_told_and_afterwards_the_job_goes_on(tmp_path):
    if reason := servers.lacking():
        leave_out(reason)
    with servers.cluster() as (folder, running):
        site = Site(tmp_path / "home", {"DATABASE_URL": f"postgres://pdep@/postgres?host={folder}"})
        with running("-F"):
            api = load(site)
        with ExitStack() as waiting, ExitStack() as database:
            database.enter_context(running("-F"))
            waiting.enter_context(stalled(site))
            with site.serve("--processes", 1):
                wait_for_stall(api, job := train(api))
                database.close()
                tagging = {"instances": [1], "senses": ["time"], "change_id": "once"}
                with pytest.raises(RuntimeError, match=r"503.*The database is not answering"):
                    api.post("tags/", **tagging)
                with running("-F"):
                    waiting.close()
                    assert api.post("tags/", **tagging)["size"] == 1
                    site.attempt("shell", "--command", AGE_LEASES).check_returncode()
                    finished = api.finished(job)
                    assert finished["state"] == "done", finished["message"]
                    assert ask(site, "SELECT count(*) FROM annotations_fit") == (1,)


def test_a_full_disk_stops_an_import_with_advice_and_running_it_again_finishes_it(tmp_path):
    site, path = Site(tmp_path / "home"), tmp_path / "a.csv"
    load(site, 2)
    path.write_text(table(ROWS))
    room = 2 << 20  # no file may grow past this

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-m", "pdep", "import", path]
    failed = subprocess.run(command, env=site.environment, preexec_fn=fill_up, capture_output=True, text=True)
    assert (failed.returncode, re.findall(r"disk is full|Traceback", failed.stderr)[:1]) == (
        1,
        ["disk is full"],
    )
    assert ask(site, "PRAGMA integrity_check") == ("ok",)
    site.run("import", path)
    assert ask(site, COUNTS) == (ROWS + 2, ROWS + 2)


def test_a_download_that_is_cut_short_imports_and_keeps_nothing(tmp_path):
    class Cutting(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "100000")
            self.end_headers()
            self.wfile.write(b"-- phpMyAdmin SQL Dump")

    with serving(None, Cutting) as mirror:
        site = Site(
            tmp_path / "home", {"PDEP_MIRROR": mirror, "PDEP_CACHE": str(tmp_path / "cache"), "no_proxy": "*"}
        )
        failed = site.attempt("fetch", "pdep")
    assert (failed.returncode, "could not be downloaded" in failed.stderr, "Try again" in failed.stderr) == (
        1,
        True,
        True,
    )
    assert (ask(site, COUNTS), list(tmp_path.glob("cache/pdep/*"))) == ((0, 0), [])
