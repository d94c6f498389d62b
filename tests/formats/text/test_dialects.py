import pytest

from portable.formats import text
from portable.opset.dialects.sdy.attributes import Axis, Dimension, Mesh, Rule, Sharding, ShardyAttr
from tests.formats.text.support import function, refusal

T = "tensor<8xf32>"
ARGUMENTS = f"%x: {T}, %i: index, %s: tensor<1xindex>"


def constrain(sharding):
    return f"sdy.sharding_constraint %x <{sharding}> : {T}"


def annotate(shardings):
    return f"stablehlo.abs %x {{sdy.sharding = #sdy.sharding_per_value<[{shardings}]>}} : {T}"


def manual(sharding, axes, local):
    return (
        f"sdy.manual_computation(%x) in_shardings=[<@m, [{sharding}]>] out_shardings=[] "
        f"manual_axes={axes} (%y: {local}) {{ sdy.return }} : ({T}) -> ()"
    )


@pytest.mark.parametrize(
    ("op", "words"),
    [
        (constrain("@gone, [{}]"), "no sdy.mesh"),
        (constrain("@m, [{}, {}]"), "1 dimensions, not 2"),
        (constrain('@m, [{"c"}]'), 'no axis "c"'),
        (constrain('@m, [{"a"}], replicated={"a"}'), "used twice"),
        (constrain('@m, [{"b", "b":(1)2}]'), "used twice"),
        (constrain('@m, [{"b":(1)3}]'), "no proper part"),
        (constrain('@m, [{"b":(1)2, "b":(2)2}]'), "merged"),
        (constrain('@m, [{}], replicated={"b", "a"}'), "order of the mesh"),
        (constrain("@m, [{}p0]"), "priority"),
        (constrain('mesh<["a"=2, "a"=2]>, [{}]'), "twice"),
        (constrain('mesh<["a"=0]>, [{}]'), "positive"),
        (constrain("mesh<[], device_ids=[0, 1]>, []"), "at most one device"),
        (constrain('mesh<["a"=2], device_ids=[1, 1]>, [{}]'), "each of its devices once"),
        (f"sdy.propagation_barrier %x allowed_direction=BOTH : {T}", "NONE, FORWARD or BACKWARD"),
        (manual('{"a"}', '{"a"}', T), "imply [tensor<4xf32>]"),
        (manual('{"b", "a"}', '{"a"}', T), "before free ones"),
        (manual("{}", '{"c"}', T), 'no axis "c"'),
        (annotate("<@gone, [{}]>"), "no sdy.mesh"),
        (annotate('<@m, [{"c"}]>'), 'no axis "c"'),
        (annotate("<@m, [{}]>, <@m, [{}]>"), "2 shardings for 1 values"),
        (f"stablehlo.abs %x {{sdy.sharding = #sdy.sharding<@m, [{{}}]>}} : {T}", "per_value"),
        ("arith.addf %i, %i : index", "one type of floats"),
        (f"arith.cmpi eq, %x, %x : {T}", "integers"),
        (f"arith.select %x, %x, %x : {T}, {T}", "booleans"),
        ("check.expect_eq_const %x, dense<1> : tensor<8xi32>", "one type"),
        ("arith.index_cast %i : index to f32", "between index and an integer"),
        ("arith.index_cast %s : tensor<1xindex> to i32", "a tensor and a scalar"),
        (f"arith.muli %x, %x : {T}", "integers"),
        ('"arith.constant"() {value = 1 : i32} : () -> index', "type of its result"),
        (f"tensor.cast %x : {T} to tensor<8xi32>", "element type"),
        (f"tensor.extract %x[%i, %i] : {T}", "1 of type index"),
        ("tensor.from_elements %i : tensor<2xindex>", "2 operands"),
        (f"shape.shape_of %x : {T} -> tensor<2xindex>", "rank 1"),
        (f"shape.num_elements %x : {T} -> index", "1-D tensor of index"),
        ("shape.cstr_broadcastable %s : tensor<1xindex>", "two or more"),
        ("shape.assuming %i {}", "!shape.witness"),
        ("func.constant @main : () -> ()", "has the type"),
    ],
)
def test_broken_constraints(op, words):
    error = refusal('sdy.mesh @m = <["a"=2, "b"=4]> ' + function(op, ARGUMENTS))
    assert (error.code, error.where) == ("constraint", "-:2:1")
    assert words in error.reason


@pytest.mark.parametrize(
    ("spelled", "value"),
    [
        ('#sdy.mesh<["a\\22"=2], device_ids=[1, 0]>', Mesh((('a"', 2),), (1, 0))),
        (
            '#sdy.sharding_per_value<[<@"a b", [{"x":(2)4, ?}p3], unreduced=max{"y"}>]>',
            (
                Sharding(
                    "a b", (Dimension((Axis("x", (2, 4)),), False, 3),), (), (Axis("y"),), "max"
                ),
            ),
        ),
        (
            "#sdy.op_sharding_rule<([iz_1], [])->([j]) {i=2, j=3} reduction={i}>",
            Rule((2, 3), (((0, 18),), ()), (((1,),),), ((0,), (), (), ())),
        ),
        ('#sdy<list_of_axis_ref_lists[{"x"}, {}]>', ((Axis("x"),), ())),
    ],
)
def test_sdy_attributes_as_values(spelled, value):
    attribute = text.parse_attribute(spelled)
    assert str(attribute) == spelled
    assert ShardyAttr(attribute.kind, value) is attribute


@pytest.mark.parametrize(
    ("aliases", "spelled"),
    [
        ("", '#sdy<sharding_per_value<[#sdy.sharding<@m, [{"a":(1)2}]>]>>'),
        ("", '#sdy.sharding_per_value<[<@m, [{"a":(0x1)2}]>]> : i32'),
        ('#s = #sdy.sharding<@m, [{"a":(1)2}]>', "#sdy.sharding_per_value<[#s]>"),
        (
            '#d = #sdy<dimension_sharding{"a":(1)2}> #m = @m',
            "#sdy.sharding_per_value<[<#m, [#d]>]>",
        ),
    ],
)
def test_a_part_of_an_sdy_attribute_may_be_prefixed_or_aliased(aliases, spelled):
    program = text.parse(f"{aliases} module attributes {{x.y = {spelled}}} {{}}")
    expected = '#sdy.sharding_per_value<[<@m, [{"a":(1)2}]>]>'
    assert str(program.root.form.attributes["x.y"]) == expected


def test_propagation_edges_print_as_written_since_fingerprints_hold_that_text():
    spelled = '#sdy.propagation_edges<[ {step-2=[{"a"=operand-0->[result - 1]}]} ]>'
    attribute = text.parse_attribute(spelled)
    assert attribute.value == ((2, ((Axis("a"), ("operand", 0), (("result", 1),)),)),)
    assert text.print_attribute(attribute) == spelled


@pytest.mark.parametrize(
    ("signature", "place"), [("(i1, {})", "argument 1"), ("() -> ({})", "result 0")]
)
def test_the_shardings_of_a_signature_are_checked(signature, place):
    def source(dimensions):
        sharded = f"{T} {{sdy.sharding = #sdy.sharding<@m, [{dimensions}]>}}"
        return f'sdy.mesh @m = <["a"=2]> func.func private @f{signature.format(sharded)}'

    text.parse(source('{"a"}'))
    assert f"the sdy.sharding of {place} is not valid" in refusal(source('{"a", "a"}')).reason


def test_a_mesh_has_a_limited_number_of_axes():
    axes = ", ".join(f'"a{i}"=2' for i in range(257))
    assert refusal(f"sdy.mesh @m = <[{axes}]>").code == "limit"
