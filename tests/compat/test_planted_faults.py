"""The suite fails, and names the place, for each kind of mistake that it is there to catch."""

import pytest

from compat_suite import HOME, compendium, coverage, evolution
from compat_suite.goldens import Goldens
from compat_suite.kinds import KINDS
from portable import ir, versions, vhlo
from portable.formats import bytecode, shlo
from portable.formats.shlo import compression
from portable.interpreter.registry import KERNELS
from portable.versions import MINIMUM, Version
from portable.vhlo import defaults, history, lowering
from tests.compat.support import commit, edit, failures, project


def check(home, version=MINIMUM):
    return Goldens(home, compendium.load(home)).check(version)


def test_nothing_fails_without_a_fault(home):
    results = check(home) + evolution.check(home)
    assert not failures(results)
    passed = {result.check for result in results if result.verdict == "pass"}
    assert {"intact", "read bytecode", "run", "write flatbuffer", "refuse"} <= passed


RICH_CASE = f"""func.func @rich(%a: tensor<300xf32>) {{
  %0 = stablehlo.constant dense<{list(map(float, range(300)))}> : tensor<300xf32>
  %1 = stablehlo.convert %a {{my.note = 1}} : (tensor<300xf32>) -> tensor<300xf16> loc("m.py":1:2)
  return
}}"""
ZEROS = ir.DenseAttr(F32 := ir.TensorType((300,), ir.F32), bytes(1199) + b"\1")
# For each loss, the op that suffers it and its new attributes and result types.
LOSSES = {
    "location": ("no op", None),
    "attribute my.note": ("convert", lambda attributes, types: (ir.NO_ATTRIBUTES, types)),
    "attribute value": ("constant", lambda _, types: (ir.DictAttr({"value": ZEROS}), types)),
    "types": ("convert", lambda attributes, _: (attributes, (F32,))),
}


def spoiled(versioned, loss):
    op, change = LOSSES[loss]
    forms, columns = list(versioned.forms), versioned.columns
    for index, (name, attributes, operands, results, regions) in enumerate(forms):
        if op in name:
            attributes, results = change(attributes, results)
            forms[index] = name, attributes, operands, results, regions
    if loss == "location":
        columns = columns._replace(locations=[ir.UNKNOWN] * len(columns.locations))
    return vhlo.Versioned(forms, columns)


def plant(real, loss):
    """Whichever function it is, the versioned tables that it takes or gives lose something."""

    def spoil(value):
        if isinstance(value, vhlo.Versioned):
            return spoiled(value, loss)
        if hasattr(value, "_replace") and vhlo.Versioned in map(type, value):
            key = next(k for k, v in value._asdict().items() if isinstance(v, vhlo.Versioned))
            return value._replace(**{key: spoil(getattr(value, key))})
        return tuple(map(spoil, value)) if type(value) is tuple else value

    return lambda *arguments, **options: spoil(real(*map(spoil, arguments), **options))


@pytest.fixture(scope="module")
def rich_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(versions, "VERSIONS", [MINIMUM])
        return project(tmp_path_factory.mktemp("rich"), RICH_CASE)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("layer", "function", "verb", "kinds"),
    [
        (shlo, "read", "read", "flatbuffer compressed"),
        (bytecode, "read", "read", "bytecode"),
        (vhlo, "upgrade", "read", "flatbuffer compressed bytecode"),
        (shlo, "write", "write", "flatbuffer compressed"),
        (bytecode, "write_sized", "write", "bytecode"),
        (vhlo.Lowering, "to", "write", "flatbuffer compressed bytecode"),
    ],
)
def test_a_loss_fails_the_right_checks(rich_home, monkeypatch, layer, function, verb, kinds, loss):
    goldens = Goldens(rich_home, compendium.load(rich_home))
    monkeypatch.setattr(layer, function, plant(getattr(layer, function), loss))
    failed = {result.check: result.failures for result in goldens.check(MINIMUM) if result.failures}
    assert failed.keys() == {f"{verb} {kind}" for kind in kinds.split()}
    assert all(f", {loss}: " in lines[0] for lines in failed.values())


def test_an_upgrade_that_drops_locations_cannot_agree_with_itself(monkeypatch):
    monkeypatch.setattr(vhlo, "upgrade", plant(vhlo.upgrade, "location"))
    found = failures(Goldens(HOME, {}).check(MINIMUM), "read bytecode")
    assert any("location_of_an_argument" in line for line in found)


def test_an_edited_expected_text(home):
    commit(home.parent, "v1")
    edit(home / "expected.mlir", "stablehlo.subtract", "stablehlo.add")
    assert "subtract: its expected text was" in failures(evolution.check(home))[0]
    assert "stablehlo.subtract, not stablehlo.add" in failures(check(home), "read")[0]


def test_a_changed_default_in_a_converter(cases, monkeypatch):
    monkeypatch.setitem(defaults.DEFAULTS, "-1", defaults._integer(0))
    results = Goldens(HOME, cases).check(MINIMUM)
    assert "flatbuffer-1.shlo: sort: stablehlo.sort, attribute dimension" in (
        "\n".join(failures(results, "read"))
    )
    assert "as written today, sort: vhlo.sort_v1, attribute dimension" in (
        "\n".join(failures(results, "write bytecode"))
    )


def test_swapped_operands_in_the_reader(home, monkeypatch):
    def swapping(data, read=shlo.read):
        stored = read(data)
        first, second, *rest = stored.versioned.columns.operands
        columns = stored.versioned.columns._replace(operands=[second, first, *rest])
        return stored._replace(versioned=stored.versioned._replace(columns=columns))

    monkeypatch.setattr(shlo, "read", swapping)
    assert failures(check(home)) == [
        "0.9.0/flatbuffer-1.shlo: subtract: stablehlo.subtract, operands: (0, 1), not (1, 0)",
        "0.9.0/flatbuffer-1.shlo: subtract: result 0 is [-3.0, 3.0], not [3.0, -3.0]",
    ]


def test_a_changed_kernel(home, monkeypatch):
    monkeypatch.setitem(KERNELS, "stablehlo.subtract", KERNELS["stablehlo.add"])
    results = check(home)
    assert failures(results) == failures(results, "run")
    assert "0.9.0/bytecode-1.mlirbc: subtract: result 0 is [7.0, 5.0], not [3.0, -3.0]" in (
        failures(results)
    )


def test_a_gate_that_lets_too_much_through(home, monkeypatch):
    goldens = Goldens(home, compendium.load(home))
    tan = [history.LINEAGES["stablehlo.tan"][0]._replace(since=MINIMUM, until=None)]
    monkeypatch.setitem(history.LINEAGES, "stablehlo.tan", tan)
    monkeypatch.setitem(lowering._NEWEST, "stablehlo.tan", tan[0])
    found = failures(goldens.check(MINIMUM), "refuse")
    assert "tan: as flatbuffer for 0.9.0, it is written, although it needs 1.4.0" in found


def test_an_edited_golden(home):
    path = home / "goldens/0.9.0/bytecode-1.mlirbc"
    path.write_bytes(path.read_bytes().replace(b"compendium", b"compendiuM"))
    results = check(home)
    assert failures(results, "intact") == ["0.9.0/bytecode-1.mlirbc: the golden has changed"]
    assert "builtin.module, attribute sym_name" in failures(results, "read bytecode")[0]


def test_a_deleted_golden(home):
    (home / "goldens/0.9.0/flatbuffer-1.shlo").unlink()
    assert failures(check(home)) == ["0.9.0/flatbuffer-1.shlo: the golden is gone"]


def test_a_file_that_the_manifest_lacks(home):
    (home / "goldens/0.9.0/mine.shlo").touch()
    [line] = Goldens(home, {}).check_strays().failures
    assert line.startswith("0.9.0/mine.shlo: not in")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[3.0, -3.0]", "[3.0, -4.0]", "subtract: 'values' was frozen as"),
        ("stablehlo.subtract", "stablehlo.add", "subtract: 'fingerprint' was frozen as shlo1:"),
        ("stablehlo.tan", "stablehlo.sine", "tan: 'since' was frozen as 1.4.0, and is now 0.9.0"),
        ("@tan", "@tangent", "tan: the case is gone"),
    ],
)
def test_an_edited_case(home, old, new, expected):
    edit(home / "cases/few.mlir", old, new)
    assert expected in "\n".join(Goldens(home, compendium.load(home)).check_pins().failures)


def test_a_reordered_schema_field(home):
    schema = home.parent / evolution.SCHEMAS / "program.fbs"
    lengths, data = "  lengths: [uint];\n", "  bytes: [ubyte];\n"
    edit(schema, lengths + data, data + lengths)
    assert failures(evolution.check(home)) == [
        "program.fbs ByteStrings: lengths was 0. lengths:[uint], and is now 1. lengths:[uint]",
        "program.fbs ByteStrings: bytes was 1. bytes:[ubyte], and is now 0. bytes:[ubyte]",
    ]


def test_a_new_op_with_no_case(cases, monkeypatch):
    following = Version(versions.CURRENT.major, versions.CURRENT.minor + 1)
    new = history.OPS["vhlo.exp2_v1"]._replace(name="vhlo.exp10_v1", since=following)
    monkeypatch.setitem(history.OPS, new.name, new)
    assert [line.partition(":")[0] for line in failures(coverage.check(cases))] == [
        "vhlo.exp10_v1",
        "result_accuracy of vhlo.exp10_v1 at its default",
        "result_accuracy of vhlo.exp10_v1 away from its default",
    ]


@pytest.mark.parametrize(
    ("case", "gap"),
    [
        ("cholesky_lower", "lower of vhlo.cholesky_v1 away from its default"),
        ("fft_irfft", "IRFFT of #vhlo.fft_type_v1"),
        ("scatter_widening", "stablehlo.scatter with widening"),
        ("type_ui2", "!vhlo.ui2_v1"),
    ],
)
def test_coverage_depends_on_the_case(cases, case, gap):
    kin = {name: cases[name] for name in cases if name.startswith(case.partition("_")[0])}
    assert not any(line.startswith(f"{gap}:") for line in failures(coverage.check(kin)))
    del kin[case]
    assert any(line.startswith(f"{gap}:") for line in failures(coverage.check(kin)))


def test_a_new_version_without_goldens(home):
    following = Version(versions.CURRENT.major, versions.CURRENT.minor + 1)
    found = failures(check(home, following))
    assert found[0].startswith(f"{following}: no flatbuffer golden holds subtract, tan; run")


def test_a_later_release_writes_other_bytes_but_the_same_content(home, monkeypatch):
    goldens = Goldens(home, compendium.load(home))
    monkeypatch.setattr(compression, "compress", _at_another_level(compression.compress))
    [golden] = goldens.manifest.at(MINIMUM, "flatbuffer")
    written = KINDS["flatbuffer"].write([goldens.cases["subtract"]], MINIMUM)
    assert written != (goldens.folder / golden.file).read_bytes()
    assert not failures(goldens.check(MINIMUM))


def _at_another_level(compress):
    return lambda data, level: compress(data, -5)
