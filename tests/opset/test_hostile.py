"""Whatever a file holds, the verifier answers quickly, and with nothing but an OpError."""

import contextlib
import random

import pytest

from portable import ir, opset
from portable.errors import PortableError
from portable.opset import verifier
from tests.opset.support import CASES
from tools.mutants import Mutator, Specimen, specimens

HUGE = 10**12
SEEDS = specimens(case.program for case in CASES if case.expected == "ok")


def splat(value, *shape, element=ir.I64):
    return ir.DenseAttr.of_integers([value], shape, element)


def deep_tuple(leaf):
    for _ in range(20):
        leaf = ir.TupleType([leaf, leaf])
    return leaf


TYPES = [
    *(ir.TOKEN, ir.NONE, ir.INDEX, ir.F32, ir.OpaqueType("!a.b"), ir.FunctionType((), ())),
    *(ir.TupleType(()), ir.FutureType(()), ir.FutureType([ir.F32]), ir.BufferType((), ir.F32)),
    *(
        ir.UnrankedTensorType(ir.F32),
        ir.TensorType((), ir.TOKEN),
        ir.TensorType((1,) * 256, ir.F32),
    ),
    *(ir.TensorType(shape, ir.I64) for shape in ((), (0,), (HUGE,), (HUGE, 2), (2**63 - 1, 2))),
    ir.TensorType((0,), ir.QuantizedType(ir.I8, ir.F32, (), (), 0)),
]
SPLATS = [
    splat(v, *shape) for v in (-1, 1) for shape in ((), (HUGE,), (HUGE, 2), (HUGE, 0), (2, HUGE))
]
ATTRIBUTES = [
    *SPLATS,
    *(ir.UNIT, ir.TRUE, ir.StringAttr(""), ir.SymbolAttr("mutant"), ir.SymbolAttr("a", "b")),
    *(ir.IntegerAttr(value) for value in (-(2**63), 2**63 - 1)),
    *(ir.DenseArrayAttr([value] * count) for value in (-(2**63), 2**63 - 1) for count in (0, 1, 2)),
    *(ir.ArrayAttr([item]) for item in (ir.UNIT, splat(0, HUGE, element=ir.INDEX))),
    *(ir.EnumAttr(kind, "WRONG") for kind in opset.ENUMS),
    *(ir.StructAttr(kind, {}) for kind in (*opset.STRUCTS, "stablehlo.wrong")),
    *map(opset.struct, opset.STRUCTS),
    *map(ir.TypeAttr, TYPES),
]
FIELDS = [None, -(2**63), 2**63 - 1, "", (), (2**63 - 1,), ir.F32, ir.UNIT, ir.ArrayAttr([ir.UNIT])]


class Vandal(Mutator):
    """Also puts things of the wrong class in place."""

    def _sometimes(self, choices, otherwise, value):
        return self.random.choice(choices) if self.random.random() < 0.4 else otherwise(value)

    def type(self, type):
        if isinstance(type, ir.FunctionType):
            return super().type(type) if type.inputs or type.results else type
        return self._sometimes(TYPES, super().type, type)

    def operand(self, operand):
        return self._sometimes(SPLATS, super().operand, operand)

    def attribute(self, attribute):
        if attribute in ATTRIBUTES:
            return self.random.choice(ATTRIBUTES)
        if isinstance(attribute, ir.StructAttr) and self.random.random() < 0.5:
            name = self.random.choice(list(attribute.fields))
            fields = {**attribute.fields, name: self.random.choice(FIELDS)}
            return ir.StructAttr(attribute.kind, fields)
        return self._sometimes(ATTRIBUTES, super().attribute, attribute)


def verdict(specimen):
    try:
        opset.verify(ir.flatten(specimen.module()))
    except ir.OpError as error:
        return error
    return None


def test_damaged_ops(count=4000):
    vandal, names, refused = Vandal(0), sorted(SEEDS), 0
    choice = random.Random(0).choice
    for _ in range(count):
        specimen = choice(SEEDS[choice(names)])
        with contextlib.suppress(PortableError):  # Some damage cannot even be built.
            for _ in range(choice((1, 1, 2, 3))):
                specimen = vandal.once(specimen)
        refused += verdict(specimen) is not None
    assert count / 2 < refused < count


def test_every_attribute_of_every_op_may_be_anything():
    refused = 0
    for name, (specimen, *_) in SEEDS.items():
        for key, spec in opset.lookup(name).attributes.items():
            for attribute in [ir.UNIT, *filter(spec.kind.accepts, ATTRIBUTES)]:
                attributes = specimen.attributes.updated({key: attribute})
                error = verdict(specimen._replace(attributes=attributes))
                assert error or spec.kind.accepts(attribute)
                refused += error is not None
    assert refused > 500


def _declarations():
    for dialect in verifier.OTHER_DIALECTS:
        opset.lookup(f"{dialect}.load")
    return sorted(opset.OPS.items())


def test_ops_of_every_dialect_made_at_random(rounds=20):
    choice = random.Random(0).choice
    types = TYPES + [ir.TensorType(shape, ir.F32) for shape in ((), (2,), (ir.DYNAMIC, 2))] * 5
    attributes = [*ATTRIBUTES, ir.IntegerAttr(1), ir.IntegerAttr(1, ir.I32), ir.ArrayAttr()]
    attributes += [ir.NO_ATTRIBUTES, ir.OpaqueAttr("#sdy.sharding<"), ir.FloatAttr.of(1.0)]

    def some(groups):
        count = sum(choice((0, 1, 2)) if group.variadic else 1 for group in groups)
        return tuple(choice(types) for _ in range(count))

    verdicts = set()
    for name, declared in _declarations() * rounds:
        entries = {
            key: choice([*filter(spec.kind.accepts, attributes)] or attributes)
            for key, spec in declared.attributes.items()
            if not spec.optional or choice((True, False))
        }
        operands, results = some(declared.operands), some(declared.results)
        regions = [ir.FunctionType(operands, results) for _ in some(declared.regions)]
        specimen = Specimen(name, ir.DictAttr(entries), operands, results, regions, ())
        verdicts.add(verdict(specimen) is None)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("name", "attribute", "label"),
    [
        ("all_gather", "replica_groups", "C2"),
        ("collective_permute", "source_target_pairs", "C2"),
        ("reduce_window", "padding", "C12"),
    ],
)
def test_a_huge_splat_is_judged_without_being_expanded(name, attribute, label):
    specimen = SEEDS[f"stablehlo.{name}"][0]
    attributes = specimen.attributes.updated({attribute: splat(0, HUGE, 2)})
    assert f"constraint {label})" in verdict(specimen._replace(attributes=attributes)).reason


def test_a_tuple_of_a_million_shared_parts_is_not_walked_leaf_by_leaf():
    attributes = ir.DictAttr({"call_target_name": ir.StringAttr("f")})
    results = (deep_tuple(ir.TensorType((), ir.F32)),) * 1000
    call = SEEDS["stablehlo.custom_call"][0]._replace(attributes=attributes, results=results)
    assert verdict(call) is None
