"""Mutate valid ops, and compare our verdict on each with that of libStablehlo in jaxlib.

    python tools/mutants.py --count 20000 [--seed N] [FILE_OR_FOLDER ...]

The ops come from tests/opset/cases, and from any .mlir files that are given. Each is mutated in a
module of its own. libStablehlo runs in a child process, because some invalid programs crash it.
"""

import argparse
import collections
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent))

from portable import ir, opset
from portable.errors import PortableError
from portable.formats import text
from portable.opset.compatibility import dimensions_of, from_dimensions
from tests.opset.support import CASES, ELEMENTS

SERVER = """
import json, sys
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

context = make_ir_context()
context.enable_multithreading(False)
version = stablehlo.get_current_version()
# The quant dialect is only loaded by reading an artifact that uses it.
quantized = "func.func @f(%a: tensor<!quant.uniform<i8:f32, 1.0>>) { return }"
stablehlo.deserialize_portable_artifact(
    context, stablehlo.serialize_portable_artifact_str(quantized, version)
)
print(json.dumps(version), flush=True)
for line in sys.stdin:
    try:
        ir.Module.parse(json.loads(line), context)
        print(json.dumps(""), flush=True)
    except ir.MLIRError as error:
        print(json.dumps(str(error)), flush=True)
"""
CRASHED = "libStablehlo crashed"
# Programs without a meaning that libStablehlo overlooks, by a pattern for our refusal: an operand
# too many, a negative size or dimension, and per-axis scales from nowhere.
OVERLOOKED = (
    "with lists of equal length",
    "top_k: k is -",
    "(fft_length|broadcast_dimensions) is .* at least 0",
    "only a per-axis operand broadcasts",
)
# It reads past the last scale when it broadcasts them along a dimension of unknown size.
MISREAD = "mismatch result scale"
PLAIN_ELEMENTS = "i1 i4 i8 i32 i64 ui8 ui32 si32 i7 index bf16 f16 f32 f64 f8E4M3FN tf32"
ELEMENT_TYPES = [text.parse_type(name) for name in (*PLAIN_ELEMENTS.split(), *ELEMENTS.values())]
CONSTANT = "stablehlo.constant"


class Reference:
    """libStablehlo, started again whenever it dies."""

    def __init__(self):
        self._start()

    def _start(self):
        self._child = subprocess.Popen(
            [sys.executable, "-c", SERVER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env={**os.environ, "JAX_PLATFORMS": "cpu"},
        )
        self.version = json.loads(self._child.stdout.readline())

    def refusal(self, program):
        """Its message, or an empty one if it accepts the program."""
        print(json.dumps(program), file=self._child.stdin, flush=True)
        if answer := self._child.stdout.readline():
            return json.loads(answer)
        self.close()
        self._start()
        return CRASHED

    def close(self):
        self._child.communicate()


def our_refusal(program):
    try:
        text.parse(program)
    except PortableError as error:
        return error.reason
    return ""


class Specimen(NamedTuple):
    """An op with all that its validity depends on."""

    name: str
    attributes: ir.DictAttr
    operands: tuple
    """The type of each, or its value where a constant defines it."""
    results: tuple
    regions: tuple
    """The signature of each."""
    callees: tuple
    """The name and signature of each function that the op names."""

    @classmethod
    def of(cls, op, functions):
        def operand(value):
            is_constant = isinstance(value, ir.Op) and value.name == CONSTANT
            dense = value.form.attributes["value"] if is_constant else None
            small = dense and dense.type is value.type and 0 < dense.type.size <= 16
            return dense if small and isinstance(value.element, ir.IntegerType) else value.type

        regions = [
            ir.FunctionType(region.argument_types, [value.type for value in region.returned])
            for region in op.regions
        ]
        symbols = [a.name for a in op.form.attributes.children() if isinstance(a, ir.SymbolAttr)]
        callees = [(s, functions[s].form.attributes["function_type"].value) for s in symbols]
        own = opset.lookup(op.name).attributes
        attributes = ir.DictAttr({k: v for k, v in op.form.attributes.items() if k in own})
        operands = tuple(map(operand, op.operands))
        return cls(op.name, attributes, operands, op.form.result_types, (*regions,), (*callees,))

    def module(self):
        values = [
            _op(CONSTANT, {"value": operand}, (), [operand.type])
            if isinstance(operand, ir.DenseAttr)
            else ir.Argument(operand)
            for operand in self.operands
        ]
        arguments = [value for value in values if isinstance(value, ir.Argument)]
        body = [value for value in values if isinstance(value, ir.Op)]
        regions = map(_region, self.regions)
        body.append(ir.make_op(self.name, self.attributes, values, self.results, regions))
        body.append(_op("func.return", {}, (), ()))
        signature = ir.FunctionType([argument.type for argument in arguments], ())
        functions = [_function(name, type, ir.Region()) for name, type in self.callees]
        functions.append(_function("mutant", signature, ir.Region(arguments, body)))
        return _op("builtin.module", {}, (), (), [ir.Region((), functions)])

    def program(self):
        return text.print_module(self.module(), generic=True)


def _op(name, attributes, operands, results, regions=()):
    attributes = opset.lookup(name).make_attributes(attributes)
    return ir.make_op(name, attributes, operands, results, regions)


def _function(name, signature, body):
    attributes = {"sym_name": name, "function_type": signature, "sym_visibility": "private"}
    return _op("func.func", attributes, (), (), [body])


def _region(signature):
    source = _op("builtin.unrealized_conversion_cast", {}, (), signature.results)
    end = _op("stablehlo.return", {}, source.results, ())
    return ir.Region(map(ir.Argument, signature.inputs), [source, end] if source.results else [end])


def specimens(programs):
    """The distinct ops of the programs that we accept, by name."""
    found = collections.defaultdict(dict)
    for program in programs:
        try:
            ops = text.parse(program).ops
        except PortableError:
            continue
        functions = ir.functions(ops[0])
        for op in ops:
            attributes = list(op.form.attributes.children())
            if (
                (op.form.dialect in ("stablehlo", "chlo") or op.name == "func.call")
                and op.name not in ("stablehlo.return", "stablehlo.async_start")
                and opset.lookup(op.name)
                and all(region.ops for region in op.regions)
                and all(a.name in functions for a in attributes if isinstance(a, ir.SymbolAttr))
                and not any(isinstance(a, ir.DenseAttr) and a.is_weight for a in attributes)
            ):
                found[op.name][Specimen.of(op, functions)] = None
    return {name: list(found[name]) for name in sorted(found)}


class Mutator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def number(self, value):
        return self.random.choice((value - 1, value + 1, value * 2, -1, 0, 1, 2, 3))

    def sequence(self, items, mutate):
        """Change, drop, repeat or move one item."""
        items, roll = list(items), self.random.random()
        if not items:
            return ()
        index = self.random.randrange(len(items))
        if roll < 0.7:
            items[index] = mutate(items[index])
        elif roll < 0.8:
            del items[index]
        elif roll < 0.9:
            items.insert(index, items[index])
        else:
            items.insert(self.random.randrange(len(items)), items.pop(index))
        return tuple(items)

    def dimension(self, dimension):
        size = max(self.number(max(dimension)), 0)
        free, bound = ir.DYNAMIC, self.random.choice((size, max(dimension)))
        return self.random.choice(((size, free), (size, free), (free, free), (free, bound)))

    def type(self, type):
        roll = self.random.random()
        if isinstance(type, ir.TupleType | ir.FutureType):
            return type.__class__(self.sequence(type.types, self.type) or type.types)
        if isinstance(type, ir.FunctionType):
            if roll < 0.6:
                return ir.FunctionType(self.sequence(type.inputs, self.type), type.results)
            return ir.FunctionType(type.inputs, self.sequence(type.results, self.type))
        if not isinstance(type, ir.TensorType):
            return self.random.choice((ir.TensorType((2,), ir.F32), ir.TOKEN))
        if roll < 0.04:
            others = ir.TOKEN, ir.UnrankedTensorType(type.element), ir.TupleType([type])
            return self.random.choice(others)
        if roll < 0.35:
            return type.with_element(self.random.choice(ELEMENT_TYPES))
        dimensions = self.sequence(dimensions_of(type) or [(1, ir.DYNAMIC)], self.dimension)
        return from_dimensions(dimensions, type.element)

    def field(self, field):
        if isinstance(field, int):
            return self.number(field)
        if isinstance(field, tuple):
            return self.sequence(field or (0,), self.number)
        return self.attribute(field) if isinstance(field, ir.Attribute) else field

    def attribute(self, attribute):
        match attribute:
            case ir.IntegerAttr(value, type):
                return ir.IntegerAttr(self.number(value), type)
            case ir.DenseArrayAttr(values, element):
                changed = self.field(values)
                return ir.DenseArrayAttr(
                    [v & 1 if element is ir.I1 else v for v in changed], element
                )
            case ir.ArrayAttr(items):
                return ir.ArrayAttr(self.sequence(items, self.attribute))
            case ir.EnumAttr(kind):
                return ir.EnumAttr(kind, self.random.choice(opset.ENUMS[kind]))
            case ir.StructAttr(kind, fields):
                name = self.random.choice(list(fields))
                if opset.STRUCTS[kind][name] == "flag":
                    return ir.StructAttr(kind, {**fields, name: 1 - fields[name]})
                return ir.StructAttr(kind, {**fields, name: self.field(fields[name])})
            case ir.DenseAttr(type) if (
                type.element in (ir.I32, ir.I64, ir.INDEX) and type.size < 99
            ):
                values = self.field(attribute.integers())
                shape = type.shape if len(values) == type.size else None
                return ir.DenseAttr.of_integers(values, shape, type.element)
        return attribute

    def operand(self, operand):
        if not isinstance(operand, ir.DenseAttr):
            return self.type(operand)
        return self.attribute(operand) if self.random.random() < 0.7 else self.type(operand.type)

    def everywhere(self, specimen):
        """Change an element type or a size wherever it occurs, which often keeps an op valid."""
        types = [t for t in specimen.operands + specimen.results if isinstance(t, ir.TensorType)]
        if not types:
            return specimen
        chosen, element = self.random.choice(types), self.random.choice(ELEMENT_TYPES)
        old = self.random.choice([None, *dimensions_of(chosen)])
        new = old and self.dimension(old)

        def change(type):
            if isinstance(type, ir.FunctionType):
                return ir.FunctionType(map(change, type.inputs), map(change, type.results))
            if not isinstance(type, ir.TensorType):
                return type
            if old:
                dimensions = [new if d == old else d for d in dimensions_of(type)]
                return from_dimensions(dimensions, type.element)
            return type.with_element(element) if type.element is chosen.element else type

        parts = ("operands", "results", "regions")
        return specimen._replace(**{p: tuple(map(change, getattr(specimen, p))) for p in parts})

    def once(self, specimen):
        part = self.random.choice(
            ["everywhere", *[p for p in specimen._fields[1:5] if getattr(specimen, p)]]
        )
        if part == "everywhere":
            return self.everywhere(specimen)
        if part == "attributes":
            name = self.random.choice(list(specimen.attributes))
            kept = self.random.random() < 0.9
            value = self.attribute(specimen.attributes[name]) if kept else None
            return specimen._replace(attributes=specimen.attributes.updated({name: value}))
        mutate = self.operand if part == "operands" else self.type
        return specimen._replace(**{part: self.sequence(getattr(specimen, part), mutate)})

    def mutants(self, by_name):
        """New mutants without end. An op is chosen the more often, the more there is to mutate."""
        weights = [2 + ops[0].attributes.parts + len(ops[0].operands) for ops in by_name.values()]
        seen = {specimen for ops in by_name.values() for specimen in ops}
        while True:
            (ops,) = self.random.choices(list(by_name.values()), weights)
            mutant = self.random.choice(ops)
            for _ in range(self.random.choice((1, 1, 2, 3))):
                mutant = self.once(mutant)
            if mutant not in seen:
                seen.add(mutant)
                yield mutant


def compare(reference, by_name, count, seed):
    """How often each outcome occurred, and each disagreement as (program, ours, theirs)."""
    outcomes, disagreements = collections.Counter(), []
    for _, mutant in zip(range(count), Mutator(seed).mutants(by_name)):
        program = mutant.program()
        ours, theirs = our_refusal(program), reference.refusal(program)
        if not theirs and re.search("|".join(OVERLOOKED), ours):
            outcomes["we refuse, libStablehlo overlooks"] += 1
        elif not ours and MISREAD in theirs and "?" in program:
            outcomes["we accept, libStablehlo misreads"] += 1
        elif bool(ours) != bool(theirs):
            disagreements.append((program, ours, theirs))
            outcomes["disagree"] += 1
        elif theirs == CRASHED:
            outcomes["we refuse, libStablehlo crashes"] += 1
        else:
            outcomes["both refuse" if ours else "both accept"] += 1
    return outcomes, disagreements


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = [f for p in options.paths for f in (sorted(p.rglob("*.mlir")) if p.is_dir() else [p])]
    programs = [case.program for case in CASES if case.expected == "ok"]
    programs += [text.decode(file.read_bytes(), str(file)) for file in files]
    reference = Reference()
    outcomes, disagreements = compare(reference, specimens(programs), options.count, options.seed)
    reference.close()
    for program, ours, theirs in disagreements:
        print(
            f"{program}// ours: {ours or 'accepted'}\n// theirs: {theirs or 'accepted'}\n// -----"
        )
    print(f"StableHLO {reference.version}:", dict(outcomes))
    return bool(disagreements)


if __name__ == "__main__":
    sys.exit(main())
