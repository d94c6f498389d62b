"""Has a runtime call one of the fleet's files, and compares with its producer's results."""

import hashlib

import numpy as np

from portable import models
from portable.interpreter.comparison import ACROSS_RUNTIMES, compare
from portable.models.interface import needs_refining
from portable.opset.library_calls import needs_lapack
from portable.targets.features import call_target
from portable.targets.survey.session import Job

DEVICES = 4
_SECONDS = 600
_ALLOWANCE = 1e-4


def failure(session, file, arrays):
    """Return what is wrong, or nothing if the results are right."""
    stored = np.load(arrays)
    wanted = [stored[name] for name in stored if name.startswith("out")]
    model = models.read(file)
    keywords = {"inputs": [stored["in0"]]}
    if "gradient" in stored and model.format == "jaxexport":
        keywords["gradient"] = True
        wanted.append(stored["gradient"])
    if not model.wrapper.format:
        keywords["results"] = [(array.dtype, array.shape) for array in wanted]
        keywords["is_symbolic"] = needs_refining(model.program)
    # Any earlier model might have initialised LAPACK, which is all that one can do for another.
    targets = [call_target(form) or "" for program in model.programs for form in program.forms]
    action, is_fresh = "call" if model.wrapper.format else "run", any(map(needs_lapack, targets))
    job = Job(action, {"path": str(file), **keywords}, is_fresh, _SECONDS)
    answer = session.ask(job, identity=_digest(file) + Job(action, keywords).line())
    if not answer:
        session.close()  # jaxlib 0.7.2 can damage its heap while it refuses a file.
        return answer.reason
    if len(answer.value) != len(wanted):
        return f"there are {len(answer.value)} results, and not {len(wanted)}"
    verdicts = (compare(*pair, ACROSS_RUNTIMES, _ALLOWANCE) for pair in zip(answer.value, wanted))
    return next((verdict.text for verdict in verdicts if not verdict), "")


def _digest(file):
    paths = sorted(file.rglob("*")) if file.is_dir() else [file]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).digest()
