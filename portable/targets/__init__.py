"""Everything about where a model runs.

    target ─▶ features ─▶ gate ─▶ adapt ─▶ gate again ─▶ blockers

A `target` is releases and platforms. A `release` is data, from the `table` or from a survey, and
what the releases of one runtime share is a module in `families`. The `gate` holds a model's
`features` against a release, `adapt` removes those that it lacks with `remedies`, and what is left
is reported as `blockers`, which `wording` puts into English.
"""
