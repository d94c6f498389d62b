"""What a `jax.export` wrapper says in any layout: which of it a release lacks, and other ways."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakKeyDictionary

from portable import ir
from portable.errors import PortableError
from portable.models import Model, Wrapper, signature_of
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release

if TYPE_CHECKING:
    from portable.models.jax_export import JaxExport
    from portable.models.jax_export.exports import Aval, Export

DTYPE = Feature("wrapper", "dtype")
CUSTOM_NODES = Feature("wrapper", "custom_pytree_nodes")
MEMORY_SPACES = Feature("wrapper", "memory_spaces")
SIZES = Feature("wrapper", "sizes")
"""Its traits are those of SIZE_GRAMMAR."""
EFFECT = Feature("wrapper", "effect")
"""Its trait is the full name of one of JAX's own classes."""
DISABLED_CHECK = Feature("wrapper", "disabled_check")
SHARDED_KEYS = Feature("wrapper", "sharded_keys")
UNREDUCED = Feature("wrapper", "unreduced")
"""From JAX 0.12.1 the program has one more axis for it. Its traits: with_axis, without_axis."""

SIZE_GRAMMAR = {
    "non_negative": r"\bnon_negative\s*\(",
    "max_and_min": r"\b(max|min)\s*\(",
    "negation": r"(^|[(,])\s*-\s*(?=[^\s\d])",
}
PHRASES = {
    DTYPE: "an input or output of {trait}",
    CUSTOM_NODES: "a pytree node of a registered type",
    MEMORY_SPACES: "an input or output outside the device's memory",
    SIZES: "the size {detail}",
    EFFECT: "the effect {trait}",
    DISABLED_CHECK: "the disabled check {trait}",
    SHARDED_KEYS: "a sharded array of PRNG keys",
    UNREDUCED: "an unreduced input or output, as this JAX wrote it",
}
ADVICE = {UNREDUCED: "export the model again with the JAX that is to run it"}

_DEVICE_MEMORY = 1
CHECKS = ("platform", "custom_call", "shape_assertions")
_PLAIN_EFFECT = "ShapeAssertionEffect"
"""Every release has it, and like any unordered effect it only keeps a call from being dropped."""

_found: WeakKeyDictionary[Wrapper, dict[Feature, str]] = WeakKeyDictionary()


def lacks(model: Model, release: Release) -> Iterator[Lack]:
    if model.wrapper not in _found:  # It is held against many releases.
        _found[model.wrapper] = dict(_features(model))
    for feature, detail in _found[model.wrapper].items():
        if not release.runs(feature.key):
            yield Lack(feature, "unreadable", detail=detail)


def fitted(model: Model, releases: Sequence[Release]) -> JaxExport:
    """Say in another way what some release lacks, where that means the same."""
    wrapper = cast("JaxExport", model.wrapper)
    lacked = {lack.feature for release in releases for lack in lacks(model, release)}
    if not lacked:
        return wrapper

    # No release that refuses this check lets a caller skip the assertions anyway.
    retired = lacked & {DISABLED_CHECK.having("shape_assertions")}

    def fit_aval(aval: Aval) -> Aval:
        if SHARDED_KEYS in lacked and _is_key(aval):  # The program keeps its own annotation.
            aval = aval._replace(hlo=None, named=None)
        return aval._replace(shape=tuple(_respelled(size, releases) for size in aval.shape))

    def fit(export: Export) -> Export:
        checks = [check for check in export.disabled_checks if _of_check(check) not in retired]
        unordered = [_known_effect(e, releases, _PLAIN_EFFECT) for e in export.unordered_effects]
        return export._replace(
            inputs=list(map(fit_aval, export.inputs)),
            outputs=list(map(fit_aval, export.outputs)),
            disabled_checks=checks,
            ordered_effects=[_known_effect(e, releases) for e in export.ordered_effects],
            unordered_effects=unordered,
        )

    return wrapper.changed(list(map(fit, wrapper.exports)), wrapper.layout)


def _features(model: Model) -> Iterator[tuple[Feature, str]]:
    """Give each feature, with what the wrapper itself says there."""
    wrapper = cast("JaxExport", model.wrapper)
    if wrapper.has_custom_nodes:
        yield CUSTOM_NODES, ""
    for size in {size: None for aval in wrapper.avals for size in aval.shape}:
        yield from ((feature, size) for feature in _of_size(size))
    for export, program in zip(wrapper.exports, model.programs):
        for aval in (*export.inputs, *export.outputs):
            yield DTYPE.having(aval.dtype_name), ""
            if aval.memory_space > _DEVICE_MEMORY:
                yield MEMORY_SPACES, ""
            if aval.is_sharded and export.devices > 1 and _is_key(aval):
                yield SHARDED_KEYS, ""
        yield from ((feature, "") for feature in _of_unreduced(export, program))
        yield from ((_of_check(check), "") for check in export.disabled_checks)
        for effect in (*export.ordered_effects, *export.unordered_effects):
            if _class_of(effect).startswith("jax."):  # Any other is the caller's to import.
                yield EFFECT.having(_class_of(effect)), ""


def _is_key(aval: Aval) -> bool:
    return aval.dtype_name.startswith("key<")


def _of_check(check: Mapping[str, Any]) -> Feature:
    kind = check.get("kind", 0)
    return DISABLED_CHECK.having(CHECKS[kind] if 0 <= kind < len(CHECKS) else str(kind))


def _of_unreduced(export: Export, program: ir.Program) -> Iterator[Feature]:
    signature = signature_of(program)
    assert signature  # The wrapper was checked against its program.
    inputs = zip([export.inputs[n] for n in export.kept], signature.inputs[export.leading :])
    for aval, type in (*inputs, *zip(export.outputs, signature.results[export.tokens :])):
        if aval.is_unreduced:
            has_axis = ir.ranked(type).rank > len(aval.shape)
            yield UNREDUCED.having("with_axis" if has_axis else "without_axis")


def _of_size(size: str) -> list[Feature]:
    if size.isalnum():
        return []
    return [SIZES.having(name) for name, rule in SIZE_GRAMMAR.items() if re.search(rule, size)]


def _respelled(size: str, releases: Sequence[Release]) -> str:
    def is_read(spelled: str) -> bool:
        return all(r.runs(feature.key) for feature in _of_size(spelled) for r in releases)

    if is_read(size):
        return size
    from portable.models import sizes

    try:
        parsed = sizes.parse(size)
    except PortableError:
        return size
    spellings = (str(parsed), parsed.spelled(sizes.OLD_FUNCTIONS))
    without_negation = [re.sub(SIZE_GRAMMAR["negation"], r"\1-1*", each) for each in spellings]
    return next(filter(is_read, (*spellings, *without_negation)), size)


def _class_of(effect: Mapping[str, Any]) -> str:
    """The wrapper has Python's spelling of the class, as in `<class 'jax._src.ffi.FfiEffect'>`."""
    return str(effect.get("type_name", "")).removeprefix("<class '").removesuffix("'>")


def _known_effect(
    effect: Mapping[str, Any], releases: Sequence[Release], otherwise: str = ""
) -> Mapping[str, Any]:
    """Return the effect under a name that all releases know, as its class may have moved."""
    own, prefix = _class_of(effect), EFFECT.having("jax.").key
    known = [
        key.partition("+")[2]
        for key in releases[0].features
        if key.startswith(prefix) and all(release.runs(key) for release in releases)
    ]
    if own in known or not own.startswith("jax."):
        return effect
    for wanted in (own.rpartition(".")[2], otherwise):
        for name in known:
            if name.rpartition(".")[2] == wanted:
                return {**effect, "type_name": f"<class '{name}'>"}
    return effect
