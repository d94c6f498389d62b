"""In `arith`, the op says whether an integer has a sign."""

import pytest

from tests.interpreter.support import run


@pytest.mark.parametrize(
    ("op", "type", "operands", "result", "expected"),
    [
        ("divsi", "i8", [-7, 2], "i8", -3),
        ("divui", "i8", [-7, 2], "i8", 124),
        ("remui", "i4", [-1, 4], "i4", 3),
        ("maxsi", "index", [-1, 1], "index", 1),
        ("maxui", "index", [-1, 1], "index", -1),
        ("addi", "i1", [True, True], "i1", False),
        ("minsi", "i1", [True, False], "i1", True),
        ("mulf", "tensor<2xbf16>", [[1.5, 2], [2, -1]], "tensor<2xbf16>", [3, -2]),
        ("cmpi slt,", "i32", [-1, 1], "i1", True),
        ("cmpi ult,", "i32", [-1, 1], "i1", False),
        ("cmpi uge,", "i32", [1, 1], "i1", True),
        ("select %true,", "i32", [4, 5], "i32", 4),
    ],
)
def test_op(op, type, operands, result, expected):
    source = f"""func.func @f(%a: {type}, %b: {type}) -> {result} {{
      %true = arith.constant true
      %r = arith.{op} %a, %b : {type}
      return %r : {result}
    }}"""
    assert run(source, *operands)[0].tolist() == expected
