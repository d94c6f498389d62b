"""Fuzzes one reader with atheris.

    python -m tools.fuzz text|shlo|bytecode|kernel|model|survey|checkpoint FOLDER [libFuzzer flags]

FOLDER keeps the corpus, seeded from the compendium or the tests, and any finding. An input must end
in a PortableError or in a module that prints, and whose artifacts read back. To replay a finding,
give its path in place of FOLDER. Needs `pip install atheris`.
"""

import contextlib
import importlib
import pkgutil
import sys
import warnings
from pathlib import Path

import atheris
import xxhash

with atheris.instrument_imports(include=["portable"]):
    import portable
    from portable.formats import shlo
    from portable.formats.shlo import compression, envelope

    # The package imports its parts on first use, which would be too late to instrument them.
    for name in ("formats", "pallas", "models", "opset", "targets"):
        package = importlib.import_module(f"portable.{name}")
        for part in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(part.name)

from tests.pallas.support import Builder, calling
from tools import fuzz_inputs, fuzz_models

PROGRAM_ONLY = b"SHLP"


def write(module, target="current", **options):
    return portable.serialize_portable_artifact(module, target, True, **options)


def text_seeds(module):
    yield module.to_text(debug_info=True).encode()
    yield module.to_text(generic=True).encode()


def bytecode_seeds(module):
    yield write(module, format="bytecode")
    yield write(module, "lowest", format="bytecode")


def shlo_seeds(module):
    """Mutating a zstd frame rarely gives another, so the bare program is a seed too."""
    whole = write(module, metadata={"a": [1, {"b": 2.5}]}, compress_weights=True)
    head = shlo.read_envelope(whole)
    yield compression.decompress(head.program, head.program_size)
    if head.segments:
        yield whole
        yield write(module)


def with_digests(data):
    """An artifact of the mutated bytes whose digests match, so that the decoder is reached."""
    if data[4:8] == PROGRAM_ONLY:
        stored = (data, envelope.UNCOMPRESSED, len(data))
        return envelope.write_envelope(envelope.Envelope(1, "1.25.0", "", {}, *stored, (), b""))
    end = shlo.head_size(data) - envelope.DIGEST_SIZE
    head, tail = data[:end], data[end + envelope.DIGEST_SIZE :]
    with contextlib.suppress(portable.PortableError):
        for segment in shlo.read_envelope(data).segments[:16]:
            start = envelope.aligned(end + envelope.DIGEST_SIZE) + segment.offset
            digest = xxhash.xxh3_128_digest(data[start : start + segment.stored_size])
            head = head.replace(segment.digest, digest)
    return head + xxhash.xxh3_128_digest(head) + tail


READERS = {
    "text": (text_seeds, bytes),
    "shlo": (shlo_seeds, with_digests),
    "bytecode": (bytecode_seeds, bytes),
}


def check(data):
    try:
        module = portable.load(data)
        module.to_text(debug_info=True)
        written = [write(module, format=format) for format in ("flatbuffer", "bytecode")]
    except portable.PortableError as error:
        str(error).encode()
        return
    for again in written:
        portable.load(again)


def kernel_seeds():
    from tests.pallas import test_alignment, test_downgrade

    builders = [
        test_downgrade.with_every_change(),
        *map(test_alignment.loading_at, test_alignment.PROOFS),
    ]
    return {f"kernel.{number}": builder.body() for number, builder in enumerate(builders)}


def check_kernel(body):
    """Each command must refuse or finish, and a kernel that we write must not be damaged."""
    data = calling(body)
    portable.inspect(data)
    portable.check(data, "jaxlib==0.12.1")
    if not portable.verify(data).ok:
        return
    try:
        portable.diff(data, calling(Builder().body()))
        written = write(data, "jaxlib==0.4.35", expand=True, strip_debuginfo=True)
    except portable.PortableError as error:
        str(error).encode()
        return
    assert portable.verify(written).ok


# Their seeds and their check.
OTHERS = {
    "kernel": (kernel_seeds, check_kernel),
    "model": (fuzz_models.seeds, fuzz_models.check),
    "survey": (fuzz_inputs.survey_seeds, fuzz_inputs.check_survey),
    "checkpoint": (fuzz_inputs.checkpoint_seeds, fuzz_inputs.check_checkpoint),
}


def seeds_for(reader):
    if reader in OTHERS:
        return OTHERS[reader][0]()
    from compat_suite import compendium

    return {
        f"{name}.{number}": seed
        for name, case in compendium.load().items()
        for number, seed in enumerate(READERS[reader][0](case.module))
    }


def main(reader, place, *flags):
    warnings.simplefilter("ignore", portable.PortableWarning)
    if not (folder := Path(place)).exists():
        folder.mkdir(parents=True)
        for name, seed in seeds_for(reader).items():
            (folder / name).write_bytes(seed)
    longest = 32768 if reader in ("model", "survey") else 8192
    bounds = ["-timeout=20", "-rss_limit_mb=2048", f"-max_len={longest}", "-max_total_time=900"]
    arguments = [sys.argv[0], place, f"-artifact_prefix={folder}-", *bounds, *flags]
    test = OTHERS[reader][1] if reader in OTHERS else lambda data: check(READERS[reader][1](data))
    atheris.Setup(arguments, test)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in (*READERS, *OTHERS):
        sys.exit(__doc__)
    main(*sys.argv[1:])
