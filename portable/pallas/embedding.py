"""Takes a kernel out of its custom call, and puts another in its place."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from portable import host, ir
from portable.errors import PortableError
from portable.formats import text
from portable.formats.bytecode import codes, foreign, wire
from portable.ir.locations import describe, distinct
from portable.lazy import cached
from portable.pallas import alignment, history
from portable.pallas.kinds import GPU, KINDS, TPU, TRITON
from portable.pallas.tracing import Trace
from portable.versions import Version

_PREFIXES = {TPU: "stable_mosaic.", GPU: "stable_mosaic_gpu."}
_BODIES = {GPU: "module", TRITON: "ir"}
_MODULE = "builtin.module"


class Kernel:
    """It has a `module`, or else says why not in `unread` or `damage`."""

    @host.step
    def __init__(self, form: ir.Form, location: ir.Location, count: int) -> None:
        self.form, self.location, self.count = form, location, count
        self.kind = KINDS[form.string("call_target_name")]
        self.body = b""
        self.module: ir.Tables | None = None
        """Its ops have their plain names, such as `tpu.matmul`."""
        self.version: int | None = None
        self.encodings: frozenset[str] = frozenset()
        self.unread = self.damage = ""
        self.is_newer = False
        """Whether it is unread because it is encoded in a way that we do not know."""
        self._json: dict[str, Any] = {}
        self._unproven: dict[alignment.Rules, list[alignment.Unproven]] = {}
        self._holder = "mhlo.backend_config"
        if form.get("backend_config", ir.DictAttr):
            self._holder = "backend_config"
        self._config = form.get(self._holder, ir.DictAttr) or ir.NO_ATTRIBUTES
        try:
            self._read()
        except wire.Unknown as unknown:
            self.unread, self.is_newer = f"it uses {unknown}, which this release lacks", True
        except PortableError as error:
            if error.code == "limit":
                raise
            if self.kind == GPU and error.code == "structure":
                self.unread = error.reason
            else:
                self.damage = error.reason.removeprefix(wire.damaged("").reason)

    def _read(self) -> None:
        if self.kind == TPU:
            self.body = self._from_json()
        elif isinstance(body := self._config.get(_BODIES[self.kind]), ir.StringAttr):
            self.body = ir.to_bytes(body.value)
        else:
            raise wire.damaged(f"the call has no '{_BODIES[self.kind]}'")
        if self.kind == TRITON:
            self.unread = "Triton's encoding is private"
        elif self.kind == TPU and self._is_from_before_versions():
            self.unread = "it is from before Mosaic had versions"
        else:
            self._read_module(_PREFIXES[self.kind])

    def _from_json(self) -> bytes:
        try:
            self._json = json.loads(self.form.string("backend_config", ""))
            return base64.b64decode(self._json["custom_call_config"]["body"], validate=True)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise wire.damaged("the call's backend_config is not JSON with a base64 body") from None

    def _is_from_before_versions(self) -> bool:
        is_mlir = self.body.startswith((wire.MAGIC, b"module", b"#"))
        has_version = _PREFIXES[TPU].encode() in self.body
        return is_mlir and not has_version and "serialization_format" not in self._call_config

    @property
    def _call_config(self) -> dict[str, Any]:
        return dict(self._json.get("custom_call_config", {}))

    def _read_module(self, prefix: str) -> None:
        module, self.encodings = foreign.read(self.body)
        version = module.form(0).get(f"{prefix}version", ir.IntegerAttr)
        if version is None or module.form(0).region_count != 1:
            raise wire.damaged("it has no version, or no body")
        is_op = re.compile(rf"{_MODULE}|{prefix}\w+\.[\w.]+", re.ASCII).fullmatch
        for form in module.forms:
            if not is_op(form.name) or not "".join(form.attributes).isprintable():
                raise wire.damaged("an op or an attribute has a name that Mosaic never writes")
        if "debug_locations" in self._call_config:
            module = _with_locations(module, self._call_config["debug_locations"])
        self.version = version.value
        self.module = module.with_forms(
            [f.replace(f.name.removeprefix(prefix)) for f in module.forms]
        )

    @property
    def name(self) -> str:
        own = self.module and self.module.form(0).attributes.get("sym_name")
        names = self.form.attributes.get("kernel_name"), self._config.get("name"), own
        return next((name.value for name in names if isinstance(name, ir.StringAttr)), "unnamed")

    @property
    def entries(self) -> list[ir.Op]:
        return list(entries(self.module.root)) if self.module and self.kind == TPU else []

    @cached
    def samples(self) -> list[ir.Op]:
        """The first op of each form."""
        ops = self.module.ops if self.module else ()
        return list({op.form: op for op in reversed(ops)}.values())

    @cached
    def _traces(self) -> list[Trace]:
        return [Trace(entry) for entry in self.entries if runs_on_tensor_core(entry)]

    def unproven(self, release: Version) -> list[alignment.Unproven]:
        """In the TensorCore's functions."""
        if (rules := alignment.Rules.of(release)) not in self._unproven:
            traces = self._traces if (self.version or 0) <= history.NEWEST else []
            self._unproven[rules] = [x for t in traces for x in alignment.unproven(t, rules)]
        return self._unproven[rules]

    def line(self, op: ir.Op | None) -> str:
        """The author's innermost line. An op that JAX made has that of the nearest op around it."""
        around = op
        while around:
            for place in distinct([around.location])[0]:
                if isinstance(place, ir.FileLoc) and _is_authors(place.file):
                    return describe(place)
            around = self._owners.get(around)
        return (op and describe(op.location)) or describe(self.location)

    @cached
    def _owners(self) -> dict[ir.Op, ir.Op]:
        ops = self.module.ops if self.module else ()
        return {inner: op for op in ops for region in op.regions for inner in region.ops}

    @property
    def grid(self) -> list[int | None] | None:
        """None for a size that is dynamic, or for a grid that cannot be read."""
        for entry in self.entries:
            bounds = entry.form.get("iteration_bounds", ir.DenseArrayAttr)
            return [None if n == codes.DYNAMIC else n for n in (bounds.values if bounds else ())]
        sizes = [self._config.get(f"grid_{axis}") for axis in "xyz" if self.kind == TRITON]
        for op in self.module.ops if self.module else ():
            if op.name == "gpu.launch":
                makers = [ir.producer(size) for size in op.operands if size.type is ir.INDEX]
                sizes = [op.form.attributes.get("value") if op else None for op in makers[:3]]
        return [size.value if isinstance(size, ir.IntegerAttr) else None for size in sizes] or None

    @property
    def note(self) -> str:
        """What we cannot say of it, and why."""
        newest = history.NEWEST if self.kind == TPU else history.NEWEST_GPU
        if (self.version or 0) > newest:
            return (
                f"kernel {self.name} has Mosaic version {self.version}, "
                f"which is newer than the {newest} that this release knows"
            )
        newer = ", so it may be newer" * self.is_newer
        return self.unread and f"kernel {self.name} is not read: {self.unread}{newer}"

    def error(self) -> PortableError:
        hint = "Export the model again, or fetch another copy of the file."
        reason = f"the kernel {self.name} is damaged: {self.damage}"
        return PortableError("damaged", reason, describe(self.location), hint)

    def text(self) -> str:
        if self.module is None:
            raise self.error() if self.damage else PortableError("other-dialect", self.note)
        return text.print_program(self.module, generic=True, debug_info=True)

    @host.step
    def holding(self, module: ir.Tables) -> ir.Form:
        """The call, with this in place of its kernel."""
        return self.with_body(foreign.write(self._stable(module)))

    def by_digest(self) -> ir.Form:
        """The call as it is compared: the same for any locations, and any MLIR's encoding."""
        content = self.body
        if self.module:
            content = ir.to_bytes(text.print_program(self._stable(self.module), generic=True))
        return (
            self.labelled(f"sha256:{hashlib.sha256(content).hexdigest()}") if content else self.form
        )

    def _stable(self, module: ir.Tables) -> ir.Tables:
        prefix = _PREFIXES[self.kind]
        forms = [f if f.name == _MODULE else f.replace(prefix + f.name) for f in module.forms]
        return module.with_forms(forms)

    def with_body(self, body: bytes) -> ir.Form:
        encoded = base64.b64encode(body) if self.kind == TPU else body
        return self.labelled(ir.from_bytes(encoded))

    def labelled(self, body: str) -> ir.Form:
        """The call, with this text where the kernel's is."""
        if self.kind == TPU:
            config = self._call_config | {"body": body}
            config.pop("debug_locations", None)
            spelled = json.dumps(self._json | {"custom_call_config": config})
            return self.form.updated({"backend_config": ir.StringAttr(spelled)})
        changes = {_BODIES[self.kind]: ir.StringAttr(body)}
        if self.kind == GPU:  # The runtime keeps compiled kernels by this hash.
            digest = hashlib.sha256(ir.to_bytes(body)).digest()
            changes["kernel_hash"] = ir.StringAttr(ir.from_bytes(digest))
        return self.form.updated({self._holder: self._config.updated(changes)})


def _is_authors(file: str) -> bool:
    return ".py" in file and "/jax/_src/" not in file


def entries(module: ir.Op) -> Iterator[ir.Op]:
    """The functions that a TPU's cores run. The others give the positions of blocks."""
    for op in module.regions[0].ops:
        is_main = op.form.attributes.get("sym_name") is ir.StringAttr("main")
        is_marked = "tpu.core_type" in op.form.attributes
        if op.name == "func.func" and op.regions and (is_main or is_marked):
            yield op


def runs_on_tensor_core(entry: ir.Op) -> bool:
    return str(entry.form.attributes.get("tpu.core_type") or "<tc>").endswith("<tc>")


def _with_locations(module: ir.Tables, stored: object) -> ir.Tables:
    """Outside an export, JAX lists the locations apart: each op's, then its arguments'."""
    try:
        places = iter(foreign.read_locations(base64.b64decode(str(stored))))
    except (ValueError, wire.Unknown):  # The kernel compiles without them.
        return module
    values: dict[ir.Value, ir.Value] = {}

    def locate(op: ir.Op) -> ir.Op:
        place = next(places, ir.UNKNOWN)
        arguments = [
            [ir.Argument(argument.type, next(places, ir.UNKNOWN)) for argument in region.arguments]
            for region in op.regions
        ]
        regions = []
        for region, own in zip(op.regions, arguments):
            values.update(zip(region.arguments, own))
            regions.append(ir.Region(own, [locate(inner) for inner in region.ops]))
        made = ir.Op(op.form, tuple(values[v] for v in op.operands), tuple(regions), place)
        values.update(zip(op.results, made.results))
        return made

    return ir.flatten(locate(module.root))
