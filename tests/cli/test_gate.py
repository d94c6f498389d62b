"""The gate in CI: settings for each model, a baseline, and the hook."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import portable
from portable.cli.main import main
from tests.samples import ROOT, TAN, refusal, unary, write

DATA = ROOT / "tests/models/data"
ABS = unary("stablehlo.abs %x : tensor<4xf32>")
NEGATE = unary("stablehlo.negate %x : tensor<4xf32>")
SHORTER = unary("stablehlo.abs %x : tensor<2xf32>", "tensor<2xf32>")


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def configure(name="pyproject.toml", table="portable", **settings):
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    put(name, "\n".join([f"[tool.{table}]", *lines]))


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout


def commit():
    git("add", "-A")
    git("commit", "-qm", "Change models")


@pytest.fixture
def check(command):
    """Gives each model's row. A refusal gives its message instead."""

    def run(*arguments):
        outcome = command(main, "check", "--json", "-j1", *arguments)
        report = json.loads(outcome.out)
        if "error" in report:
            assert outcome.status != 0
            return report["error"]["message"]
        assert outcome.status == (not report["ok"])
        return {file["path"]: file for file in report["files"]}

    return run


def verdicts(rows, field="ok"):
    return {path: row[field] for path, row in rows.items()}


@pytest.fixture
def repository(command, monkeypatch, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    put("gitconfig", "[user]\nname = A\nemail = a@example.com\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    git("init", "-qb", "main", "repository")
    monkeypatch.chdir("repository")


def test_each_model_has_its_nearest_settings(check, monkeypatch):
    for name in ("m.mlir", "team/m.mlir", "docs/m.mlir", "deep/old.m.mlir", "deep/x/m.mlir"):
        put(name, TAN)
    configure(target="current", exclude=["docs", "old.*", "deep/x/"])
    configure("team/pyproject.toml", "stablehlo-portable", target=["current", "1.0"])
    put("deep/pyproject.toml", "{{ a template }}")
    assert verdicts(check(".")) == {"./m.mlir": True, "./team/m.mlir": False}
    assert list(check("**/*.mlir")) == ["m.mlir", "team/m.mlir"]
    assert verdicts(check("team", "docs", "--target=1.4")) == {
        "team/m.mlir": True,
        "docs/m.mlir": True,
    }
    monkeypatch.chdir("team")
    assert verdicts(check("../m.mlir")) == {"../m.mlir": True}


@pytest.mark.parametrize(
    "setting",
    [
        {"scheduler": "tcp://127.0.0.1:1"},
        {"paths": ["memory://models"]},
        {"paths": ["x/../memory::models"]},
        {"target": "memory://survey.json"},
        {"against": "memory://models"},
    ],
)
def test_no_setting_names_a_host(check, setting):
    put("m.mlir", ABS)
    configure(**setting)
    assert "cannot name a host" in check("m.mlir")


def test_a_folder_as_the_baseline(check, command):
    for name in ("same", "retrained", "broken", "gone"):
        put(f"old/models/{name}.mlir", ABS)
    put("old/models/mended.mlir", "func.func")
    today = {"same": ABS, "retrained": NEGATE, "broken": SHORTER, "new": TAN, "mended": ABS}
    for name, text in today.items():
        put(f"models/{name}.mlir", text)
    for baseline in ("old", "old/models"):
        rows = check("models", "--against", baseline, "--target=current")
        assert {Path(path).stem: (row["ok"], row["baseline"]) for path, row in rows.items()} == {
            "broken": (False, "changed"),
            "gone": (False, "gone"),
            "mended": (True, "changed"),
            "new": (True, "new"),
            "retrained": (True, "changed"),
            "same": (True, "unchanged"),
        }
    assert rows["models/broken.mlir"]["blockers"][0]["kind"] == "interface"
    flags = ["--against=old", "--target=current", "--junit=r.xml", "--html=r.html", "--github"]
    shown = command(main, "check", "models", *flags).out
    for form in (shown, Path("r.xml").read_text(), Path("r.html").read_text()):
        assert "float32[4] is now args[0]: float32[2]" in form and "other weights or ops" in form
    assert not portable.check("models/broken.mlir", "current", against="old")
    assert portable.check("models/retrained.mlir", "current", against="old/models/gone.mlir")
    refusal("bad-option", portable.check, write(), against="old")


def test_another_format_under_the_same_name_breaks_its_loader(check):
    put("old/model.bin", write(ABS, format="bytecode"))
    put("new/model.bin", write(ABS))
    (blocker,) = check("new", "--against=old", "--target=current")["new/model.bin"]["blockers"]
    assert (blocker["old"], blocker["new"]) == ("bytecode", "a .shlo artifact")


def test_with_no_target_it_must_run_where_it_ran(check):
    put("old/m.mlir", ABS)
    put("new/m.mlir", TAN)
    names = [b["name"] for b in check("new", "--against=old")["new/m.mlir"]["blockers"]]
    assert "no longer runs on jaxlib" in names[0] and "stablehlo.tan" in names
    assert portable.check("new", "1.4", against="old") and portable.check("old", against="new")


def test_a_revision_as_the_baseline(repository, check, monkeypatch):
    for name in ("same", "touched", "broken", "gone", "ruined", "v1"):
        put(f"models/{name}", write(ABS))
    put("models/v2", write(SHORTER))
    os.symlink("v1", "models/latest")
    os.symlink("same", "models/stable")
    put("models/notes.txt", "no model")
    put("elsewhere/m.mlir", ABS)
    for name in ("kept", "retargeted", "removed"):
        shutil.copytree(DATA / "linear", f"models/{name}")
    commit()
    os.utime("models/touched", (1, 1))
    put("models/broken", write(SHORTER))
    put("models/ruined", "no model")
    put("models/new", write(TAN))
    for name in ("models/gone", "models/notes.txt", "models/latest", "elsewhere/m.mlir"):
        os.remove(name)
    os.symlink("v2", "models/latest")
    shutil.rmtree("models/removed")
    portable.convert("models/retargeted", "models/retargeted", "1.0")
    index = Path(".git/index").read_bytes()
    monkeypatch.chdir("models")
    rows = check(".", "--against=main", "--target=current")
    assert {Path(path).name: row["baseline"] for path, row in rows.items()} == {
        **dict.fromkeys(["same", "touched", "v1", "v2", "stable", "kept"], "unchanged"),
        **dict.fromkeys(["broken", "latest", "retargeted"], "changed"),
        **dict.fromkeys(["gone", "ruined", "removed"], "gone"),
        "new": "new",
    }
    assert [rows[f"./{name}"]["ok"] for name in ("broken", "latest", "retargeted/")] == [0, 0, 1]
    assert Path("../.git/index").read_bytes() == index
    assert verdicts(check("../elsewhere", "--against=main")) == {"../elsewhere/m.mlir": False}
    assert verdicts(check("g*", "--against=main"), "baseline") == {"./gone": "gone"}
    assert "matches no file" in check("misspelt", "--against=main")


def test_a_missing_baseline_says_how_to_fetch_it(repository, check, monkeypatch):
    put("m.mlir", ABS)
    commit()
    git("switch", "-qc", "feature")
    put("m.mlir", SHORTER)
    commit()
    git("clone", "-q", "--depth=1", f"file://{os.getcwd()}", "../clone")
    monkeypatch.chdir("../clone")
    git(*re.search("git (fetch .*)", check(".", "--against=main"))[1].split())
    assert verdicts(check(".", "--against=main", "--target=current")) == {"./m.mlir": False}
    configure(against="--output=stolen")
    assert "neither a folder nor a revision" in check(".") and not Path("stolen").exists()
    os.mkdir("feature")
    assert "both a git revision and a folder" in check(".", "--against=feature")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")
def test_a_baseline_in_git_lfs(repository, check):
    git("lfs", "install")
    git("lfs", "track", "*.bin")
    put("same.bin", write(NEGATE))
    put("m.bin", write(ABS))
    commit()
    assert git("show", "main:m.bin").startswith("version https://git-lfs")
    put("m.bin", write(SHORTER))
    os.utime("same.bin", (1, 1))
    gate = (".", "--against=main", "--target=current")
    assert verdicts(check(*gate), "baseline") == {"./m.bin": "changed", "./same.bin": "unchanged"}
    assert check(*gate)["./m.bin"]["blockers"][0]["kind"] == "interface"
    # A store that only the checkout names is not asked for the object.
    git("clone", "-q", "--bare", ".", "../store")
    git("remote", "add", "origin", "../store")
    shutil.move(".git/lfs", "../store/lfs")
    put(".lfsconfig", f"[lfs]\nurl = file://{os.path.abspath('../store')}\n")
    assert "git lfs fetch" in check(*gate)
    git("config", "lfs.url", f"file://{os.path.abspath('../store')}")
    assert check(*gate)["./m.bin"]["blockers"][0]["kind"] == "interface"


def test_annotations_name_files_from_the_repositorys_root(repository, command, monkeypatch):
    put("team/m.mlir", TAN)
    monkeypatch.chdir("team")
    shown = command(main, "check", "m.mlir", "--target=1.0", "--github").out
    assert "::error file=team/m.mlir,line=2" in shown


def test_what_a_commit_changes(repository, check):
    for name in ("models/a.mlir", "models/skip.mlir", "tests/t.mlir", "team/m.mlir"):
        put(name, ABS)
    put("models/model.bin", write(ABS))
    shutil.copytree(DATA / "linear", "models/torch")
    configure(paths=["models"], exclude=["skip.*"], target="current", against="main")
    configure("team/pyproject.toml", target="1.0")
    commit()
    weight = str(next(Path("models/torch/data").iterdir()))
    changed = ["models/model.bin", "models/skip.mlir", "tests/t.mlir", "team/m.mlir", weight]
    assert list(check("--changed", *changed)) == [
        "models/model.bin",
        "models/torch/",
        "team/m.mlir",
    ]
    assert check("--changed", "tests/t.mlir") == check("--changed") == {}
    assert len(check("--changed", "pyproject.toml")) == 4
    assert list(check("--changed", "team/pyproject.toml")) == ["team/m.mlir"]
    git("rm", "-qr", "models/torch", "tests", "team/m.mlir")
    assert verdicts(check("--changed"), "baseline") == {"models/torch/": "gone"}


def test_the_real_pre_commit(repository, monkeypatch, tmp_path):
    pytest.importorskip("pre_commit")
    # The hook is as we publish it, but runs this checkout instead of installing one.
    hook = (ROOT / ".pre-commit-hooks.yaml").read_text().replace("python", "system")
    hook = hook.replace("entry: portable", f"entry: {sys.executable} {tmp_path}/run.py")
    put(tmp_path / "run.py", "from portable.cli.main import main\nraise SystemExit(main())")
    put(
        ".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n" + re.sub("(?m)^", "  ", hook)
    )
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    put("models/model.bin", write(TAN, "1.4"))
    put("tests/invalid.mlir", "func.func")
    configure(paths=["models"], target="1.4")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    commit()
    configure(paths=["models"], target="1.0")
    refused = subprocess.run(["git", "commit", "-am", "Aim lower"], capture_output=True, text=True)
    assert refused.returncode == 1 and "FAIL  models/model.bin" in refused.stderr
