"""The compatibility gate: `python -m compat_suite`. docs/compatibility.md describes it."""

from pathlib import Path

HOME = Path(__file__).resolve().parent
