"""How a release of TensorFlow is installed and tried."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from packaging.version import Version

from portable import ir, opset
from portable.targets.families.tensorflow.nodes import SIZE_ARGUMENTS
from portable.targets.features import Feature
from portable.targets.release import Release
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes.snippets import Snippet
from portable.targets.survey.session import Session
from portable.targets.survey.trial import Description, Found, Packages, Trial

_CONVENTIONS = range(1, 16)
_X = np.array([-2.5, 0.75, 0.5, 3.5], "f4")
_TAKES_A_SIZE = """func.func @main(%size: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.negate %x : tensor<?xf32>
  return %0 : tensor<?xf32>
}"""
_CALLS_A_FUNCTION = """
%0 = stablehlo.custom_call @tf.call_tf_function(%x)
    {tf.backend_config = {called_index = 0, has_token_input_output = false}} : (!V) -> !V
return %0 : !V
"""


class TensorflowTrial(Trial):
    module = "tensorflow"
    driver = Path(__file__).with_name("driver.py")

    def packages(self, version: str) -> Packages:
        # Each of them allows a NumPy that it cannot be imported with.
        numpy = "numpy<2" if Version(version) < Version("2.15") else "numpy<2.6"
        python = "3.12" if Version(version) >= Version("2.22") else "3.11"
        return Packages([f"tensorflow-cpu=={version}", numpy], python)

    def options(self, program: ir.Program) -> Mapping[str, Any]:
        forms = program.forms
        uses_shardy = any(form.dialect == "sdy" or opset.uses_shardy(form) for form in forms)
        return {"uses_shardy": True} if uses_shardy else {}

    def probes(self) -> Iterator[Probe]:
        options = {"convention": 4, "dim_args_spec": ["0.0"]}
        yield Probe("sizes", SIZE_ARGUMENTS, _TAKES_A_SIZE, [_X], [-_X], options=options)
        calling = Snippet(Feature("call", "tf.call_tf_function"), _CALLS_A_FUNCTION).probe()
        yield replace(calling, inputs=[_X], outputs=[-_X], options={"calls_function": True})

    def examine(self, session: Session, description: Description, release: Release) -> Found:
        plain = Snippet(Feature("op", "func.return"), "return %x : !V").probe()
        taken = []
        for number in _CONVENTIONS:
            job = replace(plain, options={"convention": number}).job(release)
            if job and session.ask(job):
                taken.append(number)
        if not taken:
            return Found()
        return Found({"conventions": [taken[0], taken[-1]]}, {"wrapper:loader": "runs"})
