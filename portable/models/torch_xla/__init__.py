"""The folders of torch_xla's `save_as_stablehlo`. Its loader reads the bytecode, never the text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from portable import limits, storage
from portable.models.torch_xla.layout import function_names, own_files, recognise
from portable.storage import Folder

if TYPE_CHECKING:
    from portable.models.torch_xla.wrapper import TorchXla


__all__ = ["own_files", "read", "recognise", "unpack"]


def read(folder: Folder) -> tuple[TorchXla, list[memoryview]]:
    from portable.models.torch_xla.wrapper import TorchXla

    names = function_names(folder) or ["forward"]
    limits.PROGRAMS.check(len(names))
    metas = {}
    for name in names:
        limits.METADATA_BYTES.check(folder.size(f"functions/{name}.meta"))
        metas[name] = bytes(folder.read(f"functions/{name}.meta"))
    modules = [storage.detached(folder.read(f"functions/{name}.bytecode")) for name in names]
    return TorchXla(metas, folder), modules


def unpack(data: memoryview, folder: Folder) -> TorchXla:
    import msgpack

    from portable.models.torch_xla.wrapper import TorchXla

    return TorchXla(msgpack.unpackb(data), folder)
