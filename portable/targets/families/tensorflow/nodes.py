"""What TensorFlow asks of an XlaCallModule node and of its program's `main`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from portable import ir
from portable.ir.entry import entry_of, signature_of
from portable.models import dtypes
from portable.models.interface import SYMBOLIC, Interface, Leaf
from portable.targets.families import conventions
from portable.targets.features import Feature, call_target
from portable.targets.lacks import Lack, Problem
from portable.targets.release import Release

if TYPE_CHECKING:
    from portable.models.saved_model.sites import Site

SHARDY_FLAG, TOKEN_FLAG = "use_shardy_partitioner", "has_token_input_output"
SIZE_ARGUMENTS = Feature("wrapper", "dim_args_spec")
# The calling conventions from which a node must list its platforms, and may ask for Shardy.
_PLATFORMS, SHARDY = 6, 10
_INDEX_TYPES = (ir.TensorType((), ir.I32), ir.TensorType((), ir.I64))


class Node(NamedTuple):
    site: Site
    program: ir.Program
    interface: Interface

    @property
    def signature(self) -> ir.FunctionType:
        signature = signature_of(self.program)
        assert signature
        return signature

    def flag(self, name: str) -> bool:
        return bool(self.site.value(name).boolean)

    def is_not_refined(self) -> bool:
        if self.site.convention < conventions.REFINING or self.program.form(0).flag(SYMBOLIC):
            return False
        arrays = [type for type in self.signature.inputs if isinstance(type, ir.TensorType)]
        return any(not type.is_static and not type.bounds for type in arrays)

    def uses_shardy(self) -> bool:
        return any(form.dialect == "sdy" for form in self.program.forms)

    def hides_shardy(self) -> bool:
        return self.uses_shardy() and not (
            self.site.convention >= SHARDY and self.flag(SHARDY_FLAG)
        )

    def misnames_platforms(self) -> bool:
        names = self.site.strings("platforms")
        if not names:
            return self.site.convention >= _PLATFORMS
        return self.site.checks_platform and not any(map(str.isupper, names))

    def lacks_plain_main(self) -> bool:
        entry = entry_of(self.program)
        assert entry
        visibility = entry.string("sym_visibility", "public")
        types = self.signature.inputs + self.signature.results
        has_tuples = any(isinstance(type, ir.TupleType) for type in types)
        return entry.string("sym_name") != "main" or visibility != "public" or has_tuples

    def misplaces_supplied(self) -> bool:
        """Say whether `main` does not begin with just the arguments that TensorFlow supplies."""
        site, inputs = self.site, self.signature.inputs
        if site.takes_sizes:
            return False
        supplied = inputs[: max(len(inputs) - len(site.operands), 0)]
        has_index = len(site.platforms) > 1
        if has_index and not (supplied and supplied[0] in _INDEX_TYPES):
            return True
        tokens = supplied[1:] if has_index else supplied
        if any(type is not ir.TOKEN for type in tokens):
            return True
        if site.convention >= conventions.TOKENS:
            return False
        if not self.flag(TOKEN_FLAG):
            return bool(tokens)
        # The one token and the index would both have to be the first argument.
        return len(tokens) != 1 or has_index

    def has_other_types(self) -> bool:
        """Say whether the node's dtypes are not those of its program."""
        for name, types in (("Tin", self.signature.inputs), ("Tout", self.signature.results)):
            for code, type in zip(reversed(self.site.types(name)), reversed(types)):
                element = type.element if isinstance(type, ir.TensorType) else None
                if element and dtypes.of_element(element).tensorflow not in (code, None):
                    return True
        return False

    def has_other_shapes(self) -> bool:
        """Say whether the signature asks for inputs that the program does not take."""
        from portable.models.saved_model.tensors import agree

        for feed, type in zip(self.interface.feeds or (), self.signature.inputs):
            if feed.source == "input":
                stated = self.interface.inputs[int(feed.key)]
                if not agree(stated.shape, Leaf.of_type("", type).shape):
                    return True
        return False

    def passes_int4(self) -> bool:
        codes = {dtypes.BY_NAME[name].tensorflow for name in ("int4", "uint4")}
        return not codes.isdisjoint(self.site.types("Tin") + self.site.types("Tout"))

    def lacks_functions(self) -> bool:
        targets = map(call_target, self.program.forms)
        return not self.site.calls_tensorflow and "tf.call_tf_function" in targets


class Fault(NamedTuple):
    """What fails on every release."""

    name: str
    is_in: Callable[[Node], bool]
    phrase: str
    problem: Problem = "refused"

    @property
    def feature(self) -> Feature:
        return Feature("wrapper", self.name)


FAULTS = (
    Fault("unrefined", Node.is_not_refined, f"dynamic shapes without the attribute {SYMBOLIC}"),
    Fault("shardy", Node.hides_shardy, f"Shardy's ops in a node without {SHARDY_FLAG}"),
    Fault("platforms", Node.misnames_platforms, "a node that lists no platform in upper case"),
    Fault("main", Node.lacks_plain_main, "a program without a public @main of plain arrays"),
    Fault("tokens", Node.misplaces_supplied, "the program's tokens or index of the platform"),
    Fault("types", Node.has_other_types, "a node whose types are not those of its program"),
    Fault("shapes", Node.has_other_shapes, "a signature whose shapes are not those of its program"),
    Fault("int4", Node.passes_int4, "int4 as an input or output of the program", "wrong"),
    Fault(
        "functions", Node.lacks_functions, "a call of TensorFlow (call_tf) with no function_list"
    ),
)


def lacks(node: Node, release: Release) -> Iterator[Lack]:
    if node.site.takes_sizes and not release.runs(SIZE_ARGUMENTS.key):
        yield Lack(SIZE_ARGUMENTS, "expired")
    for fault in FAULTS:
        if fault.is_in(node):
            yield Lack(fault.feature, fault.problem, release.platform)
