import pytest

import portable
from portable import ir, models
from portable.targets.families.tensorflow import tokens


@pytest.mark.parametrize("count", [0, 1, 2])
def test_effects_share_one_token_ahead_of_the_platforms_index(count):
    names = [f"%t{i}" for i in range(count)] + ["%x"]
    types = ["!stablehlo.token"] * count + ["tensor<f32>"]
    source = f"""func.func @main(%p: tensor<i32>, {", ".join(map(": ".join, zip(names, types)))})
      -> ({", ".join(types)}) {{ return {", ".join(names)} : {", ".join(types)} }}"""
    program = tokens.with_one_token(portable.parse_module(source)._program)
    index, scalar = ir.TensorType((), ir.I32), ir.TensorType((), ir.F32)
    assert models.signature_of(program) is ir.FunctionType(
        [ir.TOKEN, index, scalar], [ir.TOKEN, scalar]
    )
    assert tokens.with_one_token(program) is program
