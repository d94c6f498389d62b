"""Which files of a folder are torch_xla's."""

from portable.storage import Folder


def function_names(folder: Folder) -> list[str]:
    if "functions/" not in folder.entries():
        return []
    names = [name[:-5] for name in folder.entries("functions/") if name.endswith(".meta")]
    return sorted(names, key=lambda name: (name != "forward", name))


def recognise(folder: Folder) -> bool:
    """A folder that has lost its .meta file is still one, though a damaged one."""
    names = function_names(folder)
    return (
        folder.has("functions/forward.bytecode")
        or "forward" in names
        or any(folder.has(f"functions/{name}.bytecode") for name in names)
    )


def own_files(folder: Folder) -> list[str]:
    """List the files that torch_xla wrote, programs first. `data/` may also hold a user's."""
    stems = [f"functions/{name}" for name in function_names(folder) or ["forward"]]
    programs = [stem + suffix for stem in stems for suffix in (".bytecode", ".meta", ".mlir")]
    arrays = folder.files_in("data/") + folder.files_in("constants/")
    weights = [name for name in arrays if _is_weight(folder, name)]
    return [name for name in programs if folder.has(name)] + weights


def _is_weight(folder: Folder, name: str) -> bool:
    """torch_xla writes NumPy's format, without its suffix."""
    return not name.endswith(".npy") and folder.head(name).startswith(b"\x93NUMPY")
