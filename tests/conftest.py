import io
import os
import sys
from typing import NamedTuple

import pytest

os.environ.setdefault("JAX_PLATFORMS", "cpu")


class Outcome(NamedTuple):
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


@pytest.fixture
def command(capsysbinary, monkeypatch, tmp_path):
    """Runs a command's `main` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(main, *arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        out, err = capsysbinary.readouterr()
        return Outcome(status, out, err.decode())

    return run
