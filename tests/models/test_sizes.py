import itertools
import random

import pytest

from portable.models import sizes
from tests.samples import refusal

PYTHON = {"floordiv": int.__floordiv__, "mod": int.__mod__, "non_negative": lambda n: max(n, 0)}


def value(text, values):
    return eval(text.replace("^", "**"), {**PYTHON, **values})


@pytest.mark.parametrize(
    ("text", "today", "oldest"),
    [
        ("b + -2 + b", "2*b - 2", "2*b - 2"),
        ("non_negative(b + -2)", "max(b - 2, 0)", "non_negative(b - 2)"),
        ("non_negative(b + -1)", "b - 1", "b - 1"),
        ("- floordiv(- t, 2)", "-1*floordiv(-1*t, 2)", "-1*floordiv(-1*t, 2)"),
        ("- min(b, 4) + b", "b - min(b, 4)", "non_negative(b - 4)"),
        ("floordiv(4*b*t + 3, 2)", "2*b*t + 1", "2*b*t + 1"),
        ("floordiv(b^2 + 2*b*t + t^2, t + b)", "b + t", "b + t"),
        ("mod(2*b + 3, 2)", "1", "1"),
    ],
)
def test_every_release_s_spelling_is_read_and_written(text, today, oldest):
    size = sizes.parse(text)
    assert (str(size), size.spelled(sizes.OLD_FUNCTIONS)) == (today, oldest)


def made_up(draws, depth):
    def factor():
        name = draws.choice(["a", "b", "2", "3", "-5", *sizes.FUNCTIONS[: 4 * bool(depth)]])
        if name in ("floordiv", "mod"):
            return f"{name}({made_up(draws, depth - 1)}, {draws.choice(['2', '-3', 'a', 'b + 1'])})"
        if name in ("max", "min"):
            return f"{name}({made_up(draws, depth - 1)}, {made_up(draws, depth - 1)})"
        return name

    return factor() + "".join(draws.choice("+-*") + factor() for _ in range(draws.randrange(3)))


def test_simplifying_keeps_every_value():
    draws = random.Random(0)
    for _ in range(120):
        text = made_up(draws, 2)
        size = sizes.parse(text)
        old = size.spelled(sizes.OLD_FUNCTIONS)
        for a, b in itertools.product((1, 2, 7), (1, 3, 40)):
            values = {"a": a, "b": b}
            expected = value(text, values)
            assert size.evaluate(values) == value(old, values) == expected, text
            assert size.bounds[0] <= expected <= size.bounds[1], text
        assert size.substitute(values).constant == expected


@pytest.mark.parametrize(
    "text",
    ["", "b +", "2b", "b^99", "f(b, 2)", "max(b)", "b)", "²", "max(" * 99 + "b" + ", 2)" * 99],
)
def test_what_is_no_size_is_refused(text):
    refusal("syntax", sizes.parse, text)


def test_shapes_are_solved_in_any_order():
    assert sizes.solve([("a + b", 3), ("2*a + 1",), (None,)], [(9, 3), (5,), (4,)]) == {
        "a": 2,
        "b": 7,
    }
    assert sizes.solve([("a + b", "c")], [(9, -1)]) == {}
    assert "cannot be 5" in refusal("shape-assertion", sizes.solve, [("2*b",)], [(5,)])
    assert "b is 2" in refusal("shape-assertion", sizes.solve, [("b", "b")], [(2, 3)])
    refusal("shape-assertion", sizes.solve, [("b",)], [(0,)])


def test_a_constraint_may_be_undecided():
    holds = sizes.Constraint.parse("b <= t").holds
    assert [holds(v) for v in ({"b": 2, "t": 1}, {"b": 2}, {"b": 1})] == [False, None, True]
    assert sizes.Constraint.parse("mod(b, 2) == 0").holds({"b": 3}) is False
