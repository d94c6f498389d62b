"""The nodes that hold programs. Their order and their names are those of the model's programs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from portable.models import messages
from portable.models.saved_model import building, graphs
from portable.models.saved_model.graph_file import GraphFile
from portable.models.saved_model.graphs import Body, Graph

CALL = b"XlaCallModule"
# The check that a node disables in order to run on a platform that it does not list.
_ANY_PLATFORM = "platform"
# An attribute of our own, for what the symbolic sizes must satisfy. TensorFlow ignores it.
CONSTRAINTS = "_size_constraints"


class Site(NamedTuple):
    """A node that holds a program."""

    name: str
    graph: Graph
    node: Any
    signature: Any = None
    """The first signature that needs it."""
    is_gradient: bool = False

    def value(self, name: str) -> Any:
        return graphs.value(self.node, name)

    def strings(self, name: str) -> list[str]:
        return [messages.text(string) for string in graphs.listed(self.node, name).strings]

    def types(self, name: str) -> list[int]:
        return list(graphs.listed(self.node, name).types)

    @property
    def operands(self) -> list[bytes]:
        return graphs.operands(self.node)

    @property
    def result_count(self) -> int:
        return len(self.types("Tout"))

    @property
    def convention(self) -> int:
        return int(self.value("version").integer)

    @property
    def platforms(self) -> tuple[str, ...]:
        return tuple(name.lower() for name in self.strings("platforms"))

    @property
    def checks_platform(self) -> bool:
        return _ANY_PLATFORM not in self.strings("disabled_checks")

    @property
    def takes_sizes(self) -> bool:
        """Say whether TensorFlow passes the sizes of dimensions as arguments."""
        return bool(self.strings("dim_args_spec"))

    @property
    def calls_tensorflow(self) -> bool:
        """Say whether the node lists functions of the graph for its program to call."""
        return bool(graphs.listed(self.node, "function_list").functions)


def platform_attributes(
    platforms: Sequence[str], disabled_checks: Sequence[str] = ()
) -> dict[str, building.Value]:
    """A node must list a platform, so one that runs on any lists the CPU and does not check."""
    if not platforms and _ANY_PLATFORM not in disabled_checks:
        disabled_checks = [*disabled_checks, _ANY_PLATFORM]
    return {
        "platforms": building.strings([name.upper() for name in platforms or ["cpu"]]),
        "disabled_checks": building.strings(disabled_checks),
    }


def used_by(graph: Graph, signature: Any, sites: Sequence[Site]) -> list[int]:
    """Return the indices of the sites that a signature needs."""
    outer = graph.outer.upstream(entry.info.tensor for entry in signature.outputs)
    holders = _holders(outer, graph.reach(outer, (), set()))
    identities = set(map(id, holders))
    return [index for index, site in enumerate(sites) if id(site.node) in identities]


def in_file(file: GraphFile) -> list[Site]:
    return sites_of([Graph(meta) for meta in file.message.meta_graphs])


def sites_of(meta_graphs: Sequence[Graph]) -> list[Site]:
    """Return the forward ones first, each under a name of its own."""
    found = [site for graph in meta_graphs for site in _of_graph(graph)]
    found.sort(key=lambda site: site.is_gradient)
    taken = Counter[str]()
    for index, site in enumerate(found):
        name = site.name
        while taken[name]:
            taken[site.name] += 1
            name = f"{site.name}.{taken[site.name]}"
        taken[name] += 1
        found[index] = site._replace(name=name)
    return found


def _of_graph(graph: Graph) -> Iterator[Site]:
    """Yield those of each signature, then those of other functions, then the gradients."""
    seen_nodes, seen_functions = set[bytes](), set[bytes]()
    for key, signature in graph.signatures.items():
        outputs = [entry.info.tensor for entry in signature.outputs]
        outer = graph.outer.upstream(outputs, seen_nodes)
        seen_nodes.update(node.name for node in outer)
        for node in _holders(outer, graph.reach(outer, (), seen_functions)):
            yield Site(key, graph, node, signature)

    outer = [node for name, node in graph.outer.nodes.items() if name not in seen_nodes]
    for node in _holders(outer, []):
        yield Site("graph", graph, node)

    for body in graph.reach(outer, graph.forward(), seen_functions):
        name = messages.text(re.sub(rb"\A__\w+?_|_\d+\Z", b"", body.name))
        for node in _holders([], [body]):
            yield Site(name or "function", graph, node)

    for node in _holders([], graph.reach((), graph.functions, seen_functions)):
        yield Site("gradient", graph, node, is_gradient=True)


def _holders(outer: list[Any], bodies: list[Body]) -> list[Any]:
    nodes = outer + [node for body in bodies for node in body.nodes.values()]
    return [node for node in nodes if node.op == CALL]
