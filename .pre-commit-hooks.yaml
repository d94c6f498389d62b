# A model can have any name, so the hook is given every changed file and picks out the models.
- id: portable-check
  name: StableHLO models run on the target runtime
  entry: portable check --changed
  language: python
  types: []
  always_run: true
  require_serial: true
