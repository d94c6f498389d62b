"""Edits and builds small SavedModels."""

from portable.models import messages
from portable.models.saved_model import building, graphs, sites


def graph_of(folder):
    message = messages.parse("SavedModel", (folder / "saved_model.pb").read_bytes(), "")
    return graphs.Graph(message.meta_graphs[0])


def edit(folder, change):
    """Applies the change to each node that holds a program."""
    path = folder / "saved_model.pb"
    message = messages.parse("SavedModel", path.read_bytes(), "")
    for site in sites.sites_of([graphs.Graph(message.meta_graphs[0])]):
        change(site)
    path.write_bytes(message.SerializeToString())
    return folder


def add_program(graph, text, operands, result):
    attributes = {"module": {"string": text.encode()}, "version": {"integer": 9}}
    attributes |= {"Tout": building.dtypes([result]), "platforms": building.strings(["CPU"])}
    return graph.add("XlaCallModule", operands, [result], **attributes)[0]


def save(folder, graph, **signatures):
    """Each signature is a tensor for the input x, and one for the output y."""

    def entries(name, tensor):
        info = {"tensor": tensor.name, "dtype": tensor.type.dtype, "shape": tensor.type.shape}
        return [{"name": name, "info": info}]

    meta = messages.message("MetaGraph")(graph={"nodes": graph.nodes})
    meta.meta_info = messages.encode("MetaInfo", tags=[b"serve"])
    for name, (x, y) in signatures.items():
        signature = {"inputs": entries(b"x", x), "outputs": entries(b"y", y)}
        entry = messages.encode("SignatureEntry", name=name.encode(), signature=signature)
        meta.signatures.append(entry)
    data = messages.encode("SavedModel", schema_version=1, meta_graphs=[meta])
    folder.mkdir(exist_ok=True)
    (folder / "saved_model.pb").write_bytes(data)
    return folder
