"""The digests by which tensors are compared. Each weight is read for its digest only once."""

from __future__ import annotations

import hashlib
import weakref

from portable import ir

_known: weakref.WeakKeyDictionary[ir.DenseAttr, str] = weakref.WeakKeyDictionary()


def digest(tensor: ir.DenseAttr) -> str:
    if tensor not in _known:
        hasher = hashlib.sha256()
        for chunk in tensor.chunks():
            hasher.update(chunk)
        _known[tensor] = f"sha256:{hasher.hexdigest()}"
    return _known[tensor]
