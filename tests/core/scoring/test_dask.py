"""--scheduler, on a real scheduler with two worker processes."""

import threading
import time

import psutil
import pytest
from support import need
from support.guards import guarded
from support.handins import HALF_THE_LIMIT, NAME, WRITTEN, hand_in, solved, table, with_cell

pytestmark = pytest.mark.slow


@guarded
def test_a_class_is_graded_and_contained_though_a_worker_is_killed(classroom, command):
    distributed = need("distributed")
    peek = f"import time; time.sleep(0.3); open({str(classroom.master(NAME))!r})"
    for number in range(10):
        answers = {"critical_alpha": HALF_THE_LIMIT} if number % 2 else {}
        hand_in(classroom, f"s{number}", with_cell(solved(**answers, **{WRITTEN: ""}), peek))

    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        nanny = cluster.workers[0]
        nanny.auto_restart = False
        victim, graded_at_death = psutil.Process(nanny.pid), []

        def kill_mid_run():
            while not (done := list(classroom.root.glob("autograded/*"))):
                time.sleep(0.02)
            victim.kill()
            graded_at_death.append(len(done))

        threading.Thread(target=kill_mid_run, daemon=True).start()
        command("grade", NAME, "--scheduler", cluster.scheduler_address)

    assert 0 < graded_at_death[0] < 9
    assert [row["score"] for row in table(classroom).values()] == ["18", "14"] * 5
    copies = [path.read_text() for path in classroom.root.glob("autograded/*/*/*.ipynb")]
    assert all("PermissionError" in copy for copy in copies)
