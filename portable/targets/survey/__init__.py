"""Trying things on a real runtime, in its own Python.

    probes ─▶ session ─▶ worker ─▶ a family's driver ─▶ blame ─▶ release ─▶ file

A `session` gives jobs to a `worker`, and outlives its crashes. A family's `trial` names the driver
that does those jobs, and adds probes of its own. `measuring` runs every `probe`, `blame` finds the
feature at fault in each failure, and `file` stores the result. Only `file` is free of NumPy.
"""
