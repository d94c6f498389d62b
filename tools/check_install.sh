#!/usr/bin/env bash
# Installs the wheel, then the committed checkout by its git URL, each into a new venv without
# jaxlib, and round-trips the example there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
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
done
