"""`refine`: static sizes for a model that has symbolic ones."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence

from portable import ir, models, passes
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.errors import PortableError, naming
from portable.models import Feed, Interface, Model
from portable.models.sizes import LARGEST
from portable.passes.refinement.arguments import check_refines, parse_types

_Item = ir.Type | ir.DenseAttr


def refine(
    module: ModuleLike,
    types: str | Sequence[str] | None = None,
    sizes: Mapping[str, int] | None = None,
) -> Module:
    """Return a new module with static sizes. A model keeps its wrapper and its gradients.

    `sizes` gives symbolic sizes their values, as in `{"b": 8}`; the others stay symbolic.
    `types` lists a type or a constant for each of the caller's arguments, or of the program's own.
    """
    if isinstance(types, list | tuple) and all(isinstance(type, str) for type in types):
        types = ",".join(types)
    if not isinstance(types, str | None):
        reason = f"types are text, such as 'tensor<8x3xf32>', not {type(types).__name__}"
        raise PortableError("bad-option", reason)
    with naming():
        return Module(refined(model_of(module), types, sizes))


def refined(model: Model, types: str | None, sizes: Mapping[str, int] | None) -> Model:
    if types is None and sizes is None:
        reason = "refine needs the sizes or the types"
        raise PortableError("bad-option", reason, hint="Give --sizes b=8 (sizes=) or --types.")
    if types is not None and sizes is not None:
        raise PortableError("bad-option", "give either the sizes or the types, not both")
    if types is None:
        return models.refined(model, _checked(sizes))
    if model.wrapper is models.BARE:
        return model.with_programs([passes.refine(model.program, types)])
    return _to_types(model, parse_types(types))


def _checked(sizes: object) -> dict[str, int]:
    if not isinstance(sizes, Mapping):
        reason = f"sizes are a dictionary, such as {{'b': 8}}, not {type(sizes).__name__}"
        raise PortableError("bad-option", reason)
    for name, size in sizes.items():
        is_whole = hasattr(size, "__index__") and not isinstance(size, bool)
        if not is_whole or not 1 <= operator.index(size) <= LARGEST:
            reason = f"the size {name} must be a whole number from 1 to {LARGEST:,}"
            raise PortableError("bad-option", f"{reason}, not {size!r}")
    return {str(name): operator.index(size) for name, size in sizes.items()}


def _to_types(model: Model, items: Sequence[_Item]) -> Model:
    interface = model.traced(0)
    shapes, constants, platform = {}, {}, None
    for feed, item in zip(_feeds_for(model, interface, items), items):
        if feed.source != "input":
            if isinstance(item, ir.DenseAttr):
                platform = _platform(interface, feed, item)
        elif isinstance(item, ir.DenseAttr):
            constants[int(feed.key)] = item
        elif isinstance(item, ir.TensorType):
            shapes[int(feed.key)] = item.shape
    if platform:
        model = models.with_platforms(model, [platform])
    return models.narrowed(model, shapes, constants, must_refine=True)


def _feeds_for(model: Model, interface: Interface, items: Sequence[_Item]) -> Sequence[Feed]:
    """Tell whether the types are for the program's own arguments, or else for the caller's."""
    signature = models.signature_of(model.program)
    assert signature and interface.feeds is not None
    own = dict(zip(interface.feeds, signature.inputs))
    if len(items) == len(interface.feeds):
        try:
            for position, (type, item) in enumerate(zip(signature.inputs, items)):
                check_refines(str(position), type, item)
            return interface.feeds
        except PortableError:
            if len(items) != len(interface.inputs):
                raise
    if len(items) != len(interface.inputs):
        count = len(interface.inputs)
        reason = f"the model takes {count} arguments, but {len(items)} types were given"
        hint = f"It takes ({', '.join(map(str, interface.inputs))})."
        raise PortableError("pass-failed", reason, hint=hint)
    feeds = [Feed("input", position) for position in range(len(items))]
    for feed, leaf, item in zip(feeds, interface.inputs, items):
        declared = leaf.retyped(own[feed]) if feed in own else leaf.type
        if declared is not None:
            check_refines(leaf.name, declared, item)
    return feeds


def _platform(interface: Interface, feed: Feed, constant: ir.DenseAttr) -> str:
    """Name the platform whose index is given. As in a `case`, one out of range is the last."""
    if feed.source != "platform":
        raise PortableError("bad-option", f"the weight {feed.key} cannot be given another value")
    (index,) = constant.integers()
    return interface.platforms[index if 0 <= index < len(interface.platforms) else -1]
