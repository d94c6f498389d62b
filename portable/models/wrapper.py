"""What a framework puts around its programs. Each kind of model fills in what it has."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from portable import ir
from portable.formats.flatbuffer import Blob
from portable.storage import Folder, Pieces

if TYPE_CHECKING:
    from portable.models.facts import Fact
    from portable.models.interface import Interface

Weights: TypeAlias = Mapping[str, Callable[[], ir.DenseAttr]]
"""For each weight's name, a function that gives a view of it."""


class Call(NamedTuple):
    """What a wrapper says about one of its programs."""

    name: str
    convention: int | None = None
    platforms: tuple[str, ...] = ()
    """They are in lower case, and there are none if any will do."""
    is_gradient: bool = False
    place: str = ""
    """The program's own file, if it has one."""
    primal: int | None = None
    """The index of the program whose VJP this is. Its interface then takes that program's inputs
    and a cotangent for each output, and gives a cotangent for each input."""
    checks_platform: bool = True
    """Whether the loader refuses to run it on a platform that is not listed."""


class Wrapper:
    """As it stands, it is the wrapper of a bare program. A wrapper never changes."""

    format = ""
    calls: Sequence[Call] = (Call("main"),)
    """One for each program, the main one first."""
    version: int | None = None
    folder: Folder | None = None
    reads_text = False
    """Whether its framework also loads a program that is stored as text."""
    fingerprint_prefix = "model1"
    """It is another where the first scheme gave one value to models that differ."""

    # What it says.

    def interface(self, program: ir.Program, index: int = 0) -> "Interface | None":
        return None

    def signatures(self, programs: Sequence[ir.Program]) -> "dict[str, tuple[int, Interface]]":
        """Give each name that a caller can call its program's index and its interface."""
        found = {}
        for index, call in enumerate(self.calls):
            interface = None if call.is_gradient else self.interface(programs[index], index)
            if interface is not None:
                found[call.name] = index, interface
        return found

    def devices(self, index: int, program: ir.Program) -> int:
        """Count the devices that a program runs on."""
        counts = map(program.form(0).attributes.get, ("mhlo.num_partitions", "mhlo.num_replicas"))
        return math.prod(count.value for count in counts if isinstance(count, ir.IntegerAttr))

    def facts(self) -> "dict[Fact, str]":
        """Give all that a caller can observe beside programs and weights, whatever the version."""
        return {}

    def weight_files(self) -> list[str]:
        """List the names in `folder` that hold weights or assets."""
        return []

    def tensors(self) -> Weights:
        """Give up the weights that are kept outside the programs."""
        return {}

    def extras(self) -> list[str]:
        """Name what a bare program leaves behind, weights and other programs aside."""
        return []

    def beyond_interface(self) -> list[str]:
        """Name what no other kind of model can be given, because an Interface cannot say it."""
        return []

    def obstacles(self, index: int) -> list[str]:
        """Name what lies between the caller and a program whose interface has no feeds."""
        return []

    def needs(self) -> list[tuple[str, str]]:
        """List what only its loader's caller can supply, as the kind and detail of a Need."""
        return []

    # What it refuses.

    def check(self, index: int, program: ir.Program) -> None:
        """Refuse a program that is not as the wrapper says."""

    def verify(self, programs: Sequence[ir.Program]) -> None:
        """Refuse weight files that are cut short, or are not for these programs."""

    def missing(self, programs: Sequence[ir.Program]) -> list[str]:
        """Name the weights and assets that are absent, although nothing is damaged."""
        return []

    # How it follows its programs.

    def without_shardings(self) -> "Wrapper":
        """Return the wrapper for programs that have lost their shardings."""
        return self

    def without_debug_info(self) -> "Wrapper":
        """Return the wrapper for programs that have lost their locations."""
        return self

    def with_platforms(self, platforms: Sequence[str]) -> "Wrapper":
        """Return the wrapper for programs that are now for these platforms."""
        return self

    def without_gradients(self) -> "Wrapper | None":
        """Return the wrapper for the programs that are no gradients, if it can lose the others."""
        return None

    def refitted(
        self,
        interfaces: Sequence["Interface | None"],
        programs: Sequence[ir.Program],
        dropped: Collection[int],
    ) -> "Wrapper | None":
        """Return the wrapper for programs with new signatures, or None if it cannot follow.

        A program that has not changed has no interface here. The main one has lost the inputs
        that were at the `dropped` positions, and its other inputs may have narrower sizes.
        """
        return None

    def recreated(
        self, interfaces: Sequence["Interface"], programs: Sequence[ir.Program]
    ) -> "Created | None":
        """Do as the kind's `create` does, but keep what can be kept of this wrapper."""
        return None

    # How it is stored.

    def write(
        self, modules: Sequence[Blob], programs: Sequence[ir.Program]
    ) -> Pieces | Mapping[str, Pieces]:
        """Give the framework's file, or its folder's files, around the programs' bytecode."""
        raise NotImplementedError

    def pack(self) -> bytes:
        """Encode it for its kind's `unpack`. Artifacts and pickles store this, so it is fixed."""
        return b""


BARE = Wrapper()


class Created(NamedTuple):
    """What a kind's `create` makes of a function and its VJPs."""

    wrapper: Wrapper
    programs: Sequence[ir.Program]
    """The function, and as many of its VJPs as the kind holds."""
    left: Sequence[str] = ()
    """All else that is lost, in words."""
