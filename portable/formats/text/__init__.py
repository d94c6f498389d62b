"""MLIR's text: the parser and the printer, for the pretty and the generic form."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

from portable import lazy

if TYPE_CHECKING:
    from portable.formats.text.encoding import decode
    from portable.formats.text.fragments import (
        parse_attribute,
        parse_location,
        parse_stored_attribute,
        parse_stored_type,
        parse_type,
    )
    from portable.formats.text.locations import spell_in_full
    from portable.formats.text.parsing import parse, read
    from portable.formats.text.printer import print_module, print_program
    from portable.formats.text.size import print_value
    from portable.formats.text.spelling import in_buffer, print_attribute
    from portable.formats.text.streaming import printed_pieces
else:
    __getattr__ = lazy.exports(
        __name__,
        {
            "encoding": "decode",
            "locations": "spell_in_full",
            "fragments": "parse_attribute parse_location "
            "parse_stored_attribute parse_stored_type parse_type",
            "parsing": "parse read",
            "printer": "print_module print_program",
            "size": "print_value",
            "streaming": "printed_pieces",
            "spelling": "in_buffer print_attribute",
        },
    )
