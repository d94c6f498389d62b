"""A `jax.export.Exported` as a model. JAX serializes it, and is never imported here."""

from contextlib import suppress
from typing import Any

from portable import models
from portable.errors import PortableError
from portable.models import Model


def whole(exported: Any) -> Model:
    """Take it with the VJPs that it was read with, or else with the first, if that is of use."""
    if _was_deserialized(exported):
        order, last = 0, exported
        while last.has_vjp():
            order, last = order + 1, last.vjp()
        return with_vjps(exported, order)
    if exported.has_vjp() and _has_floats(exported.in_avals) and _has_floats(exported.out_avals):
        with suppress(PortableError):  # JAX cannot differentiate every function.
            model = with_vjps(exported, 1)
            main, vjp = model.programs
            # Its locations would add the paths of this package and of whoever calls it.
            return model.with_programs([main, vjp.without_locations()])
    return with_vjps(exported, 0)


def with_vjps(exported: Any, order: int) -> Model:
    try:
        data = exported.serialize(vjp_order=order)
    except Exception as error:  # JAX has no one exception for this.
        reason = f"JAX cannot serialize this export: {error}"
        hint = "For its program alone, pass exported.mlir_module()."
        raise PortableError("unrepresentable", reason, hint=hint) from error
    return models.read(data, "")


def _was_deserialized(exported: Any) -> bool:
    """Then it has only so many VJPs. A fresh export makes one more whenever it is asked."""
    maker = getattr(exported, "_get_vjp", None)
    return str(getattr(maker, "__module__", "")).endswith(".serialization")


def _has_floats(avals: Any) -> bool:
    names = {str(aval.dtype) for aval in avals} - {"float0"}
    return any("float" in name or "complex" in name for name in names)
