import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import lifeplus

SEED = "k_test"
SOUPS = 2500


@pytest.fixture(scope="module")
def alone():
    return lifeplus.search(SOUPS, seed=SEED)


@pytest.fixture
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def test_a_haul_is_the_command_lines(command, alone):
    assert alone == command("search", "--seed", SEED, "--soups", SOUPS)
    assert lifeplus.load(alone["samples"]["xs8_6996"][0]).census()["planes"]["red"]["xs8_6996"] > 0


def test_hauls_and_their_files_are_merged_and_saved():
    first = lifeplus.search(20, seed=SEED)
    lifeplus.search(40, seed=SEED, first=20, output="second.json")
    both = lifeplus.merge([first, Path("second.json")], output="both.json")
    assert both == lifeplus.search(60, seed=SEED) == lifeplus.merge("both.json")
    both.save("finds.png")
    assert Path("finds.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(lifeplus.InputError, match="would count twice"):
        lifeplus.merge([both, first])
    with pytest.raises(lifeplus.InputError, match="name another file"):
        first.save("both.json")


def test_a_cluster_gives_the_haul_of_one_machine(client, alone):
    assert lifeplus.search(SOUPS, seed=SEED, client=client, output="haul.json") == alone
    assert json.loads(Path("haul.json").read_text()) == alone
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_client_need_not_be_the_default_one():
    cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster:
        # Entering a client's context would make it the current one.
        client = Client(cluster, set_as_default=False)
        try:
            assert lifeplus.search(6, seed=SEED, client=client) == lifeplus.search(6, seed=SEED)
        finally:
            client.close()


def test_workers_take_the_world_and_the_engine(client):
    search = {"seed": SEED, "first": 7, "symmetry": "D8_1", "colours": "majority", "rule": "B36/S125"}
    assert lifeplus.search(100, client=client, engine="gpu", **search) == lifeplus.search(100, **search)
    with pytest.raises(lifeplus.InputError, match="no adapter is called"):
        lifeplus.search(9, client=client, engine="gpu", adapter="none")


def test_a_worker_that_is_killed_midway_changes_nothing(client, alone):
    killed = []

    def kill_a_busy_worker(done, total):
        while not killed and done < total:
            states = client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executing_count))
            for process, _ in [state for state in states.values() if state[1]][:1]:
                os.kill(process, signal.SIGKILL)
                killed.append(process)
            time.sleep(0.01)
            # Both may be idle until this returns, and more lots are sent.
            if not any(client.processing().values()):
                return

    assert lifeplus.search(SOUPS, seed=SEED, client=client, progress=kill_a_busy_worker) == alone
    assert killed and killed[0] not in client.run(os.getpid, on_error="ignore").values()


def test_a_search_on_a_cluster_resumes_from_its_file(client, alone):
    def stop(done, total):
        if done > 300:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lifeplus.search(SOUPS, seed=SEED, client=client, output="haul.json", progress=stop)
    kept = lifeplus.merge("haul.json")["soups"]
    assert 300 < kept < SOUPS

    with pytest.raises(lifeplus.InputError, match="of another search"):
        lifeplus.search(SOUPS, seed="k_other", client=client, output="haul.json")
    totals = set()
    with pytest.warns(lifeplus.Notice, match="going on from"):
        haul = lifeplus.search(SOUPS, client=client, output="haul.json", progress=lambda _, total: totals.add(total))
    assert haul == alone and totals == {SOUPS - kept}


def test_the_manuals_slurm_array_gives_the_same_haul():
    manual = (Path(__file__).parents[2] / "docs/clusters.md").read_text()
    task, merge = re.findall(r"```bash\n(.*?)```", manual, re.DOTALL)
    variables = os.environ | {"PATH": f"{Path(os.environ['LIFEPLUS']).parent}{os.pathsep}{os.environ['PATH']}"}
    small = task.replace("each=10000000", "each=50")
    assert small != task
    for number in "201":
        subprocess.run(["bash", "-ec", small], env=variables | {"SLURM_ARRAY_TASK_ID": number}, check=True)
    subprocess.run(["bash", "-ec", merge], env=variables, check=True)
    assert lifeplus.merge("all.json") == lifeplus.search(150, seed="k_mine")


def test_two_gliders_collide_in_71_ways_and_two_make_a_pond():
    ponds = lifeplus.collide(2, makes="pond")
    assert [collision["objects"] for collision in ponds.collisions] == [{"xs8_6996": 1}] * 2
    assert len(lifeplus.collide(2).collisions) == 71
