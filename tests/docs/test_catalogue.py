from typing import get_args

import pytest

import portable
from portable import catalogue
from portable.errors import Code
from tests.samples import refusal
from tools import generate_errors_page


@pytest.mark.parametrize("code", get_args(Code))
def test_each_code_has_an_entry_whose_example_raises_it(code):
    refusal(code, exec, catalogue.entries()[code].example, {"portable": portable})


def test_the_page_is_up_to_date():
    assert list(catalogue.entries()) == list(get_args(Code))
    assert generate_errors_page.PAGE.read_text("utf-8") == generate_errors_page.render()
