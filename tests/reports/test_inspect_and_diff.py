import pytest

import portable
from tests.samples import CUSTOM_CALL, MLP, ROOT, TAN, refusal, unary, with_weight, write


@pytest.mark.parametrize("format", ["flatbuffer", "bytecode"])
def test_inspect_accounts_for_every_byte(format):
    data = write(with_weight()[0] + TAN.replace("@main", "@tan"), "1.8.0", format=format)
    found = portable.inspect(data)
    assert (found.format, found.target, found.required_version) == (format, "1.8.0", "1.4.0")
    assert [need.name for need in found.forced_by] == ["stablehlo.tan"]
    assert found.signatures["main"] == "() -> tensor<1024xf32>"
    assert found.op_counts["func.func"] == 2
    assert found.sizes["weights"] == 4096 and sum(found.sizes.values()) == found.size == len(data)


def test_inspect_says_what_it_can_of_a_damaged_or_too_new_file():
    damaged = portable.inspect(write(with_weight()[0], metadata={"a": 1})[:-1] + b"\xaa")
    assert (damaged.error.code, damaged.metadata, damaged.fingerprint) == (
        "damaged",
        {"a": 1},
        None,
    )
    assert "main" in damaged.signatures
    newer = portable.inspect(write(TAN, "1.8.0", format="bytecode").replace(b"tan_v1", b"tan_v9"))
    assert (newer.error.code, newer.target) == ("newer-artifact", "1.8.0")
    refusal("wrong-format", portable.inspect, b"GGUF\3\0\0\0")


def test_inspect_counts_custom_calls():
    assert portable.inspect(CUSTOM_CALL.encode()).custom_calls == {"kernel": 1}


def test_format_target_locations_and_private_names_make_no_difference():
    renamed = write("\n" + MLP.replace("@softmax", "@helper"), "0.9.0", format="bytecode")
    assert portable.diff(write(), renamed).same
    assert portable.inspect(write()).fingerprint == portable.inspect(renamed).fingerprint


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("stablehlo.tanh", "stablehlo.sine", ["in @main", "- stablehlo.tanh", "+ stablehlo.sine"]),
        ("dense<0.0>", "dense<-0.0>", ["in @softmax", "-0.0"]),
        ("divide %0, %2", "divide %2, %0", ["- stablehlo.divide(op", "exponential"]),
        ("@main", "@entry", ['"main"', '"entry"']),
        (
            "    return %3",
            "%e = stablehlo.abs %3 : tensor<2x3xf32>\nreturn %e",
            ["+ stablehlo.abs"],
        ),
    ],
)
def test_a_change_is_shown(old, new, words):
    changed = MLP.replace(old, new).encode()
    found = portable.diff(write(), changed)
    assert not found.same and all(word in found.differences[0] for word in words)
    assert portable.inspect(write()).fingerprint != portable.inspect(changed).fingerprint


def test_weights_are_shown_by_digest():
    a, b = (write(with_weight(seed=seed)[0]) for seed in (0, 1))
    (difference,) = portable.diff(a, b).differences
    assert difference.count("sha256:") == 2 and len(difference) < 500
    assert portable.diff(a, write(with_weight()[0], compress_weights=True)).same


def test_running_tells_rounding_from_a_real_difference():
    def run(other):
        return portable.diff(TAN.encode(), str(other).encode(), run=True)

    assert run(
        portable.run_passes(TAN, "stablehlo-compatibility-expander{target=1.0.0}")
    ).same_results
    found = run(TAN.replace("tan", "tanh"))
    assert not found.same_results and "4 elements differ" in found.results[0]
    assert "signatures" in run(unary("stablehlo.abs %x : tensor<i8>", "tensor<i8>")).results[0]


def test_running_an_endless_loop_is_refused(monkeypatch):
    monkeypatch.setattr("portable.reports.diff.sides._MOST_STEPS", 100)
    endless = unary(
        "stablehlo.while(%i = %x) : tensor<i1> cond { %t = stablehlo.constant dense<true> : "
        "tensor<i1> stablehlo.return %t : tensor<i1> } do { stablehlo.return %i : tensor<i1> }",
        "tensor<i1>",
    ).encode()
    assert "portable run" in refusal("limit", portable.diff, endless, endless, run=True)


def test_elided_weights_have_no_fingerprint():
    source = unary("stablehlo.constant dense_resource<__elided__> : tensor<4xf32>")
    found = portable.inspect(source.encode())
    assert (found.fingerprint, found.model_fingerprint) == (None, None)


def test_an_export_is_the_same_as_its_own_text():
    module = portable.load(ROOT / "tests/models/data/nested-0.12.1.jaxexport")
    assert "arg_attrs = [{}" in module.to_text(generic=True)
    assert portable.diff(module, str(module).encode()).same
