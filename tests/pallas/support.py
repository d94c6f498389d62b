"""Builds kernels as Pallas would, and the programs that call them."""

import base64
import contextlib
import json

import portable
from portable import ir, pallas
from portable.formats import text
from portable.formats.bytecode import foreign
from portable.pallas import operations
from portable.versions import Version

LINE = ir.NameLoc("get:", ir.FileLoc("/home/me/mine.py", (7, 3)))
MOSAIC = {"0.4.35": 3, "0.5.3": 3, "0.6.2": 4, "0.8.0": 8, "0.8.3": 9, "0.10.2": 15, "0.11.2": 15}
_BINARY = {"add": "addi", "sub": "subi", "mul": "muli", "lshift": "shli", "rshift": "shrsi"}
_BINARY |= {"and": "andi", "or": "ori", "xor": "xori"}


def compiler(release="0.12.1"):
    return operations.Compiler(Version.parse(release), MOSAIC.get(release, 20), 6)


def ref(shape, space="vmem"):
    return text.parse_type(f"memref<{shape}, #tpu.memory_space<{space}>>")


class Scalar:
    def __init__(self, builder, value):
        self.builder, self.value = builder, value


for _name, _op in _BINARY.items():
    setattr(Scalar, f"__{_name}__", lambda a, b, op=_op: a.builder.arith(op, a, b))
    setattr(Scalar, f"__r{_name}__", lambda a, b, op=_op: a.builder.arith(op, b, a))


class Builder:
    """`n` is the grid's index, `j` is read from memory, and `refs` are the other arguments."""

    def __init__(self, *refs, grid=4):
        scalars = ir.Argument(ref("3xi32", "smem"), ir.NameLoc("scalars"))
        self.arguments = [ir.Argument(ir.I32), scalars, *map(ir.Argument, refs)]
        self.refs, self.block, self.grid = self.arguments[2:], [], grid
        self.n = Scalar(self, self.arguments[0])
        self.j = Scalar(self, self.op("memref.load", [scalars, self.index(1)], ir.I32))

    def op(self, name, operands=(), *results, regions=(), **attributes):
        named = {k: text.parse_attribute(v) for k, v in attributes.items()}
        values = [self.value(operand) for operand in operands]
        made = ir.make_op(
            f"stable_mosaic.{name}", ir.DictAttr(named), values, results, regions, LINE
        )
        self.block.append(made)
        return made

    def value(self, operand):
        if isinstance(operand, int):
            return self.op("arith.constant", [], ir.I32, value=f"{operand} : i32")
        return operand.value if isinstance(operand, Scalar) else operand

    def index(self, operand):
        return self.op("arith.index_cast", [operand], ir.INDEX)

    def arith(self, name, *operands):
        return Scalar(self, self.op(f"arith.{name}", operands, ir.I32))

    def is_large(self, operand):
        return self.op("arith.cmpi", [operand, 3], ir.I1, predicate="4")

    def multiple_of(self, operand, multiple):
        made = self.op("tpu.assume_multiple", [operand], ir.I32, multiple=f"{multiple} : i32")
        return Scalar(self, made)

    @contextlib.contextmanager
    def inside(self, count=0):
        """Gives a region's arguments, and a function that ends it."""
        outer, self.block = self.block, []
        arguments = [ir.Argument(ir.I32) for _ in range(count)]

        def end(*returned, name="scf.yield"):
            self.op(name, returned)
            return ir.Region(arguments, self.block)

        yield [Scalar(self, argument) for argument in arguments], end
        self.block = outer

    def vector(self, source, shape):
        return ir.VectorType(shape, source.type.element)

    def load(self, source, indices, shape, name="vector.load", **attributes):
        operands = [source, *map(self.index, indices)]
        loaded = self.op(name, operands, self.vector(source, shape), **attributes)
        self.op("tpu.log", [loaded])

    def store(self, target, indices, shape, name="tpu.vector_store", **attributes):
        value = self.op("vector.broadcast", [0], self.vector(target, shape))
        self.op(name, [value, target, *map(self.index, indices)], **attributes)

    def slice(self, source, indices, shape, *sizes):
        type = ir.BufferType(shape, source.type.element, None, source.type.space)
        return self.op("tpu.memref_slice", [source, *indices, *sizes], type)

    def copy(self, source, indices, shape, *sizes):
        self.op("tpu.enqueue_dma", [self.slice(source, indices, shape, *sizes), source])

    def body(self, version=15, name="mine", core="tc"):
        self.op("func.return")
        signature = ir.FunctionType([argument.type for argument in self.arguments], [])
        attributes = text.parse_attribute(
            f'{{sym_name = "{name}", function_type = {signature}, '
            f"iteration_bounds = array<i64: {self.grid}>, tpu.core_type = #tpu.core_type<{core}>}}"
        )
        region = ir.Region(self.arguments, self.block)
        function = ir.make_op("stable_mosaic.func.func", attributes, [], [], [region])
        return module([function], f"stable_mosaic.version = {version}")

    def program(self, **options):
        return load(calling(self.body(**options)))


def module(ops, attributes):
    root = ir.make_op(
        "builtin.module", text.parse_attribute(f"{{{attributes}}}"), [], [], [ir.Region([], ops)]
    )
    return foreign.write(ir.flatten(root))


def calling(body, **more):
    config = {"body": base64.b64encode(body).decode(), "serialization_format": 1, **more}
    spelled = ir.StringAttr(json.dumps({"custom_call_config": config}))
    return source(
        "tpu_custom_call", {"backend_config": spelled, "kernel_name": ir.StringAttr("mine")}
    )


def source(target, attributes):
    return f"""func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {{
      %0 = stablehlo.custom_call @"{target}"(%x) {text.print_attribute(ir.DictAttr(attributes))}
        : (tensor<8xf32>) -> tensor<8xf32>
      return %0 : tensor<8xf32>
    }}""".encode()


def load(data):
    return portable.load(data)._program


def findings(program, release="0.12.1", kinds=("alignment", "note")):
    found = operations.judge(pallas.find(program), compiler(release))
    return [finding for finding in found if finding.kind in kinds]


def expanded(program, release):
    return operations.expand(program, pallas.find(program), compiler(release))[0]
