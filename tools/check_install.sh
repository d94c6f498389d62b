#!/usr/bin/env bash
# Installs the wheel, then the committed checkout by its git URL, each into a new venv without
# jaxlib, and converts the example there. The wheel also surveys and runs the JAX that `python` has.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
runtime=$(command -v python)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m pip wheel -q --no-deps "$root"
for package in "$scratch"/*.whl "git+file://$root"; do
  python3 -m venv --clear venv
  venv/bin/pip install -q "$package"
  [ "$(venv/bin/python -c 'import importlib.util as u; print(u.find_spec("jaxlib"))')" = None ]
  venv/bin/stablehlo-translate --serialize "$root/examples/mlp.mlir" --target=1.0.0 > model.shlo
  venv/bin/stablehlo-translate --deserialize model.shlo > model.mlir
  venv/bin/portable diff "$root/examples/mlp.mlir" model.mlir
  venv/bin/portable explain too-new > /dev/null
  venv/bin/portable convert model.shlo serving/1 --target tensorflow==2.16 --expand
  venv/bin/portable check serving/1 --target tensorflow==2.16
done

venv/bin/pip install -q --force-reinstall --no-deps "$scratch"/*.whl
JAX_PLATFORMS=cpu venv/bin/portable survey --python "$runtime" own.json
venv/bin/portable convert serving/1 model.jaxexport --target own.json --expand
venv/bin/portable check model.jaxexport --target own.json --python "$runtime"
venv/bin/python - <<'END'
from portable.targets import table
from portable.targets.survey import file

own = file.read("own.json")
for listed in table.releases(own.family):
    assert listed.version != own.version or listed.document == own.document, "the table differs"
END
