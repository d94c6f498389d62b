from pathlib import Path

import pytest

from portable.errors import PortableError
from portable.formats import text

CASES = Path(__file__).parent / "cases"


def case(name):
    return (CASES / f"{name}.mlir").read_text("utf-8")


def function(body, arguments="%x: tensor<2xf32>"):
    """The body begins on line 2."""
    return f"func.func @main({arguments}) {{\n{body}\nreturn\n}}\n"


def reprint(source, **options):
    return text.print_module(text.parse(source).root, **options)


def refusal(source, parse=text.parse):
    with pytest.raises(PortableError) as caught:
        parse(source)
    return caught.value
