"""JUnit XML, which CI systems show as test results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from portable.errors import printable


class Case(NamedTuple):
    group: str
    name: str
    failure: str = ""
    skipped: str = ""
    remarks: str = ""


def render(suite: str, cases: Sequence[Case]) -> str:
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(bool(case.failure) for case in cases)),
        "errors": "0",
        "skipped": str(sum(bool(case.skipped and not case.failure) for case in cases)),
    }
    root = ElementTree.Element("testsuites", counts)
    parent = ElementTree.SubElement(root, "testsuite", counts, name=printable(suite))
    for case in cases:
        # XML has no way to hold control characters, escaped or not.
        names = {"classname": printable(case.group), "name": printable(case.name)}
        element = ElementTree.SubElement(parent, "testcase", names)
        if detail := printable(case.failure or case.skipped):
            tag = "failure" if case.failure else "skipped"
            ElementTree.SubElement(element, tag, message=detail.partition("\n")[0]).text = detail
        if case.remarks:
            ElementTree.SubElement(element, "system-out").text = printable(case.remarks)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
