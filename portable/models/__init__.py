"""What users ship: programs, and how to call them. `kinds` lists the frameworks' own formats."""

from typing import TYPE_CHECKING

from portable import lazy
from portable.ir.entry import signature_of
from portable.models.conversion import converted
from portable.models.interface import Feed, Interface, Leaf
from portable.models.kinds import KINDS, is_model
from portable.models.model import Member, Model, Stored
from portable.models.reading import Found, fetch, folder_of, identify, read
from portable.models.trees import Structure
from portable.models.wrapper import BARE, Call, Created, Weights, Wrapper

if TYPE_CHECKING:
    from portable.models.changes import bare, mapped, passed, without_debug_info, without_gradients
    from portable.models.narrowing import bound, narrowed, refined
    from portable.models.platforms import with_platforms

__all__ = [
    "BARE",
    "KINDS",
    "Call",
    "Created",
    "Feed",
    "Found",
    "Interface",
    "Leaf",
    "Member",
    "Model",
    "Stored",
    "Structure",
    "Weights",
    "Wrapper",
    "bare",
    "bound",
    "converted",
    "fetch",
    "folder_of",
    "identify",
    "is_model",
    "mapped",
    "narrowed",
    "passed",
    "read",
    "refined",
    "signature_of",
    "with_platforms",
    "without_debug_info",
    "without_gradients",
]

if not TYPE_CHECKING:
    __getattr__ = lazy.exports(
        __name__,
        {
            "changes": "bare mapped passed without_debug_info without_gradients",
            "narrowing": "bound narrowed refined",
            "platforms": "with_platforms",
        },
    )
