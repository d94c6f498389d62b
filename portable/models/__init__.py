"""What users ship: programs, and how to call them. `kinds` lists the frameworks' own formats."""

from portable.models.changes import bare, mapped, with_main, without_vjps
from portable.models.conversion import converted
from portable.models.kinds import KINDS, is_model
from portable.models.model import Member, Model, Stored
from portable.models.reading import Found, fetch, folder_of, identify, read
from portable.models.wrapper import BARE, Call, Feed, Interface, Leaf, Wrapper, signature_of

__all__ = [
    "BARE",
    "KINDS",
    "Call",
    "Feed",
    "Found",
    "Interface",
    "Leaf",
    "Member",
    "Model",
    "Stored",
    "Wrapper",
    "bare",
    "converted",
    "fetch",
    "folder_of",
    "identify",
    "is_model",
    "mapped",
    "read",
    "signature_of",
    "with_main",
    "without_vjps",
]
