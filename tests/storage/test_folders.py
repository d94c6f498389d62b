"""A model's folder is read without leaving it, and replaced whole or not at all."""

import os
import signal
import subprocess
import sys

import pytest

from portable import PortableError, storage
from portable.storage import holding
from portable.storage.replacement import write_folder
from tests.samples import ROOT, refusal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and signals")


@pytest.fixture
def model(tmp_path):
    for folder in ("data", "assets"):
        (tmp_path / "model" / folder).mkdir(parents=True)
    (tmp_path / "model/graph").write_bytes(b"old")
    (tmp_path / "model/data/w").write_bytes(b"weights")
    (tmp_path / "secret").write_bytes(b"secret")
    return tmp_path / "model"


def tree(root):
    return {str(p.relative_to(root)): p.is_file() and p.read_bytes() for p in root.rglob("*")}


def test_members(model):
    folder = storage.folder(model)
    assert folder.names() == ["data/w", "graph"]
    assert (folder.read("data/w"), folder.size("data/w")) == (b"weights", 7)
    assert [folder.has(name) for name in ("graph", "data", "none")] == [True, False, False]
    assert storage.folder(model / "graph") is storage.folder(b"bytes") is None
    assert storage.parent(model / "data/w", 2).names() == folder.names()
    refusal("io", folder.read, "none")


@pytest.mark.parametrize("name", ["../secret", "data/../../secret", "..\\secret", "C:x", "", "\0"])
def test_a_name_never_leads_outside(model, name):
    for member in (name, str(model.parent / "secret")):
        assert not storage.folder(model).has(member)
        refusal("damaged", storage.folder(model).read, member)
        refusal("damaged", write_folder, str(model), {member: [b"new"]})


def test_a_link_never_leads_outside(model):
    folder = storage.folder(model)
    (model / "inner").symlink_to("data/w")
    assert folder.read("inner") == b"weights"
    for target in ("../secret", "..", "."):
        (model / "link").symlink_to(target)
        refusal("io", lambda: [list(pieces) for pieces in folder.contents().values()])
        (model / "link").unlink()
    os.mkfifo(model / "pipe")
    refusal("io", folder.read, "pipe")


def test_in_place_only_what_changes_is_written(model):
    model.chmod(0o750)
    expected = tree(model.parent) | {"model/graph": b"new"}
    before = [path.stat().st_ino for path in (model, model / "data/w")]
    members = storage.folder(model).contents() | {"graph": [b"ne", b"w"]}
    write_folder(str(model), members, ["graph", "data/w"])
    assert tree(model.parent) == expected and model.stat().st_mode & 0o777 == 0o750
    assert [path.stat().st_ino for path in (model, model / "data/w")] == before


@pytest.mark.parametrize("has_hard_links", [True, False])
@pytest.mark.parametrize("mishap", [OSError, KeyboardInterrupt])
def test_a_failure_at_any_rename_is_undone(model, monkeypatch, mishap, has_hard_links):
    (model / "data/stale").write_bytes(b"stale")
    before = tree(model.parent)
    old = {"graph": b"old", "data/w": b"weights", "data/stale": b"stale"}
    new = {"data/w": b"W", "more/x": b"X", "graph": b"G"}
    rename = os.rename

    def failing(origin, target):
        nonlocal left
        left -= 1
        if left == 0 and mishap is OSError:
            raise mishap
        rename(origin, target)
        # This is what a kill -9 would leave.
        now = {name: data for name, data in tree(model).items() if name in {**old, **new}}
        assert now.items() <= old.items() or now.items() <= new.items()
        assert "graph" in now or not has_hard_links
        if left == 0:
            raise mishap

    monkeypatch.setattr(os, "rename", failing)
    monkeypatch.setattr(os, "replace", failing)
    if not has_hard_links:
        monkeypatch.setattr(os, "link", lambda *_, **__: os.stat(model / "none"))
    for step in range(1, 20):
        left = step
        try:
            write_folder(str(model), {name: [data] for name, data in new.items()}, list(old))
            break
        except (PortableError, KeyboardInterrupt):
            assert tree(model.parent) == before
    assert step > 5 and tree(model) == {**new, "assets": False, "data": False, "more": False}


def test_a_loaded_folder_is_copied_or_else_watched(model, monkeypatch):
    small = storage.detached(storage.folder(model))
    monkeypatch.setattr(holding, "COPY_BELOW", 0)
    large = storage.detached(storage.folder(model))
    (model / "data/w").write_bytes(b"other weights")
    (model / "data/new").touch()
    for held in (small, large):
        assert list(held.contents()) == ["assets/", "data/w", "graph"]
        assert held.read("graph") == b"old"
    assert small.read("data/w") == b"".join(small.pieces("data/w")) == b"weights"
    assert "overwritten" in refusal("io", large.read, "data/w")
    assert "overwritten" in refusal("io", list, large.pieces("data/w"))


def test_a_folder_needs_a_place(model):
    before = tree(model.parent)
    for place in (model / "graph", model / "graph" / "below"):
        refusal("io", write_folder, str(place), {"a": [b"a"]})
    refusal("io", write_folder, str(model), {"data": [b"a"]})
    assert tree(model.parent) == before


def test_a_folder_gets_its_parents(tmp_path):
    write_folder(str(tmp_path / "serving" / "mlp" / "1"), {"a": [b"a"]})
    assert (tmp_path / "serving/mlp/1/a").read_bytes() == b"a"


@pytest.mark.parametrize("mishap", ["SIGTERM", "SIGHUP", "SIGINT", "full disk"])
def test_a_mishap_leaves_the_old_file_or_folder_and_nothing_else(model, mishap):
    script = """if True:
        import os, resource, signal, sys
        from portable import storage
        from portable.storage.replacement import write_folder
        def pieces():
            yield b"new"
            if sys.argv[2].startswith("SIG"):
                signal.raise_signal(getattr(signal, sys.argv[2]))
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
            yield bytes(1000)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        if child := os.fork():
            os.waitpid(child, 0)
            write_folder(sys.argv[1], {"a": [b"a"], "b/c": pieces()}, ["graph"])
        storage.write(sys.argv[1] + "/graph", pieces())"""
    before = tree(model.parent)
    ran = subprocess.run([sys.executable, "-c", script, model, mishap], cwd=ROOT, stderr=-1)
    assert ran.returncode == -getattr(signal, mishap, -1)
    assert tree(model.parent) == before


def test_the_hosts_handlers_stay(model):
    def pieces():
        signal.raise_signal(signal.SIGTERM)
        yield b"new"

    before = signal.signal(signal.SIGTERM, lambda *_: None), signal.getsignal(signal.SIGHUP)
    try:
        storage.write(model / "graph", pieces())
    finally:
        signal.signal(signal.SIGTERM, before[0])
    assert (model / "graph").read_bytes() == b"new"
    assert signal.getsignal(signal.SIGHUP) == before[1]
