import numpy as np

from portable import interpreter, ir
from portable.ir.dtype_names import ELEMENTS
from portable.targets import features
from portable.targets.families.jaxlib import lapack_probes
from portable.targets.survey import probes
from portable.targets.traits import Traits
from portable.vhlo import history

# These need a peer. Each custom call has a key of its own.
NEVER_TRIED = {f"stablehlo.{name}" for name in ("infeed", "outfeed", "send", "recv", "custom_call")}


def test_every_op_and_element_type_has_a_probe():
    programs = [probe.program for probe in probes.common() if probe.source]
    tried = {f.name for program in programs for f in features.of_program(program, Traits())}
    ops = set(history.LINEAGES) - NEVER_TRIED
    types = {str(element) for element in ELEMENTS.values() if element is not ir.INDEX}
    assert (ops | types) - tried == set()


def test_a_probe_of_lapack_takes_other_signs_and_no_other_error():
    (probe,) = [p for p in lapack_probes._of_target("lapack_ssyevd_ffi") if "ffi" in p.name]
    vectors, values, info = interpreter.run(probe.program.root, probe.inputs)
    assert probe.passes_with([-vectors, values, info])
    assert not probe.passes_with([np.abs(vectors), values, info])
    assert not probe.passes_with([vectors, -values, info])
