"""The handle that users hold on a program."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from portable import ir, models, storage
from portable.api.mappings import Lazy
from portable.errors import PortableError, naming
from portable.formats import text

if TYPE_CHECKING:
    from portable.api.views import Function, Graph, Op


class Module:
    """A verified StableHLO program. It never changes. `parse_module` and `load` make one.

    One that was read from a model is its main program, and remembers the rest of the model.
    """

    __slots__ = ("__weakref__", "_model", "_shared")

    def __init__(self, model: ir.Program | models.Model) -> None:
        if not isinstance(model, ir.Program | models.Model):
            raise PortableError("bad-option", "a Module is made by parse_module or load")
        self._model = models.Model.of(model) if isinstance(model, ir.Program) else model

    @property
    def _program(self) -> ir.Program:
        return self._model.program

    @property
    def _graph(self) -> Graph:
        from portable.api.views import Graph

        if not hasattr(self, "_shared"):
            self._shared = Graph(self._program)
        return self._shared

    @property
    def functions(self) -> Mapping[str, Function]:
        """The module's functions by name, in their order."""
        from portable.api.views import Function

        graph = self._graph
        return Lazy(graph.functions, lambda op: Function(op, graph))

    def walk(self) -> Iterator[Op]:
        """Yield every op in the module, functions and regions included, in the text's order."""
        return self._graph.ops(islice(self._program.root.walk(), 1, None))

    def to_text(self, generic: bool = False, debug_info: bool = False) -> str:
        """Return the text that libStablehlo prints; with `debug_info`, with locations."""
        with naming():
            return text.print_program(
                self._program,
                generic,
                debug_info,
                lossless=False,
                vhlo_version=self._program.vhlo_version,
            )

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<portable.Module of {len(self._program.columns.op_forms) - 1:,} ops>"

    def __copy__(self) -> Module:
        return self

    def __deepcopy__(self, memo: object) -> Module:
        return self

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        wrapper = self._model.wrapper
        with naming():
            texts = [Module(p).to_text(generic=True, debug_info=True) for p in self._model.programs]
            metadata = [dict(self._model.metadata)] if self._model.metadata else []
            if wrapper is models.BARE:
                return _from_text, (texts[0], *metadata)
            folder = wrapper.folder and storage.located(wrapper.folder.place)
            return _from_parts, (texts, wrapper.format, wrapper.pack(), folder, *metadata)


# Pickles name these functions, so they can never move.


def _from_text(source: str, metadata: Mapping[str, Any] | None = None) -> Module:
    with naming():
        return Module(models.Model.of(text.parse(source))._replace(metadata=metadata))


def _from_parts(
    sources: list[str],
    format: str,
    wrapper: bytes,
    folder: str | None,
    metadata: Mapping[str, Any] | None = None,
) -> Module:
    """A folder's weights stay where they are."""
    with naming():
        unpack = models.KINDS[format].module.unpack
        members = [models.Member(models.Stored(text.parse(source))) for source in sources]
        unpacked = unpack(memoryview(wrapper), folder and storage.folder_at(folder))
        return Module(models.Model(members, unpacked, format, metadata=metadata))
