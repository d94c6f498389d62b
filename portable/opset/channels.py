"""The channels of collectives. Recent JAX puts all on one, which older compilers refuse."""

from portable import ir

_PAIRED = ("stablehlo.send", "stablehlo.recv")


def number(form: ir.Form) -> int:
    """Return the op's channel, or 0 if it has none."""
    handle = form.get("channel_handle", ir.StructAttr)
    return max(handle.integer("handle"), 0) if handle else 0


def is_free(form: ir.Form) -> bool:
    """Whether the op has a channel that may be exchanged. A `send` shares its with a `recv`."""
    return number(form) > 0 and form.name not in _PAIRED


def sharing(program: ir.Tables) -> list[ir.Form]:
    """Return the forms of the collectives that share their channel with one of another kind."""
    by_channel: dict[int, list[ir.Form]] = {}
    for form in filter(is_free, program.forms):
        by_channel.setdefault(number(form), []).append(form)
    mixed = [forms for forms in by_channel.values() if len({form.name for form in forms}) > 1]
    return [form for forms in mixed for form in forms]
