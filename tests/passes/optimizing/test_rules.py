"""Each rule fires on its case, leaves the ops that the case names, and changes no result."""

import pytest

from portable.passes.optimization import passes as optimization
from portable.passes.refinement import passes as refinement
from tests.passes.optimizing import cases
from tests.passes.optimizing.support import (
    FOLD,
    SIMPLIFY,
    assert_same_results,
    function,
    names,
    program,
    rewritten,
)

CANONICALIZE = "stablehlo-canonicalize-dynamism"
TABLES = {
    FOLD: (optimization.FOLDS, cases.FOLDS),
    SIMPLIFY: (optimization.SIMPLIFICATIONS, cases.SIMPLIFICATIONS),
    CANONICALIZE: (refinement.CANONICAL, cases.CANONICAL),
}
PACKED = function(
    "packed", "<i32>", "%0 = tuple %a : tuple<tensor<i32>>; return %0 : tuple<tensor<i32>>"
)
# The interpreter cannot run an unknown custom call; test_metadata.py has this rule's test.
NOT_RUNNABLE = {"shape_operands_go"}


def test_every_rule_has_a_case():
    rules = {
        r.__name__ for t, _ in TABLES.values() for listed in t.by_name.values() for r in listed
    }
    assert rules - NOT_RUNNABLE == {name for _, listed in TABLES.values() for name in listed}


@pytest.mark.parametrize(
    ("step", "name"), [(step, name) for step, (_, listed) in TABLES.items() for name in listed]
)
def test_rule(step, name, monkeypatch):
    table, listed = TABLES[step]
    fired = set()

    def watched(rule):
        def watcher(b, op):
            if (replacement := rule(b, op)) is not None:
                fired.add(rule.__name__)
            return replacement

        return watcher

    monkeypatch.setattr(table, "by_name", {k: [*map(watched, v)] for k, v in table.by_name.items()})
    arguments, body, left = listed[name]
    before = program(arguments, body, PACKED)
    after = rewritten(before, step)
    assert name in fired
    assert names(after) == left.split()
    if "shape.shape_of" in body:
        before, after = (rewritten(m, "shape-legalize-to-stablehlo") for m in (before, after))
    assert_same_results(before, after)
