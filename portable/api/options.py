"""What a conversion is asked for. The functions and the commands all make it here."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from portable.api.formats import FORMATS
from portable.errors import PortableError, did_you_mean
from portable.targets import parsing
from portable.targets.parsing import Names, Spelled
from portable.targets.target import Target


class Printing(NamedTuple):
    """How text is printed, by the flags of upstream's tools."""

    generic: bool = False
    debug_info: bool = True
    aliases: bool = True
    most_elements: int | None = None
    """A constant with more loses its values, unless it is a splat."""


class Output(NamedTuple):
    format: str | None = None
    """None leaves it to the destination and the target."""
    program: str | None = None
    """The one to write alone."""
    input_names: tuple[str, ...] | None = None
    output_names: tuple[str, ...] | None = None
    metadata: Mapping[str, Any] | None = None
    compress_weights: bool = False
    keeps_dialects: bool = False
    """Whether other dialects may stay in an artifact that has them already."""

    @property
    def needs_artifact(self) -> bool:
        return self.metadata is not None or self.compress_weights

    def checked(self, formats: Collection[str] = FORMATS) -> "Output":
        if self.format is None:
            return self
        if not isinstance(self.format, str) or self.format not in formats:
            reason = f"the format is one of {', '.join(formats)}, not {self.format!r}"
            raise PortableError("bad-option", reason, hint=did_you_mean(str(self.format), formats))
        if self.format != "flatbuffer" and self.needs_artifact:
            reason = f"{self.format} holds neither metadata nor compressed weights"
            raise PortableError("bad-option", reason, hint="Write a .shlo artifact instead.")
        return self


class Changes(NamedTuple):
    expand: bool = False
    strip_debuginfo: bool = False
    strip_shardings: bool = False


class Options(NamedTuple):
    target: Target
    output: Output = Output()
    changes: Changes = Changes()

    def writing(self, format: str) -> "Options":
        return self._replace(output=self.output._replace(format=format).checked())


def of(
    target: Spelled | None,
    *,
    allow_other_dialects: bool = False,
    platform: Names = None,
    allow_custom_calls: Names = None,
    expand: bool = False,
    strip_debuginfo: bool = False,
    strip_shardings: bool = False,
    input_names: Names = None,
    output_names: Names = None,
    **output: Any,
) -> Options:
    """Check the keywords of `convert` and its kin. `output` has the other fields of Output."""
    return Options(
        parsing.parse(
            target,
            platform=platform,
            allow_custom_calls=allow_custom_calls,
            allow_other_dialects=allow_other_dialects,
        ),
        Output(
            input_names=_names(input_names, "input_names"),
            output_names=_names(output_names, "output_names"),
            **output,
        ).checked(),
        Changes(expand=expand, strip_debuginfo=strip_debuginfo, strip_shardings=strip_shardings),
    )


def _names(given: Names, keyword: str) -> tuple[str, ...] | None:
    return None if given is None else parsing.names(given, f"{keyword} takes a list of names")
