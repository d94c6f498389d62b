"""A write that fails leaves the old file or the new one, whole."""

import gc
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import portable
from portable import storage
from tests.samples import MLP, ROOT, TAN, refusal, unary, with_weight, write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "model.shlo").write_bytes(b"old")
    return path


def python(script, *arguments, **options):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, **options)


def assert_untouched(path):
    assert [(p, p.read_bytes()) for p in path.parent.iterdir()] == [(path, b"old")]


def test_a_refused_program(old):
    refusal("too-new", portable.save, TAN, old, "1.0.0")
    assert_untouched(old)


def test_a_weight_that_turns_out_damaged(old):
    module = portable.load(write(with_weight()[0])[:-1] + b"\xaa")
    for format in ("flatbuffer", "bytecode"):
        refusal("damaged", portable.save, module, old, "current", format=format)
    assert_untouched(old)


def test_ctrl_c(old):
    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        storage.write(old, pieces())
    assert_untouched(old)


@posix
def test_a_full_disk(old):
    script = """if True:
        import resource, sys, portable
        module = portable.load("examples/mlp.mlir")
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try:
            portable.save(module, sys.argv[1], "current")
        except portable.PortableError as error:
            sys.exit(error.code)"""
    assert python(script, old, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}).stderr == b"io\n"
    assert_untouched(old)


@posix
def test_kill_9(old):
    script = """if True:
        import os, sys, portable
        os.fsync = lambda _: os.kill(os.getpid(), 9)
        portable.convert("examples/mlp.mlir", sys.argv[1])"""
    assert python(script, old).returncode == -signal.SIGKILL
    assert old.read_bytes() == b"old"


@posix
def test_a_read_only_folder(old):
    script = """if True:
        import os, sys, portable
        module, save = portable.load("examples/mlp.mlir"), portable.save
        save(module, os.devnull, "current")  # The other user may not be able to import more.
        os.chdir(sys.argv[1])
        os.chmod(".", 0o555)
        if not os.geteuid():
            os.seteuid(65534)
        try:
            save(module, "model.shlo", "current")
        except portable.PortableError as error:
            sys.exit(error.code)"""
    assert python(script, old.parent).stderr == b"io\n"
    old.parent.chmod(0o755)
    assert_untouched(old)


def test_a_missing_folder_or_a_folder_as_the_file(tmp_path):
    refusal("io", portable.save, MLP, tmp_path / "none" / "m.shlo", "current")
    refusal("io", portable.save, MLP, tmp_path, "current")


@posix
def test_the_output_may_be_the_mapped_input(old):
    text, values = with_weight(1 << 19)
    portable.save(text, old, "current")
    module = portable.load(old)
    portable.convert(old, old, "1.0.0", compress_weights=True)
    for kept in (module, portable.load(old)):
        np.testing.assert_array_equal(portable.interpret(kept)[0], values)


@posix
def test_a_symlink_and_the_mode_are_kept(old):
    old.chmod(0o640)
    (link := old.with_name("latest")).symlink_to(old.name)
    portable.save(MLP, link, "current")
    assert link.is_symlink() and old.read_bytes() == write()
    assert old.stat().st_mode & 0o777 == 0o640


@posix
def test_dev_stdout_is_written_to_not_replaced(old):
    script = "import portable; portable.save('module {}', '/dev/stdout', '1.0')"
    assert python(script, stdout=subprocess.PIPE).stdout == write("module {}", "1.0")
    with old.open("ab") as file:
        python(script, stdout=file)
    assert old.read_bytes() == b"old" + write("module {}", "1.0")


def numbered(n):
    return unary(f"stablehlo.abs %x {{my.id = {n}}} : tensor<{n}xf32>", f"tensor<{n}xf32>")


def test_threads_may_start_at_once(tmp_path):
    script = """if True:
        import sys, portable
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        def serve(number):
            portable.convert("examples/mlp.mlir", f"{sys.argv[1]}/{number}", "tensorflow==2.16")
            return portable.check(f"{sys.argv[1]}/{number}").files[0].runs_on
        with ThreadPoolExecutor(4) as pool:
            assert all(runs_on == serve(9) for runs_on in [*pool.map(serve, range(4))])"""
    assert python(script, tmp_path).stderr == b""


def test_threads_give_the_same_bytes():
    def job(n):
        text = portable.deserialize_portable_artifact(write(numbered(n % 7), format="bytecode"))
        return write(text), write(MLP)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(job, range(60))) == list(map(job, range(60)))
    finally:
        sys.setswitchinterval(interval)


def test_a_loop_of_different_modules_does_not_grow():
    def held_after(numbers):
        for n in numbers:
            format = ("flatbuffer", "bytecode")[n % 2]
            portable.deserialize_portable_artifact(write(numbered(n), format=format))
        gc.collect()
        # Python's bounded cache of attribute look-ups holds on to names that were computed.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return sys.getallocatedblocks()

    before = held_after(range(100))
    assert held_after(range(100, 1100)) - before < 500
