"""Calling conventions before 9 order all of a program's effects by one token."""

from __future__ import annotations

from portable import ir
from portable.passes import pipeline
from portable.passes.rules import Builder, Rules


def with_one_token(program: ir.Program) -> ir.Program:
    """`main` takes it first, and returns it first."""
    module = program.root
    main = ir.functions(module)["main"]
    body = main.regions[0]
    inputs = [n for n, argument in enumerate(body.arguments) if argument.type is not ir.TOKEN]
    outputs = [n for n, value in enumerate(body.returned) if value.type is not ir.TOKEN]
    if inputs == list(range(1, len(body.arguments))) and ir.TOKEN in body.argument_types:
        return program

    token = ir.Argument(ir.TOKEN)
    copies = {n: ir.Argument(body.arguments[n].type, body.arguments[n].location) for n in inputs}
    b = Builder(Rules())
    with b.new_block() as ops:
        values = b.inline(body, [copies.get(n, token) for n in range(len(body.arguments))])
        joined = b.op("after_all", token, *[value for value in values if value.type is ir.TOKEN])
        results = [joined, *[values[n] for n in outputs]]
        b.ops("func.return", *results, types=())

    arguments = [token, *copies.values()]
    signature = ir.FunctionType([a.type for a in arguments], [value.type for value in results])
    changes: dict[str, ir.Attribute | None] = {"function_type": ir.TypeAttr(signature)}
    for name, kept in (("arg_attrs", inputs), ("res_attrs", outputs)):
        if listed := main.form.get(name, ir.ArrayAttr):
            changes[name] = ir.ArrayAttr([ir.NO_ATTRIBUTES, *[listed.items[n] for n in kept]])
    function = ir.Op(main.form.updated(changes), (), (ir.Region(arguments, ops),), main.location)
    symbols = [function if op is main else op for op in module.regions[0].ops]
    return pipeline.finish(ir.Op(module.form, (), (ir.Region((), symbols),), module.location))
