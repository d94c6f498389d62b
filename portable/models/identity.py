"""A model's identity, whatever file it came from. docs/format.md specifies the encoding."""

import hashlib
import json
from collections.abc import Mapping

from portable import ir, pallas
from portable.formats import shlo
from portable.models import facts
from portable.models.model import Model
from portable.models.wrapper import Wrapper


def comparable(program: ir.Program) -> ir.Program:
    """Remove what `model_fingerprint` and `diff` ignore, though `fingerprint` does not."""
    return pallas.by_digest(program)


def file_digests(wrapper: Wrapper) -> dict[str, str]:
    digests = {}
    for name in wrapper.weight_files():
        assert wrapper.folder
        hasher = hashlib.sha256()
        for piece in wrapper.folder.pieces(name):
            hasher.update(piece)
        digests[name] = hasher.hexdigest()
    return digests


def model_fingerprint(model: Model, known: Mapping[ir.Program, str]) -> str:
    """Hash the whole model. `known` has the programs' fingerprints that were already needed."""
    programs = list(map(comparable, model.programs))
    parts = {
        "facts": {facts.hashed(fact): value for fact, value in model.wrapper.facts().items()},
        "programs": [known.get(program) or shlo.fingerprint(program) for program in programs],
        "weights": file_digests(model.wrapper),
    }
    spelled = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return f"{model.wrapper.fingerprint_prefix}:{hashlib.sha256(spelled.encode()).hexdigest()}"
