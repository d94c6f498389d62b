"""Which files a folder, a pattern or a URL stands for."""

import os
import shutil
import zipfile

import pytest

import portable
from portable import storage
from portable.reports import finding
from tests.samples import MLP, refusal, write

FOUND = ["a b.shlo", "sub/f.bytecode", "sub/model/"]


FINDER = storage.Finder(
    lambda folder: ["graph", "in/x.mlir"] if folder.has("graph") else None, lambda _: False
)


def find(given):
    return finding.find(given, FINDER)


@pytest.fixture
def root(tmp_path):
    for name in ("a b.shlo", "sub/f.bytecode", "sub/model/graph", "sub/model/in/x.mlir", ".h/x.bc"):
        (path := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(write())
    return tmp_path / "all"


@pytest.fixture(params=["local", "zip", "tar", "http"])
def place(request, root):
    """Gives the path or URL of a name in the folder that holds `root`."""
    if request.param == "local":
        return lambda name: f"{root.parent}/{name}"
    if request.param == "http":
        url = request.getfixturevalue("url")
        return lambda name: f"{url}/{name.replace(' ', '%20')}"
    archive = shutil.make_archive(root.parent / "m", request.param, root.parent, "all")
    return lambda name: f"{request.param}://{name}::{archive}"


def test_folders_and_patterns_keep_their_host_or_archive(place):
    for given, expected in {
        "all": FOUND,
        "all/": FOUND,
        "al*": FOUND,
        "all/s*": FOUND[1:],
        "all/*.shlo": FOUND[:1],
        "all/sub/**": FOUND[1:],
        "all/sub/model": FOUND[2:],
    }.items():
        found = find(place(given))
        assert sorted(file.name for file in found) == [place(f"all/{n}") for n in expected], given
    file, _, model = find(place("all"))
    assert storage.read(file.source) == write()
    for folder in (storage.folder(model.source), storage.parent(place("all/sub/model/graph"))):
        assert folder.names() == ["graph", "in/x.mlir"]
        assert b"".join(folder.pieces("in/x.mlir")) == folder.read("graph") == write()
    refusal("bad-option", find, place("all/*.none"))


def test_an_archive_is_opened_once_a_step_and_never_remembered(root, monkeypatch):
    opened, init = [], zipfile.ZipFile.__init__
    monkeypatch.setattr(zipfile.ZipFile, "__init__", lambda *a, **k: opened.append(init(*a, **k)))
    for count in (3, 2):
        archive = shutil.make_archive(root.parent / "m", "zip", root)
        opened.clear()
        assert len(portable.verify(f"zip://**/*.*::{archive}").files) == count + 1
        assert len(opened) == 2
        (root / "a b.shlo").unlink(missing_ok=True)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_are_followed_and_each_folder_is_searched_once(root):
    (root.parent / "other").mkdir()
    (root.parent / "other/o.mlir").touch()
    for link, target in (("latest", "sub"), ("linked", "../other"), ("sub/up", "..")):
        (root / link).symlink_to(target)
    (root / "sub/again").symlink_to("..")
    os.mkfifo(root / "pipe.mlir")
    assert [file.name for file in find(f"{root}/**/*.bytecode")] == [f"{root}/{FOUND[1]}"]
    expected = sorted([*FOUND, "linked/o.mlir"])
    assert [file.name for file in find(root)] == [f"{root}/{n}" for n in expected]


def test_load_convert_and_diff_take_urls(url, root):
    source, stored = f"{url}/all/a%20b.shlo", f"memory://{root.parent.name}/m.bc"
    assert str(portable.load(source)) == str(portable.load(write()))
    portable.convert(source, stored)
    assert storage.read(stored) == write(format="bytecode") and portable.diff(source, stored).same

    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        storage.write(stored, pieces())
    assert storage.parent(stored).names() == ["m.bc"] and portable.verify(stored).ok
    for unsafe in (source, f"zip://m.shlo::{root}/m.zip"):
        refusal("io", portable.save, MLP, unsafe, "current")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("ftp://me:pw@host:21/a@b.shlo", "ftp://***@host:21/a@b.shlo"),
        ("ftp://me:p/w@host/m", "ftp://***@host/m"),
        ("ftp://me:p@w@host/m", "ftp://***@host/m"),
        ("https://token@host/m", "https://***@host/m"),
        ("https://host:80/a@b/m?id=3&sig=a%2F&bare", "https://host:80/a@b/m?id=3&sig=***&***"),
        ("zip://m?.shlo::https://me:pw@host/z?t=x", "zip://m?.shlo::https://***@host/z?t=***"),
        ("https://me:p?w@host/m#token=x", "https://***@host/m#token=***"),
        ("abfs://store/m?.shlo?sig=x", "abfs://store/m?.shlo?sig=***"),
        ("hf://org/repo@main/m.shlo", "hf://org/repo@main/m.shlo"),
    ],
)
def test_a_url_is_named_without_its_secrets(url, shown):
    assert storage.name_of(url) == shown
