- id: portable-check
  name: StableHLO artifacts load on the target runtime
  entry: portable check
  language: python
  files: \.(shlo|mlirbc|jaxexport|mlir|mlir\.bc)$
  require_serial: true
