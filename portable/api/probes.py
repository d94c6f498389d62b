"""Stores the values of a run's `interpreter.probe` ops, in upstream's layout."""

from __future__ import annotations

import contextlib
import csv
import io
import os
from collections.abc import Iterator, Sequence

import numpy as np

from portable import ir, storage
from portable.api.stored_arrays import storable
from portable.errors import PortableError
from portable.interpreter.machine import OnResult
from portable.ir import arrays


@contextlib.contextmanager
def recording(folder: str) -> Iterator[OnResult | None]:
    """Writes `probeN.npy` as values come, and `index.csv` at the end, also of a run that fails."""
    if not folder:
        yield None
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = f"cannot make this folder: {getattr(error, 'strerror', error)}"
        raise PortableError("io", reason, folder) from None
    rows: list[tuple[str, ir.Type, str]] = []

    def record(op: ir.Op, results: Sequence[arrays.Array]) -> None:
        if op.name == "interpreter.probe":
            (value,), file = results, io.BytesIO()
            path = os.path.join(folder, f"probe{len(rows) + 1}.npy")
            np.save(file, storable(value))
            storage.write(path, [file.getbuffer()])
            rows.append((op.form.string("probe_id"), op.tensor.with_shape(value.shape), path))

    try:
        yield record
    finally:
        csv.writer(index := io.StringIO(), lineterminator="\n").writerows(rows)
        storage.write(os.path.join(folder, "index.csv"), [ir.to_bytes(index.getvalue())])
