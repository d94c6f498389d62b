"""Probes of a `shard_map` over one axis of two, in both forms, and of collectives inside it."""

from collections.abc import Iterator
from dataclasses import replace

from portable.targets.features import PARTLY_MANUAL, Feature
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes.snippets import Snippet

_FREE = 'backend_config = "unspecified_dims=[0,1]"'
_SHARED = f'{_FREE}, mhlo.sharding = "{{devices=[2,1,2]0,1,2,3 last_tile_dim_replicate}}"'
_MANUAL = (
    f'{_FREE}, mhlo.sharding = "{{devices=[1,1,2,2]0,1,2,3 last_tile_dims={{manual, replicated}}}}"'
)
_IN_HLO = f"""
%0 = stablehlo.custom_call @Sharding(%q) {{{_SHARED}}} : (!Q) -> !Q
%half = stablehlo.custom_call @SPMDFullToShardShape(%0) {{{_MANUAL}}} : (!Q) -> !H
BODY
%1 = stablehlo.custom_call @Sharding(%done) {{{_MANUAL}}} : (!H) -> !H
%2 = stablehlo.custom_call @SPMDShardToFullShape(%1) {{{_SHARED}}} : (!H) -> !Q
return %2 : !Q
"""
_IN_SHARDY = """
%0 = sdy.manual_computation(%q) in_shardings=[<@mesh, [{"x", ?}, {?}]>]
    out_shardings=[<@mesh, [{"x", ?}, {?}]>] manual_axes={"x"} (%half: !H) {
  BODY
  sdy.return %done : !H
} : (!Q) -> !Q
return %0 : !Q
sdy.mesh @mesh = <["x"=2, "y"=2]>
"""
_CHANNEL = "channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>"
_GROUPS = f"{_CHANNEL}, replica_groups = dense<[[0, 2], [1, 3]]> : tensor<2x2xi64>"
_PAIRS = "source_target_pairs = dense<[[0, 2], [2, 0], [1, 3], [3, 1]]> : tensor<4x2xi64>"
_SUM = f"""%done = "stablehlo.all_reduce"(%half) ({{
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}}) {{{_GROUPS}, use_global_device_ids}} : (!H) -> !H"""
# What each does to a half of the matrix, and the rows that the whole then has.
_COLLECTIVES = {
    "all_gather": (
        f"""%all = "stablehlo.all_gather"(%half)
            {{all_gather_dim = 0, {_GROUPS}, use_global_device_ids}} : (!H) -> !Q
        %done = stablehlo.slice %all [1:3, 0:4] : (!Q) -> !H""",
        [1, 2, 1, 2],
    ),
    "all_to_all": (
        f"""%done = "stablehlo.all_to_all"(%half) {{concat_dimension = 0, {_GROUPS},
            split_count = 2, split_dimension = 0}} : (!H) -> !H""",
        [0, 2, 1, 3],
    ),
    "collective_permute": (
        f'%done = "stablehlo.collective_permute"(%half) {{{_CHANNEL}, {_PAIRS}}} : (!H) -> !H',
        [2, 3, 0, 1],
    ),
}


def probes() -> Iterator[Probe]:
    plain = _probe(PARTLY_MANUAL, _IN_HLO, _SUM)
    (matrix,) = plain.inputs
    yield replace(plain, outputs=[matrix + matrix[[2, 3, 0, 1]]])
    for name, (body, rows) in _COLLECTIVES.items():
        for trait, form in (("some_axes_manual", _IN_HLO), ("some_sdy_axes_manual", _IN_SHARDY)):
            about = Feature("op", f"stablehlo.{name}", trait)
            yield replace(_probe(about, form, body), outputs=[matrix[rows]])


def _probe(about: Feature, form: str, body: str) -> Probe:
    source = form.replace("BODY", body).replace("!H", "tensor<2x4xf32>")
    return Snippet(about, source, ["devices=4"]).probe()
