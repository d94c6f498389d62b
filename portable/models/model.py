"""A model: programs, and how to call them. A bare program is a model of one, with no interface."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from portable import ir, versions
from portable.errors import Lines, PortableError, did_you_mean
from portable.models.interface import Interface
from portable.models.wrapper import BARE, Call, Wrapper
from portable.versions import Version
from portable.vhlo import history
from portable.vhlo.forms import Fields

ALONE_HINT = "To work on one program without the rest of its model, give --program NAME (program=)."
_MOST_NAMED = 5


class Stored(NamedTuple):
    """A verified program, and what its encoding said about it."""

    program: ir.Program
    format: str = "text"
    stored_forms: Sequence[Fields] = ()
    """The versioned forms in the file; text and plain StableHLO bytecode have none."""
    target: Version | None = None
    producer: str = ""
    oldest_reader: Version = versions.MINIMUM
    """The oldest version that knows the file's encoding, whatever its ops."""
    targets: Sequence[Version] = ()
    """The targets for which its bytecode needs only another header."""

    @property
    def versioned(self) -> bool:
        return bool(self.stored_forms)

    def encodings(self) -> dict[str, Version]:
        """List what the file needs because of the target that it was written for."""
        found = {"its bytecode encoding": self.oldest_reader}
        for name, *_ in self.stored_forms:
            if op := history.OPS.get(name):
                found[f"{op.op} as stored for {self.target}"] = op.since
        return found


class Member:
    """One program of a model. It is decoded when it is first used."""

    __slots__ = ("_stored", "bytecode")

    def __init__(
        self, stored: Stored | Callable[[], Stored], bytecode: memoryview | None = None
    ) -> None:
        self._stored = stored
        self.bytecode = bytecode
        """The bytes that it was read from, for as long as the program is unchanged."""

    @property
    def stored(self) -> Stored:
        found = self._stored
        if not isinstance(found, Stored):
            self._stored = found = found()
        return found

    @property
    def program(self) -> ir.Program:
        return self.stored.program

    def with_program(self, program: ir.Program) -> "Member":
        return self if program is self.program else Member(self.stored._replace(program=program))


class Model(NamedTuple):
    members: Sequence[Member]
    """The main one is first. `wrapper.calls` has the name, convention and platforms of each."""
    wrapper: Wrapper = BARE
    format: str = "text"
    """The format of the file that it was read from."""
    place: str = ""
    """That file's absolute path or URL."""
    metadata: Mapping[str, Any] | None = None
    check_bytes: Callable[[], object] = tuple
    """Makes now the checks that would wait for a weight's first use."""

    @classmethod
    def of(cls, program: ir.Program) -> "Model":
        return cls([Member(Stored(program))])

    @property
    def program(self) -> ir.Program:
        """The main program."""
        return self.members[0].program

    @property
    def target(self) -> Version | None:
        """The version that the main program was written for."""
        return self.members[0].stored.target

    @property
    def programs(self) -> list[ir.Program]:
        return [member.program for member in self.members]

    @property
    def names(self) -> list[str]:
        return [call.name for call in self.wrapper.calls]

    @property
    def interface(self) -> Interface | None:
        """The main program's interface as the wrapper states it. A bare program has none."""
        return self.wrapper.interface(self.program)

    def interface_of(self, index: int = 0) -> Interface:
        """Describe any program in full, a bare one too."""
        program = self.members[index].program
        stated = self.wrapper.interface(program, index) or Interface.of_program(program)
        return self._completed(stated, index)

    def signatures(self) -> dict[str, Interface]:
        """Describe each way to call the model, by its name."""
        if self.wrapper is BARE:
            functions = ir.functions(self.program.root).items()
            public = [n for n, f in functions if f.form.string("sym_visibility", "") != "private"]
            return {n: self._completed(Interface.of_program(self.program, n), 0) for n in public}
        stated = self.wrapper.signatures(self.programs)
        return {name: self._completed(found, index) for name, (index, found) in stated.items()}

    def _completed(self, interface: Interface, index: int) -> Interface:
        from portable.models import assertions

        program = self.members[index].program
        return assertions.completed(interface, program)._replace(
            platforms=self.wrapper.calls[index].platforms,
            devices=self.wrapper.devices(index, program),
        )

    def traced(self, index: int) -> Interface:
        """Return an interface that has feeds, or refuse: the program is not all that is run."""
        interface = self.interface_of(index)
        if interface.feeds is None:
            between = " and ".join(self.wrapper.obstacles(index)) or "its framework's own ops"
            reason = f"the model is more than its program: it also needs {between}"
            raise PortableError("unrepresentable", reason, hint=ALONE_HINT)
        return interface

    def chain(self, index: int) -> list[int]:
        """List the indices of a program, of its VJP, of that one's VJP and so on."""
        gradients = {call.primal: n for n, call in enumerate(self.wrapper.calls)}
        found = [index]
        while found[-1] in gradients:
            found.append(gradients.pop(found[-1]))
        return found

    def with_programs(self, programs: Sequence[ir.Program]) -> "Model":
        """Exchange the programs for ones with the same signatures. If unsure, use `mapped`."""
        return self._replace(members=list(map(Member.with_program, self.members, programs)))

    def missing(self) -> list[str]:
        """Name the weights and assets that the model needs and lacks."""
        return self.wrapper.missing(self.programs) if self.wrapper.folder else []

    def verify(self) -> None:
        """Read everything, so that no refusal is left for later."""
        self.check_bytes()
        self.wrapper.verify(self.programs)
        self.refuse_missing()

    def refuse_missing(self) -> None:
        if missing := self.missing():
            more = f" and {len(missing) - _MOST_NAMED:,} more" if missing[_MOST_NAMED:] else ""
            reason = f"weights or assets are missing: {', '.join(missing[:_MOST_NAMED])}{more}"
            raise PortableError("damaged", reason, hint="Copy or export the whole model again.")

    def alone(self, name: str | None = None) -> tuple["Model", list[str]]:
        """Return one program as it is stored, and the names of all that this leaves behind."""
        index = self.chosen(name)
        left = [*self.wrapper.extras(), *self.weights_and_programs_beside([index])]
        return self._replace(members=[self.members[index]], wrapper=BARE), left

    def weights_and_programs_beside(self, kept: Container[int]) -> list[str]:
        """Name the weights and the programs that these programs do not hold."""
        has_weights = self.wrapper.tensors() or self.missing()
        found = ["the weights, which stay arguments"] if has_weights else []
        if others := self.programs_beside(kept):
            found.append(others)
        return found

    def programs_beside(self, kept: Container[int]) -> str:
        """Name the other programs, if there are any."""
        others = [call for index, call in enumerate(self.wrapper.calls) if index not in kept]
        if not others:
            return ""
        noun = "VJPs" if all(call.is_gradient for call in others) else "other programs"
        return f"the {noun} ({', '.join(call.name for call in others)})"

    def chosen(self, name: str | None) -> int:
        """Find the named program, or else the only one that is no gradient."""
        names = self.names
        if name in names:
            return names.index(name)
        if name is not None:
            reason = f"there is no program {str(name)!r}; the model has {', '.join(names)}"
            raise PortableError("undefined-name", reason, hint=did_you_mean(str(name), names))
        forward = [i for i, call in enumerate(self.wrapper.calls) if not call.is_gradient]
        if len(forward) > 1 and self._differ(forward):
            reason = f"the output holds one program, and the model has {', '.join(names)}"
            hint = "Pick one with --program (program=)."
            raise PortableError("unrepresentable", reason, hint=hint)
        return 0

    def _differ(self, indices: Sequence[int]) -> bool:
        """Tell whether they differ, since a function that was traced twice is stored twice."""
        from portable.formats import shlo

        return len({shlo.fingerprint(self.members[index].program) for index in indices}) > 1


@contextmanager
def keeping(call: Call) -> Iterator[None]:
    """Say of a refusal that it comes from a gradient, which the user may not have in mind."""
    try:
        yield
    except PortableError as error:
        if not call.is_gradient:
            raise
        reason = Lines([f"the model's gradient ({call.name}) cannot follow:", error.reason], "  ")
        raise PortableError(error.code, reason, error.where, ALONE_HINT) from None
