"""What is expected here was seen on the real releases, by `tools.survey`."""

import pytest

import portable
from portable import models
from portable.models import sizes
from tests.targets.support import DATA, converted, edited, problems

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")
PLAIN_EFFECT = "jax._src.export.shape_poly.ShapeAssertionEffect"
SYMBOLIC = "symbolic-0.12.1.jaxexport"


def fitted(module, target):
    return converted(module, target, "jaxexport")._model.wrapper.exports[0]


def test_a_range_gets_the_fields_of_all_its_releases(tmp_path):
    out = tmp_path / "m.bin"
    portable.convert(DATA / "sharded-0.12.1.jaxexport", out, "jax>=0.4.30", expand=True)
    wrapper = models.read(out).wrapper
    assert wrapper.layout == (2, True, True, True, True, False)
    assert {each.convention for each in wrapper.calls} == {9}
    assert portable.inspect(out).target == "1.1.3"


def test_hlo_shardings_gain_a_mesh_where_one_is_read(tmp_path):
    portable.convert(DATA / "sharded-0.4.30.jaxexport", out := tmp_path / "m", "jaxlib==0.10.2")
    assert models.read(out).wrapper.layout.named_shardings


@pytest.mark.parametrize(
    ("size", "target"),
    [
        ("non_negative(b + -2)", "jaxlib==0.12.1"),
        ("max(0, b - 2)", "jaxlib==0.4.23"),
        ("min(b, 4)", "jaxlib==0.4.23"),
        ("- floordiv(- b, 2)", "jaxlib==0.4.24"),
    ],
)
def test_a_size_is_spelled_in_the_releases_grammar(size, target):
    def outputs(export):
        first, *rest = export.outputs
        return [first._replace(shape=(size, *first.shape[1:])), *rest]

    module = edited(SYMBOLIC, outputs=outputs)
    assert (f"the size {size}", "unreadable") in problems(module, target)
    respelled = sizes.parse(fitted(module, target).outputs[0].shape[0])
    for b in range(1, 9):
        assert respelled.evaluate({"b": b}) == sizes.parse(size).evaluate({"b": b})


def test_a_retired_check_goes_and_the_others_stay():
    module = edited(SYMBOLIC, disabled_checks=[{"kind": 2}, {"kind": 0}])
    assert ("the disabled check shape_assertions", "unreadable") in problems(module, "jax==0.12.1")
    assert [c.get("kind", 0) for c in fitted(module, "jaxlib==0.12.1").disabled_checks] == [0]
    assert len(fitted(module, "jaxlib==0.4.35").disabled_checks) == 2


@pytest.mark.parametrize(
    ("name", "target", "becomes"),
    [
        ("jax._src.lax.lax.NoDCEEffect", "jaxlib==0.12.1", "jax._src.lax.lax.NoDCEEffect"),
        ("jax._src.lax.lax.NoDCEEffect", "jaxlib==0.6.2", PLAIN_EFFECT),
        ("jax._src.extend.ffi.FfiEffect", "jaxlib==0.6.2", "jax._src.ffi.FfiEffect"),
        ("house.Effect", "jaxlib==0.6.2", "house.Effect"),
    ],
)
def test_an_effect_stays_an_effect_under_a_name_that_the_release_knows(name, target, becomes):
    module = edited(SYMBOLIC, unordered_effects=[{"type_name": f"<class '{name}'>"}])
    assert fitted(module, target).unordered_effects == [{"type_name": f"<class '{becomes}'>"}]
