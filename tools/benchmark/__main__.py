"""Measures this package against the libStablehlo in the installed jaxlib."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import jaxlib

from tools.benchmark import exports, ordinary, rows, saved_models, showing, workloads


def main():
    usual = {"ordinary": ordinary.ordinary} | rows.GROUPS
    groups = usual | rows.SLOW_GROUPS | {"export": exports.export}
    groups["saved-model"] = saved_models.saved_model
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(groups)}; or all")
    parser.add_argument("--repeats", type=int, default=5, help="fresh processes for each figure")
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")
    parser.add_argument("--chart", type=Path, help="also draw the ratios as SVG")
    default = Path(tempfile.gettempdir(), f"portable-benchmark-{jaxlib.__version__}")
    parser.add_argument("--folder", type=Path, default=default, help="keeps the workloads")
    options = parser.parse_args()
    names = list(groups) if options.groups == ["all"] else options.groups or list(usual)
    if unknown := set(names) - set(groups):
        parser.error(f"no such group: {', '.join(unknown)}")

    bench = rows.Bench(workloads.Files(options.folder.resolve()), options.repeats)
    found = []
    for name in names:
        for row in groups[name](bench):
            print(showing.line(row), file=sys.stderr)
            found.append(row)
    for output in bench.outputs:
        output.unlink(missing_ok=True)
    if options.chart:
        options.chart.write_text(showing.chart(found), "utf-8")
    if options.json:
        records = [{**row._asdict(), "ratio": showing.ratio(row)} for row in found]
        print(json.dumps({"jaxlib": jaxlib.__version__, "rows": records}, indent=2))
    else:
        print(showing.table(found))


main()
