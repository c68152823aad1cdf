from tests import servers
from tests.conftest import leave_out
from tests.deployment.work import load, train
from tests.site import Site


def test_a_job_asked_for_while_redis_is_down_is_done_once_it_is_back(tmp_path):
    if reason := servers.lacking():
        leave_out(reason)
    port = servers.free_port()
    site = Site(tmp_path / "home", {"REDIS_URL": f"redis://127.0.0.1:{port}/0"})
    api = load(site)
    with site.serve("--processes", 1) as server:
        with servers.redis(port):
            assert api.finished(train(api, "before"))["state"] == "done"
        job = train(api, "meanwhile")
        assert "will be sent again" in server.log.read_text()
        with servers.redis(port):
            assert api.finished(job)["state"] == "done"
