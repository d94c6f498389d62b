"""Writing destroys only what it replaces, and makes nothing more public than it was."""

import os
import shutil
import stat
from pathlib import Path

import pytest

import portable
from portable.cli import opt
from tests.samples import MLP, ROOT, TAN, refusal, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
DATA = ROOT / "tests/models/data"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = os.umask(0o022)
    yield
    os.umask(before)


def put(name, data=b"mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


def files(root):
    found = (path for path in Path(root).rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.mark.parametrize(
    ("name", "stale", "inner"),
    [
        ("dense", "variables/variables.data-00001-of-00002", "assets/"),
        ("linear", "data/w", "data/"),
    ],
)
def test_only_the_old_models_files_are_replaced(name, stale, inner):
    shutil.copytree(DATA / name, "out")
    shutil.copytree(DATA / "dense", "out/best")
    put(f"out/{stale}", b"\x93NUMPY")
    mine = [".git/HEAD", "README.md", "checkpoints/900", f"{inner}train.csv"]
    for member in mine:
        put(f"out/{member}")
    os.chmod("out/checkpoints", 0o700)
    os.symlink("/nowhere", "out/logs")
    inode = os.stat("out").st_ino
    portable.convert(DATA / name, "out", "1.11")
    assert all(files("out")[member] == b"mine" for member in mine)
    assert stale not in files("out") and files("out/best") == files(DATA / "dense")
    assert (mode("out/checkpoints"), os.readlink("out/logs")) == (0o700, "/nowhere")
    assert os.stat("out").st_ino == inode and portable.inspect("out").target == "1.11.0"


@pytest.mark.parametrize("name", ["dense", "linear"])
def test_other_files_go_along_but_replace_nothing(name):
    shutil.copytree(DATA / name, "model")
    shutil.copytree(DATA / "dense", "model/best")
    for member in (".env", "README.md", "assets.extra/warmup"):
        put(f"model/{member}")
    with pytest.warns(portable.PortableWarning, match="other models .* best/"):
        portable.convert("model", "out")
    assert files("out").keys() - files(DATA / name).keys() == {
        "README.md",
        "assets.extra/warmup",
    }
    shutil.rmtree("model/best")
    put("out/README.md", b"edited")
    with pytest.warns(portable.PortableWarning, match="not copied.*: README.md$"):
        portable.convert("model", "out")
    assert files("out")["README.md"] == b"edited"


def test_a_loaded_folder_is_saved_in_place_as_it_was_loaded():
    shutil.copytree(DATA / "linear", "model")
    os.symlink("/", "model/logs")
    module = portable.load("model")
    weight = next(Path("model/data").iterdir())
    before = weight.read_bytes()
    weight.write_bytes(before[:-4])
    portable.save(module, "model", "1.11")
    assert weight.read_bytes() == before and os.readlink("model/logs") == "/"


def test_a_folder_with_another_purpose_is_refused():
    put("out/.git/HEAD")
    portable.convert(DATA / "dense", "out")
    put("docs/index.md")
    refusal("io", portable.convert, DATA / "dense", "docs")
    assert list(files("docs")) == ["index.md"]


def test_the_working_folder_in_place(monkeypatch):
    shutil.copytree(DATA / "dense", "model")
    os.symlink("model", "shell")
    monkeypatch.setenv("PWD", os.path.abspath("shell"))
    monkeypatch.chdir("model")
    os.chmod("variables", 0o700)
    portable.convert(".", os.environ["PWD"], "1.11")
    assert portable.inspect(".").target == "1.11.0" and mode("variables") == 0o700


def test_a_private_source_stays_private(command):
    put("in/team/m.shlo", write())
    shutil.copytree(DATA / "linear", "in/torch")
    for path, private in {
        "in/team": 0o750,
        "in/team/m.shlo": 0o400,
        "in/torch/data": 0o700,
    }.items():
        os.chmod(path, private)
    portable.convert("in/team/m.shlo", "a.mlirbc")
    portable.save(portable.load("in/team/m.shlo"), f"file://{os.getcwd()}/b.shlo", "current")
    command(opt.main, "in/team/m.shlo", "-o", "c.mlir")
    portable.convert("in/torch", "d.shlo")
    assert [mode(name) for name in ("a.mlirbc", "b.shlo", "c.mlir", "d.shlo")] == [0o600] * 4
    assert portable.convert_all("in", "out")
    made = ("out", "out/team", "out/team/m.shlo", "out/torch/data")
    assert [mode(name) for name in made] == [0o755, 0o750, 0o600, 0o700]
    portable.convert(ROOT / "examples/mlp.mlir", "public.shlo")
    assert mode("public.shlo") == 0o644


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root gives files away")
def test_owners_and_groups_are_kept():
    put("m.shlo", write())
    os.chown("m.shlo", 123, 456)
    os.chmod("m.shlo", 0o640)
    portable.convert("m.shlo", "m.shlo", "1.11")
    portable.convert("m.shlo", "copy.shlo")
    assert (os.stat("m.shlo").st_uid, os.stat("m.shlo").st_gid, mode("m.shlo")) == (123, 456, 0o640)
    assert (os.stat("copy.shlo").st_gid, mode("copy.shlo")) == (456, 0o640)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_output_that_links_to_the_source_gets_files_of_its_own(link):
    put("new/m.shlo", write())
    shutil.copytree(DATA / "linear", "new/saved")
    shutil.copytree(os.path.abspath("new"), "old", copy_function=link)
    before = files("new")
    assert portable.convert_all("new", "old", "1.11") and files("new") == before
    assert [portable.inspect(f"old/{name}").target for name in ("m.shlo", "saved")] == [
        "1.11.0"
    ] * 2


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("old", "new"),
        ("old/sub", "../new/sub"),
        ("old/sub/saved", "../../new/sub/saved"),
        ("old/sub/m.shlo", "../../new/sub/other.shlo"),
        ("old/sub/torch/functions", "../../../new/sub/torch/functions"),
    ],
)
def test_no_link_leads_a_write_into_the_source(link, target):
    put("new/sub/m.shlo", write(MLP))
    put("new/sub/other.shlo", write(TAN))
    shutil.copytree(DATA / "dense", "new/sub/saved")
    shutil.copytree(DATA / "linear", "new/sub/torch")
    before = files("new")
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(target, link)
    assert not portable.convert_all("new", "old", "1.11") and files("new") == before


def test_a_file_is_not_written_over_what_its_source_links_to():
    put("m.shlo", write())
    os.symlink("m.shlo", "latest.shlo")
    refusal("io", portable.convert, "latest.shlo", "m.shlo", "1.11")
    portable.convert("latest.shlo", "latest.shlo", "1.11")
    assert os.path.islink("latest.shlo") and portable.inspect("m.shlo").target == "1.11.0"
    shutil.copytree(DATA / "dense", "saved")
    os.symlink("saved/variables/variables.index", "out.shlo")
    refusal("bad-option", portable.convert, "saved", "out.shlo")


def test_a_url_is_a_name_and_no_pattern(tmp_path):
    url = f"memory://{tmp_path.name}/[a]/net[v2].shlo"
    portable.save(MLP, url, "current")
    assert [file.path for file in portable.verify(url).files if file] == [url]
    assert portable.storage.parent(url).names() == ["net[v2].shlo"]
