"""What a model asks of a runtime, as values. Surveys and the gate share them.

A feature's key is stored in users' surveys, so it never changes its meaning. A new kind of failure
needs a trait in `traits.py`, and a probe.
"""

from collections.abc import Iterator
from typing import NamedTuple

from portable import ir, opset
from portable.ir.entry import entry_of, signature_of
from portable.opset import channels
from portable.targets.traits import Traits

ANY = "*"
"""Stands for every name, where a remedy says which features it removes."""
SYMBOLIC = "symbolic_shapes"
BARE = "no_wrapper"
"""The trait under which a release says how a feature fares in a program given to its compiler."""

_OWN_DIALECTS = ("stablehlo", "func", "builtin")
_XLA_DIALECTS = ("arith", "chlo", "mhlo", "sdy", "shape", "tensor")
_MOVERS = (
    "stablehlo.all_gather",
    "stablehlo.all_to_all",
    "stablehlo.collective_permute",
)


class Feature(NamedTuple):
    kind: str
    """In a survey: op, call, composite, type, dialect, library, program, encoding or wrapper."""
    name: str
    trait: str = ""
    """With a trait, it is a special case of the feature without one."""

    @property
    def key(self) -> str:
        """Its name in a survey, where one key stands for a routine in all four precisions."""
        name = self.name
        if self.kind == "call":
            from portable.opset import library_calls

            name = library_calls.family(name)
        return f"{self.kind}:{name}+{self.trait}" if self.trait else f"{self.kind}:{name}"

    @property
    def general(self) -> "Feature":
        return Feature(self.kind, self.name)

    def having(self, trait: str) -> "Feature":
        return Feature(self.kind, self.name, trait)


SHARDY = Feature("dialect", "sdy")
QUANTIZED = Feature("type", "quantized")
PARTLY_MANUAL = Feature("call", "Sharding", "some_axes_manual")
SHARED_CHANNEL = Feature("program", "shared_channel")
LAPACK = Feature("library", "lapack")
"""The runtime initialises LAPACK for a program that it did not lower itself."""


def of_program(program: ir.Program, traits: Traits) -> dict[Feature, list[ir.Form]]:
    """Return each feature of a program, with the forms that have it."""
    found: dict[Feature, list[ir.Form]] = {}
    for form in program.forms:
        for feature in of_form(form, traits):
            found.setdefault(feature, []).append(form)
    if sharing := channels.sharing(program):
        found[SHARED_CHANNEL] = sharing
    if PARTLY_MANUAL in found:
        for feature in [feature for feature in found if feature.name in _MOVERS]:
            found[feature.having("some_axes_manual")] = found[feature.general]
    if entry := entry_of(program):
        found |= {feature: [entry] for feature in _of_signature(signature_of(program))}
    return found


def _of_signature(signature: ir.FunctionType | None) -> Iterator[Feature]:
    """A runtime may compute with a type of less than a byte, and yet not pass it."""
    sides = {"as_input": signature.inputs, "as_output": signature.results} if signature else {}
    for side, types in sides.items():
        for element in {type.element: None for type in types if isinstance(type, ir.TensorType)}:
            if isinstance(element, ir.IntegerType | ir.FloatType) and 1 < ir.bit_width(element) < 8:
                yield Feature("type", str(element), side)


def call_target(form: ir.Form) -> str | None:
    return form.string("call_target_name") if form.name == "stablehlo.custom_call" else None


def of_form(form: ir.Form, traits: Traits) -> list[Feature]:
    """Return the features of one op, each special case after its general one."""
    found = [*_of_shardy(form), *_of_name(form)]
    subject = found[-1].general
    found += [subject.having(trait) for trait in traits.of(form)]
    tensors = [t for t in form.operand_types + form.result_types if isinstance(t, ir.TensorType)]
    if any(not type.is_static and not type.bounds for type in tensors):
        found.append(subject.having(SYMBOLIC))
    for element in dict.fromkeys([type.element for type in tensors]):
        found += _of_element(element, subject)
    return list(dict.fromkeys(found))


def _of_name(form: ir.Form) -> Iterator[Feature]:
    """The last is the one that the op's traits are special cases of."""
    target = call_target(form)
    if target is not None:
        yield Feature("call", target)
    elif form.dialect == "sdy":
        yield SHARDY.having(form.name.removeprefix("sdy."))
    elif form.dialect not in _OWN_DIALECTS:
        yield Feature("dialect", form.dialect if form.dialect in _XLA_DIALECTS else "other")
    else:
        yield Feature("op", form.name)
        if form.name == "stablehlo.composite" and form.string("name").startswith("chlo."):
            yield Feature("composite", form.string("name"))  # XLA has its own code for these.


def _of_element(element: ir.Type, subject: Feature) -> Iterator[Feature]:
    if isinstance(element, ir.QuantizedType):
        yield QUANTIZED
        if element.dimension is not None:
            yield QUANTIZED.having("per_axis")
    elif element is not ir.INDEX:
        yield Feature("type", str(element))
        is_float = isinstance(element, ir.FloatType)
        if is_float and ir.bit_width(element) <= 8:
            yield subject.having(f"{ir.bit_width(element)}_bit_floats")
        elif isinstance(element, ir.IntegerType) and 1 < ir.bit_width(element) < 8:
            yield subject.having(f"{ir.bit_width(element)}_bit_integers")


def _of_shardy(form: ir.Form) -> Iterator[Feature]:
    if form.dialect == "sdy" or opset.uses_shardy(form):
        yield SHARDY
        spelled = " ".join(_dialect_attributes(form.attributes))
        for word in ("op_sharding_rule", "unreduced"):
            if word in spelled:
                yield SHARDY.having(word)


def _dialect_attributes(tree: ir.Tree) -> Iterator[str]:
    if isinstance(tree, ir.DialectAttr):
        yield str(tree)
    elif isinstance(tree, ir.DictAttr | ir.ArrayAttr):
        for child in tree.children():
            yield from _dialect_attributes(child)
