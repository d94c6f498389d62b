"""What a call leaves alone in the process of its host."""

import gc
import io
import os
import signal
import subprocess
import sys
import threading

import pytest

import portable
from portable import host
from portable.lazy import cached
from tests.samples import MLP


def settings():
    return gc.isenabled(), sys.getrecursionlimit()


def descend(depth, then):
    return descend(depth - 1, then) if depth else then()


def test_nothing_is_changed_while_a_call_waits_on_a_stream():
    seen = []

    class Stream(io.BytesIO):
        def read(self, size=-1):
            seen.append(settings())
            return super().read(size)

        def write(self, data):
            seen.append(settings())
            return super().write(data)

    portable.convert(Stream(MLP.encode()), Stream())
    assert len(seen) > 2 and set(seen) == {settings()}


@pytest.mark.parametrize("threads", [1, 2])
def test_the_collector_pauses_only_where_no_other_thread_can_notice(monkeypatch, threads):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    assert host.step(gc.isenabled)() == (threads > 1)
    assert gc.isenabled()


@pytest.mark.parametrize(
    "call",
    [
        portable.load,
        portable.deserialize_portable_artifact,
        lambda _: portable.serialize_portable_artifact(MLP, "current"),
    ],
)
def test_the_collector_stays_paused_between_the_steps_of_one_call(monkeypatch, call):
    artifact, resumed, enable = portable.serialize_portable_artifact(MLP, "current"), [], gc.enable
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(gc, "enable", lambda: resumed.append(enable()))
    call(artifact)
    assert len(resumed) == 1 and gc.isenabled()


@pytest.mark.parametrize("chosen", [None, 20_000])
def test_a_deep_step_gets_frames_and_gives_them_back(chosen):
    before = sys.getrecursionlimit()
    try:
        host.step(descend)(before + 100, lambda: chosen and sys.setrecursionlimit(chosen))
        assert sys.getrecursionlimit() == (chosen or before)
    finally:
        sys.setrecursionlimit(before)


def test_converting_and_checking_import_nothing_heavy(tmp_path):
    (tmp_path / "a.mlir").write_text(MLP)
    script = """
import sys
from portable.cli.main import main
a, b, c = (f"{sys.argv[1]}/a.{suffix}" for suffix in ("mlir", "shlo", "bc"))
for arguments in (["convert", a, b], ["convert", b, c], ["check", c, "--target=current"]):
    sys.argv[1:] = arguments
    assert not main()
print(*{"numpy", "google", "rich", "portable.passes", "concurrent.futures"} & {*sys.modules})
import numpy
assert numpy.ones(2).sum() == 2
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b""


def test_the_limit_never_drops_under_a_step_of_another_thread():
    """Python 3.11 would abort."""
    before, widened, is_deep = sys.getrecursionlimit(), threading.Event(), threading.Event()

    def wait():
        widened.set()
        is_deep.wait(10)

    def outlast():
        is_deep.set()
        first.join(10)
        return sys.getrecursionlimit()

    first = threading.Thread(target=host.step(descend), args=(before, wait))
    first.start()
    widened.wait(10)
    assert host.step(descend)(10, outlast) == before + host.HEADROOM
    assert not first.is_alive() and sys.getrecursionlimit() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")
def test_a_forked_child_inherits_neither_the_frames_nor_a_lock():
    before, started, forked = sys.getrecursionlimit(), threading.Event(), threading.Event()

    class Slow:
        def __init__(self, work):
            self.work = work

        @cached
        def value(self):
            return self.work()

    def wait():
        started.set()
        forked.wait(10)

    slow = Slow(lambda: host.step(descend)(before, wait))
    thread = threading.Thread(target=lambda: slow.value)
    thread.start()
    started.wait(10)
    if not (child := os.fork()):
        signal.alarm(10)
        os._exit(Slow(host.step(sys.getrecursionlimit)).value != before)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


def test_the_deepest_attribute_needs_few_of_the_callers_frames():
    nested = "{a = " * 120 + "1" + "}" * 120
    module = portable.parse_module(f"func.func @main() attributes {{x.y = {nested}}} {{ return }}")

    def use():
        return portable.required_version(module), repr(module.functions["main"])

    assert descend(sys.getrecursionlimit() - 150, use) == use()
