"""How every command starts and ends: 0, 1 for a refusal, 2 for wrong usage."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import gc
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from portable import host, versions
from portable.errors import PortableError, PortableWarning, did_you_mean, printable
from portable.formats.flatbuffer import library

TARGET_HELP = (
    f"X.Y.Z or X.Y from {versions.MINIMUM} to {versions.CURRENT}, current, minimum, lowest, "
    + ", ".join(versions.WINDOWS)
    + ", or releases such as jaxlib==0.6.2 and 'tensorflow>=2.16'"
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        # Without a width, argparse imports shutil and its compressors to measure the terminal.
        formatter = partial(settings.pop("formatter_class", argparse.HelpFormatter), width=88)
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def format_help(self) -> str:
        """An epilog that takes time to make may be given as a function."""
        epilog: object = self.epilog
        if callable(epilog):
            self.epilog = epilog()
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        from portable.storage.places import without_secrets

        super().error(printable(without_secrets(message)))

    def add_version(self) -> None:
        supported = f"StableHLO {versions.MINIMUM} to {versions.CURRENT}"
        version = f"stablehlo-portable {versions.RELEASE} ({supported})"
        self.add_argument("--version", action="version", version=version)

    def parse_llvm_style(self, arguments: Sequence[str]) -> argparse.Namespace:
        """LLVM's tools take one dash for two, and `--flag=true` or `--flag=false` for a switch."""
        flags, spelled = self._option_string_actions, []
        for argument in arguments:
            name, equals, value = argument.partition("=")
            name = f"-{name}" if f"-{name}" in flags and name != "-" else name
            if name in flags and flags[name].nargs == 0 and value.lower() in _SWITCH:
                if _SWITCH[value.lower()]:
                    spelled.append(name)
            else:
                spelled.append("-o" if name == "--o" else name + equals + value)
        options, unknown = self.parse_known_args(spelled)
        if unknown:
            hint = did_you_mean(unknown[0].partition("=")[0], flags)
            self.error(f"unexpected argument {unknown[0]}. {hint}".strip())
        return options


_SWITCH = {"true": True, "1": True, "false": False, "0": False}


def run(command: Callable[[Sequence[str]], int], arguments: Sequence[str] | None) -> int:
    """Without `arguments` the process is the command's own, and is tuned for it."""
    if arguments is None:
        # Programs have no cycles, and the collector would scan the imports too, again at exit.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        sys.setrecursionlimit(sys.getrecursionlimit() + host.HEADROOM)
        library.keep_numpy_out()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", PortableWarning)
            warnings.showwarning = _show_warning
            return command(sys.argv[1:] if arguments is None else arguments)
    except PortableError as error:
        drop_unwritten_output()
        if isinstance(error.__cause__, BrokenPipeError):
            return 0
        complain(error)
        return 2 if error.code == "bad-option" else 1
    except KeyboardInterrupt:
        return 130


def complain(error: PortableError) -> None:
    tell(str(error))


def tell(message: str) -> None:
    if sys.stderr:  # With stderr closed, print would write into the artifact on stdout.
        with contextlib.suppress(OSError):
            print(message, file=sys.stderr)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    text = message.args[0] if isinstance(message, PortableWarning) else str(message)
    tell(f"warning: {printable(text)}")


def drop_unwritten_output() -> None:
    """Python would otherwise try again at exit, and report the failure with a traceback."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
