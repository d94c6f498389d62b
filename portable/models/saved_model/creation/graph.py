"""The graph of a new SavedModel.

It is in TensorFlow 1's style, which both a Session and `tf.saved_model.load` take: a
placeholder for each input, a variable for each weight, and one node that holds the program.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from portable import ir
from portable.errors import PortableError
from portable.models import dtypes, messages, trees
from portable.models.interface import Interface
from portable.models.saved_model import building, tensors
from portable.models.saved_model.building import Builder, Tensor, Type
from portable.models.saved_model.creation.checkpoint import NewCheckpoint, Variable
from portable.models.saved_model.creation.gradient import NewGradient
from portable.models.saved_model.creation.programs import with_variables
from portable.models.saved_model.graph_file import GraphFile
from portable.models.saved_model.new_folder import NewFolder
from portable.models.wrapper import Weights


class NewModel(NamedTuple):
    file: GraphFile
    folder: NewFolder
    programs: list[ir.Program]
    left: list[str]


def create(
    interfaces: Sequence[Interface],
    programs: Sequence[ir.Program],
    weights: Weights,
    signature_name: bytes,
    tags: Sequence[bytes],
) -> NewModel:
    """It holds the function and its first VJP."""
    interface = interfaces[0]
    if not interface.outputs:
        raise PortableError("unrepresentable", "a SavedModel needs a program that has a result")
    made, variables = with_variables(interfaces[:2], programs[:2], weights)
    main = made[0]
    input_keys, output_keys = interface.keys()

    graph = Builder()
    meta = messages.message("MetaGraph")(meta_info=messages.encode("MetaInfo", tags=tags))
    named_types = zip(input_keys, main.input_types)
    inputs = [graph.placeholder(f"serving_default_{key}", type) for key, type in named_types]
    values = _add_variables(graph, meta, variables)
    stored_objects = b""
    if len(made) == 1:
        outputs = main.add_to(graph, inputs, values)
    else:
        gradient = NewGradient(main, made[1], variables)
        outputs = gradient.add_to(graph, inputs, values)
        meta.graph.library.CopyFrom(gradient.library())
        meta.objects, stored_objects = gradient.objects(signature_name)
    meta.graph.nodes.extend(graph.nodes)

    signature = {
        "inputs": _entries(input_keys, inputs, main.input_types),
        "outputs": _entries(output_keys, outputs, main.output_types),
        "method": b"tensorflow/serving/predict",
    }
    entry = messages.encode("SignatureEntry", name=signature_name, signature=signature)
    meta.signatures.append(entry)

    encoded = messages.encode("SavedModel", schema_version=1, meta_graphs=[meta])
    folder = NewFolder(NewCheckpoint(variables, stored_objects).files())
    file = GraphFile.read(memoryview(encoded))
    return NewModel(file, folder, [new.program for new in made], _left_behind(interface))


def _add_variables(graph: Builder, meta: Any, variables: Sequence[Variable]) -> dict[str, Tensor]:
    """Add them, and the nodes that restore them. Return the value of each by its name."""
    if not variables:
        return {}
    file = graph.placeholder("saver_filename", Type(tensors.STRING))
    keys = graph.strings("restore/keys", [variable.key for variable in variables])
    slices = graph.strings("restore/slices", [b""] * len(variables))
    types = [variable.type for variable in variables]
    restored = graph.add("RestoreV2", [file, keys, slices], types, dtypes=building.dtypes(types))

    values, assignments, described = {}, [], []
    for variable, stored in zip(variables, restored):
        handle = graph.variable(variable.node_name, variable.type)
        values[variable.name] = graph.read(handle, variable.type)
        dtype = building.dtype(variable.type)
        graph.add("AssignVariableOp", [handle, stored], [], dtype=dtype)
        assignments.append(graph.nodes[-1].name)
        fields = {"initializer": assignments[-1], "snapshot": values[variable.name].name}
        described.append(
            messages.encode("Variable", handle=handle.name, is_resource=True, **fields)
        )
    graph.add("NoOp", [], [], "restore")
    restore = graph.nodes[-1]
    restore.inputs.extend(b"^" + name for name in assignments)

    meta.saver = messages.encode(
        "Saver", file_tensor=file.name, save_tensor=file.name, restore_node=restore.name, version=2
    )
    collection = {"strings": {"items": described}}
    meta.collections.append(
        messages.encode("CollectionEntry", name=b"variables", collection=collection)
    )
    return values


def _entries(keys: list[str], values: list[Tensor], types: list[Type]) -> list[dict[str, Any]]:
    """A symbolic size is the name of its dimension, which TensorFlow ignores."""
    entries = []
    is_sorted = keys == sorted(keys)
    for position, (key, value, type) in enumerate(zip(keys, values, types)):
        shape = tensors.shape_of(type.sizes, with_names=True)
        info = {"tensor": value.name, "dtype": type.dtype, "shape": shape}
        if not is_sorted:
            info["position"] = position
        entries.append({"name": key.encode(), "info": info})
    return entries


def _left_behind(interface: Interface) -> list[str]:
    """A signature has only flat names. One level of tuple or dictionary is no loss."""
    structure = interface.structure
    left, nested = [], []
    if not all(map(_is_flat, structure.arguments.children)):
        nested.append("inputs")
    if not _is_flat(structure.results):
        nested.append("outputs")
    if nested:
        left.append(f"the nesting of the {' and '.join(nested)}, which their names now spell")
    leaves = (*interface.inputs, *interface.outputs)
    if keys := [leaf.name for leaf in leaves if dtypes.named(leaf.dtype).is_key]:
        left.append(f"the type of the random keys, which are now uint32 ({', '.join(keys)})")
    return left


def _is_flat(tree: trees.Tree) -> bool:
    return all(child.kind == trees.LEAF for child in tree.children)
