"""What a later version may write is called newer: neither invalid, nor read in part."""

import pytest

import portable
from portable import ir, versions, vhlo
from tests.vhlo.support import function, lower, refusal
from tests.vhlo.test_gate import BLOCK_SCALED

LATER = versions.CURRENT._replace(minor=versions.CURRENT.minor + 1)


def floats_in_popcnt(target):
    source = function("%0 = stablehlo.negate %a : tensor<f32>")
    valid = portable.serialize_portable_artifact(source, "current", format="bytecode")
    broken = valid.replace(b"negate_v1", b"popcnt_v1")
    return broken.replace(f"v{versions.CURRENT}".encode(), f"v{target}".encode())


def test_a_constraint_may_have_been_relaxed_by_a_later_target():
    error = refusal(portable.load, floats_in_popcnt(LATER))
    assert error.code == "newer-artifact"
    for part in (f"StableHLO {LATER}", f"StableHLO {versions.CURRENT}", "stablehlo.popcnt"):
        assert part in error.reason


def test_a_later_patch_relaxes_nothing():
    artifact = floats_in_popcnt(versions.CURRENT._replace(patch=9))
    assert refusal(portable.load, artifact).code == "constraint"


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"scale_idx": ir.IntegerAttr(2), "bias_idx": ir.IntegerAttr(2)}, "newer-artifact", "bias"),
        ({}, "damaged", "lacks the field 'scale_idx'"),
        ({"scale_idx": ir.StringAttr("2")}, "damaged", "no integer"),
        ({"scale_idx": ir.IntegerAttr(2), "steps": ir.IntegerAttr(2)}, "damaged", "no list"),
    ],
)
def test_no_field_of_a_dictionary_is_ignored(fields, code, words):
    config = {"block_scaling_config": ir.DictAttr({"rhs": ir.DictAttr(fields)})}
    versioned = lower(BLOCK_SCALED)
    forms = [
        (name, attributes.updated(config) if "dot" in name else attributes, *signature)
        for name, attributes, *signature in versioned.forms
    ]
    error = refusal(vhlo.upgrade, versioned._replace(forms=forms), "")
    assert error.code == code and words in error.reason
