"""Many files: in processes, on a Dask cluster and over HTTP, all on loopback."""

import dataclasses
import functools
import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import pytest

import portable
from portable import progress
from portable.cli.main import main
from portable.storage import File, cluster, workers
from portable.storage.pool import Pool
from tests.samples import MLP, TAN, with_weight, write


@pytest.fixture
def registry(tmp_path):
    kinds = [write(MLP, "1.0.0"), write(TAN, format="bytecode"), write()[:-1]]
    (folder := tmp_path / "registry").mkdir()
    for number in range(300):
        (folder / f"{number:03}.shlo").write_bytes(kinds[number % 3])
    return folder


def check_while(kill, registry, executor):
    """Calls `kill` once, when the first results are in and the rest are under way."""
    killed = []

    def listen(stage, done, total):
        if done and not killed:
            killed.append(kill())

    token = progress.listener.set(listen)
    try:
        report = portable.check(registry, "1.0.0", executor=executor)
    finally:
        progress.listener.reset(token)
    assert killed
    return report


def test_a_pool_whose_worker_dies(registry):
    expected = portable.check(registry, "1.0.0")
    assert sum(file.ok for file in expected.files) == 100
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert (
            check_while(lambda: next(iter(pool._processes.values())).kill(), registry, pool)
            == expected
        )


def test_a_cluster_whose_worker_dies(registry, command):
    distributed = pytest.importorskip("distributed")
    expected = portable.check(registry, "1.0.0")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local:
        flags = ["--target=1.0.0", "--json", "--scheduler", local.scheduler_address]
        assert json.loads(command(main, "check", registry, *flags).out) == dataclasses.asdict(
            expected
        )
        with distributed.Client(local) as client:
            kill = functools.partial(os.kill, local.workers[0].pid, 9)
            assert check_while(kill, registry, client.get_executor(pure=False)) == expected


def test_a_cluster_whose_last_worker_is_gone(registry, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_NEXT_WORKER_SECONDS", 0.5)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **settings) as local,
        cluster.connected(local.scheduler_address) as executor,
    ):
        local.sync(local.workers[0].close)
        with pytest.warns(portable.PortableWarning, match="no worker left"):
            report = portable.verify(f"{registry}/00*", executor=executor)
    assert report == portable.verify(f"{registry}/00*")


def test_urls_of_files_folders_and_patterns(url, tmp_path):
    (tmp_path / "a.shlo").write_bytes(write(MLP, "1.0.0"))
    (tmp_path / "b.bc").write_bytes(write(TAN, format="bytecode"))
    for given in (f"{url}/", [f"{url}/*.shlo", f"{url}/b.bc"]):
        report = portable.check(given, "1.0.0")
        assert [(f.path, f.ok) for f in report.files] == [
            (f"{url}/a.shlo", True),
            (f"{url}/b.bc", False),
        ]
    assert portable.verify(f"{url}/missing.shlo").files[0].error.code == "io"


def test_inspect_leaves_remote_weights_alone(url, tmp_path):
    damaged = write(with_weight(100_000)[0])[:-1] + b"\xaa"
    (tmp_path / "m.shlo").write_bytes(damaged)
    found = portable.inspect(f"{url}/m.shlo")
    assert (found.error, found.fingerprint, found.size) == (None, None, len(damaged))
    assert found.sizes["weights"] == 400_000 and "main" in found.signatures
    assert not portable.verify(f"{url}/m.shlo").ok


@pytest.mark.parametrize(
    ("seconds", "size", "shared"), [(0.001, 0, 0), (0.2, 0, 38), (0, 1 << 20, 40)]
)
def test_the_commands_pool_starts_only_when_it_pays(tmp_path, monkeypatch, seconds, size, shared):
    (tmp_path / "m").write_bytes(bytes(size))
    done, given = [], []
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: len(done) * seconds))
    monkeypatch.setattr(Pool, "submit", lambda self, run, job, batch: given.extend(batch))
    workers.map_files(done.append, [File.at(str(tmp_path / "m"))] * 40, Pool(2))
    assert (len(done), len(given)) == (40, shared)
