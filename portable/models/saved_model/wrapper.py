"""A SavedModel as a model."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from portable import ir, limits
from portable.errors import PortableError
from portable.formats.flatbuffer import Blob
from portable.ir.entry import signature_of
from portable.models import facts
from portable.models.facts import Fact
from portable.models.interface import Interface
from portable.models.saved_model import (
    building,
    graphs,
    interfaces,
    new_folder,
    routes,
    sites,
    stripping,
)
from portable.models.saved_model.gradients import Vjp, vjp_of
from portable.models.saved_model.graph_file import GraphFile
from portable.models.saved_model.graphs import Graph
from portable.models.saved_model.layout import DEBUG_INFO, FINGERPRINT, GRAPH, own_files
from portable.models.saved_model.routes import Route
from portable.models.saved_model.sites import Site
from portable.models.saved_model.variables import Variables
from portable.models.wrapper import Call, Created, Weights, Wrapper
from portable.storage import Folder, Pieces

_LARGEST_GRAPH = (1 << 31) - 1


class SavedModel(Wrapper):
    format = "savedmodel"
    folder: Folder
    reads_text = True

    def __init__(
        self, file: GraphFile, folder: Folder, is_edited: bool = False, has_debug_info: bool = True
    ) -> None:
        """`is_edited` says that the graph is no longer the one in the folder."""
        self.folder, self._file = folder, file
        self._is_edited, self._has_debug_info = is_edited, has_debug_info
        if not file.message.meta_graphs:
            raise graphs.damaged("it has no graph")
        self._graphs = [Graph(meta) for meta in file.message.meta_graphs]
        self.sites = sites.sites_of(self._graphs)
        if not self.sites:
            reason = "this SavedModel holds no StableHLO: none of its nodes is an XlaCallModule"
            hint = "Export it with jax2tf or Orbax, with native serialization."
            raise PortableError("wrong-format", reason, hint=hint)
        limits.PROGRAMS.check(len(self.sites))
        self.version = file.message.schema_version

        self._variables = Variables(self._graphs, folder)
        self._routes: dict[int, Route] = {}
        self._vjps: dict[int, tuple[int, Vjp]] = {}
        self._follow_signatures()
        self.calls = [self._call(index) for index in range(len(self.sites))]

    def _follow_signatures(self) -> None:
        """Find the route to each program of a signature, and which program is its VJP."""
        gradients = {id(site.node): n for n, site in enumerate(self.sites) if site.is_gradient}
        for index, site in enumerate(self.sites):
            if site.signature is not None:
                route = Route(self._file, site, self._variables)
                self._routes[index] = route
                vjp = vjp_of(route) if gradients and not route.obstacles else None
                if vjp and id(vjp.node) in gradients:
                    self._vjps[gradients[id(vjp.node)]] = (index, vjp)

    def _call(self, index: int) -> Call:
        site = self.sites[index]
        return Call(
            site.name,
            site.convention,
            site.platforms,
            site.is_gradient,
            primal=self._vjps[index][0] if index in self._vjps else None,
            checks_platform=site.checks_platform,
        )

    # What it says.

    @property
    def modules(self) -> list[memoryview]:
        return [self._file.view(site.value("module").string) for site in self.sites]

    def interface(self, program: ir.Program, index: int = 0) -> Interface:
        signature = signature_of(program)
        assert signature
        if index in self._routes:
            return interfaces.of_route(self._routes[index], signature)
        if index in self._vjps:
            primal, vjp = self._vjps[index]
            return interfaces.of_vjp(self._routes[primal], vjp, self.sites[index], signature)
        return interfaces.of_node(self.sites[index], signature)

    def signatures(self, programs: Sequence[ir.Program]) -> dict[str, tuple[int, Interface]]:
        """Several may share a program, and one that needs none is given the first."""
        found: dict[str, tuple[int, Interface]] = {}
        for graph in self._graphs:
            for name, signature in graph.signatures.items():
                index = min(sites.used_by(graph, signature, self.sites), default=0)
                if self.sites[index].signature is signature:
                    found.setdefault(name, (index, self.interface(programs[index], index)))
                else:
                    found.setdefault(name, (index, interfaces.of_signature(signature)))
        return found

    def obstacles(self, index: int) -> list[str]:
        if index in self._routes:
            return self._routes[index].obstacles
        if index in self._vjps or not self.sites[index].graph.has_variables:
            return []
        return ["a signature that says which of its arguments are variables"]

    def facts(self) -> dict[Fact, str]:
        from portable.models.saved_model.digest import digest

        found = {Fact("platforms"): "; ".join(", ".join(call.platforms) for call in self.calls)}
        for number, graph in enumerate(self._graphs):
            which = f"graph {number}" if number else ""
            for key, signature in graph.signatures.items():
                inputs, outputs = (
                    ", ".join(map(facts.of_leaf, routes.leaves(side, with_names=False)))
                    for side in (signature.inputs, signature.outputs)
                )
                found[Fact("signature", which, key)] = f"({inputs}) -> ({outputs})"
            found[Fact("graph", which)] = digest(self._file, graph)
        return found

    def extras(self) -> list[str]:
        around = [name for route in self._routes.values() for name in route.obstacles]
        return ["the signatures", *dict.fromkeys(around), *self._assets_in_words()]

    def beyond_interface(self) -> list[str]:
        names = [name for graph in self._graphs for name in graph.signatures]
        if self.sites[0].name in names:
            names.remove(self.sites[0].name)
        others = [f"the other signatures ({', '.join(names)})"] if names else []
        return others + self._assets_in_words()

    def _assets_in_words(self) -> list[str]:
        return ["the assets"] if graphs.assets(self._file.message) else []

    # Its weights.

    def weight_files(self) -> list[str]:
        return self.folder.names("assets/") + self.folder.names("variables/")

    def tensors(self) -> Weights:
        found = dict(self._variables.readers())
        for route in self._routes.values():
            found |= route.derived
        return found

    # What it refuses.

    def check(self, index: int, program: ir.Program) -> None:
        interfaces.check(self.sites[index], signature_of(program))

    def verify(self, programs: Sequence[ir.Program]) -> None:
        self._variables.verify()

    def missing(self, programs: Sequence[ir.Program]) -> list[str]:
        absent = []
        for name in graphs.assets(self._file.message):
            if not self.folder.has(name) and not self.folder.has_folder(f"{name}/"):
                absent.append(name)
        return self._variables.missing() + absent

    # How it follows its programs.

    def with_flag(self, name: str, value: bool | None) -> SavedModel:
        """Set a boolean attribute of every program's node. None removes it."""
        new = None if value is None else {"boolean": value}
        return self._with_sites(lambda site: graphs.set_value(site.node, name, new))

    def with_convention(self, number: int) -> SavedModel:
        """Change only the number. The caller sees to it that the programs fit."""
        new = {"integer": number}
        return self._with_sites(lambda site: graphs.set_value(site.node, "version", new))

    def with_platforms(self, platforms: Sequence[str]) -> SavedModel:
        def change(site: Site) -> None:
            disabled = site.strings("disabled_checks")
            for name, new in sites.platform_attributes(platforms, disabled).items():
                graphs.set_value(site.node, name, new)

        return self._with_sites(change)

    def without_debug_info(self) -> SavedModel:
        file = self._file.copy()
        for meta in file.message.meta_graphs:
            stripping.strip_debug_info(meta)
        return self._with_file(file, has_debug_info=False)

    def without_gradients(self) -> SavedModel:
        file = self._file.copy()
        for meta in file.message.meta_graphs:
            stripping.strip_gradients(meta)
        return self._with_file(file)

    def refitted(
        self,
        interfaces: Sequence[Interface | None],
        programs: Sequence[ir.Program],
        dropped: Collection[int],
    ) -> SavedModel | None:
        """It can follow narrower shapes. A model that loses inputs needs a new graph."""
        from portable.models.saved_model.narrowing import narrow

        if dropped:
            return None
        copy = self._with_file(self._file.copy())
        for index, (interface, program) in enumerate(zip(interfaces, programs)):
            if interface is None:
                continue
            if interface.feeds is None or interface.feeds != self.interface(program, index).feeds:
                return None
            constraints = building.strings(interface.constraints) if interface.constraints else None
            graphs.set_value(copy.sites[index].node, sites.CONSTRAINTS, constraints)
            if index in copy._routes:
                if self._is_shared(index):
                    return None
                narrow(copy._routes[index], interface.inputs, interface.outputs)
        return self._with_file(copy._file)

    def recreated(self, interfaces: Sequence[Interface], programs: Sequence[ir.Program]) -> Created:
        """The new graph keeps the names by which a server finds the signature."""
        site = self.sites[0]
        name = graphs.DEFAULT_SIGNATURE if site.signature is None else site.name.encode()
        made = created(interfaces, programs, self.tensors(), name, site.graph.tags)
        left = list(made.left)
        if objects := site.graph.object_names():
            left.append(f"the loaded model's Python attributes ({', '.join(objects)})")
            if len(programs) > 1 and site.graph.has_variables:
                left.append("the gradients of the variables")
        return made._replace(left=left)

    def _is_shared(self, index: int) -> bool:
        """Say whether several signatures need one program."""
        graph = self.sites[index].graph
        uses = [sites.used_by(graph, one, self.sites) for one in graph.signatures.values()]
        return sum(index in used for used in uses) > 1

    def _with_sites(self, change: Callable[[Site], None]) -> SavedModel:
        file = self._file.copy()
        for site in sites.in_file(file):
            change(site)
        return self._with_file(file)

    def _with_file(self, file: GraphFile, has_debug_info: bool = True) -> SavedModel:
        is_edited = self._is_edited or file.message != self._file.message
        return SavedModel(file, self.folder, is_edited, self._has_debug_info and has_debug_info)

    # How it is stored.

    def write(self, modules: Sequence[Blob], programs: Sequence[ir.Program]) -> dict[str, Pieces]:
        files = self.folder.contents(own_files(self.folder))
        if not self._has_debug_info:
            files.pop(DEBUG_INFO, None)
        has_same_sizes = [module.size for module in modules] == list(map(len, self.modules))
        if has_same_sizes and not self._is_edited:
            modules = [Blob(module.size, list(module.pieces)) for module in modules]
            if all(map(_is_same, modules, self.modules)):
                return files
        graph = self._graph_with(modules)
        if graph.size > _LARGEST_GRAPH:
            raise PortableError("limit", f"{GRAPH} is a protocol buffer, and cannot exceed 2 GiB")
        # TensorFlow trusts the fingerprint, so a stale one would give two models one identity.
        files.pop(FINGERPRINT, None)
        return files | {GRAPH: graph.pieces}

    def pack(self) -> bytes:
        graph = self._graph_with([Blob(0, [])] * len(self.sites))
        return new_folder.pack(b"".join(graph.pieces), self.folder)

    def _graph_with(self, modules: Sequence[Blob]) -> Blob:
        file = self._file.copy()
        values = []
        for site in sites.in_file(file):
            graphs.set_value(site.node, "module", {})
            values.append(site.value("module"))
        return file.encode(zip(values, modules, strict=True))


def created(
    interfaces: Sequence[Interface],
    programs: Sequence[ir.Program],
    weights: Weights,
    signature_name: bytes = graphs.DEFAULT_SIGNATURE,
    tags: Sequence[bytes] = (b"serve",),
) -> Created:
    from portable.models.saved_model.creation.graph import create

    new = create(interfaces, programs, weights, signature_name, tags)
    return Created(SavedModel(new.file, new.folder, is_edited=True), new.programs, new.left)


def _is_same(module: Blob, stored: memoryview) -> bool:
    start = 0
    for piece in module.pieces:
        if piece != stored[start : start + len(piece)]:
            return False
        start += len(piece)
    return True
