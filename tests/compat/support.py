import shutil
import subprocess

from compat_suite import HOME
from compat_suite.evolution import SCHEMAS
from tools import add_goldens

CASES = """\
// in:  [5.0, 1.0]
// in:  [2.0, 4.0]
// out: [3.0, -3.0]
func.func @subtract(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.subtract %a, %b : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @tan(%a: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.tan %a : tensor<f32>
  return %0 : tensor<f32>
}
"""
LATER_CASE = """
// -----

// in:  -2
// out: 2
func.func @abs(%a: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.abs %a : tensor<i32>
  return %0 : tensor<i32>
}
"""


def project(root, cases):
    """Makes a scratch project with these cases and their goldens, and gives the suite's folder."""
    shutil.copytree(HOME.parent / SCHEMAS, root / SCHEMAS)
    home = root / "compat_suite"
    (home / "cases").mkdir(parents=True)
    (home / "cases" / "few.mlir").write_text(cases)
    (home / "releases.txt").write_text("# None yet.\n")
    list(add_goldens.add(home, use_jaxlib=False))
    return home


def failures(results, check=""):
    """One line for each failure of the checks whose names start so."""
    return [
        line for result in results if result.check.startswith(check) for line in result.failures
    ]


def edit(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new, 1), encoding="utf-8")


def commit(root, tag):
    settings = ("user.name=Test", "user.email=test@example.com", "commit.gpgsign=false")
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", tag], ["tag", tag]):
        subprocess.run([*git, *command], cwd=root, check=True, capture_output=True)
