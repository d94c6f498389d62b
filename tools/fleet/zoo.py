"""The fleet's models. Each takes one array. Import it with four devices."""

import jax
import jax.numpy as jnp
import jax.scipy.linalg
import numpy as np
from jax import lax
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

MODELS = {}
RANDOM = np.random.default_rng(0)
W = RANDOM.normal(size=(8, 8)).astype("f4")
X = RANDOM.normal(size=(4, 8)).astype("f4")
SQUARE = W[:4, :4]
POSITIVE = SQUARE @ SQUARE.T + np.eye(4, dtype="f4")
BATCH = np.stack([POSITIVE, POSITIVE + 1, 2 * POSITIVE])
HERMITIAN = (POSITIVE + 0.1j * (SQUARE - SQUARE.T)).astype("c8")
GRID = Mesh(np.array(jax.devices()).reshape(2, 2), ("x", "y"))
LINE = Mesh(np.array(jax.devices()), ("d",))


def model(*inputs, symbolic=False, **options):
    """With `symbolic`, a second model has the first dimension of each input as a variable."""

    def add(function, name=None):
        name = name or function.__name__
        MODELS[name] = function, inputs, options
        if symbolic:
            MODELS[f"{name}_symbolic"] = function, inputs, {**options, "symbolic": True}

    return add


def shard_map(function, mesh, into, out):
    if hasattr(jax, "shard_map"):
        return jax.shard_map(function, mesh=mesh, in_specs=into, out_specs=out)
    from jax.experimental.shard_map import shard_map

    return shard_map(function, mesh, into, out)


@model(X, symbolic=True, vjp=1)
def attention(x):
    h = jax.nn.standardize(x @ W)
    return jax.nn.softmax(h @ h.T / 8) @ jax.nn.gelu(x, approximate=False)


@model(X, symbolic=True)
def convolution(x):
    image = x.reshape(x.shape[0], 1, 2, 4)
    features = lax.conv(image, W[:2, :4].reshape(2, 1, 2, 2), (1, 1), "SAME")
    return lax.reduce_window(features, -jnp.inf, lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")


@model(X, symbolic=True)
def trigonometry(x):
    y = jnp.tanh(x) * 0.9
    functions = jnp.tan, jnp.arcsin, jnp.arccos, jnp.arctan, jnp.sinh, jnp.cosh, jnp.arcsinh
    return [f(y) for f in (*functions, jnp.arctanh, jnp.exp2, jnp.square)], jnp.arccosh(y + 2)


@model(X, symbolic=True)
def special(x):
    y = jnp.abs(x) + 1
    functions = lax.erf, lax.erfc, lax.lgamma, lax.digamma, lax.bessel_i1e, jnp.log2, jnp.cbrt
    return [f(y) for f in functions], lax.erf_inv(1 / (y + 1)), jnp.nextafter(x, y)


@model(X, symbolic=True, vjp=1)
def indexing(x):
    order = jnp.argsort(x, axis=1)
    taken = jnp.take_along_axis(x, order, axis=1)
    return jax.vmap(lambda row, i: row.at[i].add(row[i] * 2))(taken, order[:, :3])


@model(X, symbolic=True)
def sorting(x):
    return (
        lax.top_k(x, 3),
        jnp.sort(x, axis=0),
        jnp.argmax(x, 1),
        jnp.cumsum(x, 0),
        jnp.median(x, 1),
    )


@model(X, symbolic=True)
def approximate_top_k(x):
    return lax.approx_max_k(x, 2)


@model(X, symbolic=True)
def random_numbers(x):
    first, second = jax.random.split(jax.random.PRNGKey(1))
    return x + jax.random.normal(first, x.shape), jax.random.bernoulli(second, 0.5, x.shape)


@model(X, symbolic=True)
def random_bits(x):
    return x + jax.random.uniform(jax.random.key(1, impl="rbg"), x.shape)


@model(X, symbolic=True)
def fourier(x):
    return jnp.fft.irfft(jnp.fft.rfft(x) * 2), jnp.abs(jnp.fft.fft(x))


@model(X, symbolic=True, vjp=1)
def loops(x):
    last, steps = lax.scan(lambda h, row: (jnp.tanh(h @ W + row),) * 2, x[0], x)
    return lax.cond(last.sum() > 0, jnp.sin, jax.checkpoint(jnp.cos), steps)


@model(X, symbolic=True)
def reshaping(x):
    padded = jnp.pad(jnp.concatenate([x, x[::-1]]), ((1, 2), (0, 0)))
    return (
        padded.reshape(-1)[1:],
        jnp.tril(x),
        jnp.arange(x.shape[0]),
        lax.dynamic_slice(x, (1, 1), (1, 2)),
    )


@model(X)
def narrow_types(x):
    types = jnp.bfloat16, jnp.float16, jnp.float8_e4m3fn, jnp.float8_e5m2, jnp.int8
    whole = jnp.round(x)  # XLA may skip a rounding, so none is asked for.
    return [whole.astype(type).astype("f4") for type in types]


@model(X)
def four_bits(x):
    return jnp.round(x).astype(jnp.int4).astype("f4")


@model(X)
def dot_algorithm(x):
    return jnp.dot(x, W, precision="F32_F32_F32")


@model(X, symbolic=True)
def own_composite(x):
    return lax.composite(lambda y, *, by: y * by, "fleet.scale")(x, by=2.0)


@model(X)
def ragged_dot(x):
    return lax.ragged_dot(x, np.stack([W, W.T]), jnp.array([1, 3]))


@model(X)
def barrier_and_empty(x):
    return lax.optimization_barrier(x), lax.empty((4, 8), "f4").at[:].set(x)


@model(X, symbolic=True, platforms=("tpu", "cpu", "cuda"))
def three_platforms(x):
    return jnp.cumsum(x, 1) + jax.random.uniform(jax.random.PRNGKey(0), x.shape)


@model(POSITIVE, platforms=("cpu", "tpu"))
def two_platforms_cholesky(a):
    return jnp.linalg.cholesky(a)


@model(X, effects=True)
def ordered_effect(x):
    from jax._src import core, effects
    from jax.interpreters import mlir

    effect = type("Tick", (effects.Effect,), {"__hash__": lambda _: 0, "__eq__": _same_type})
    effects.lowerable_effects.add_type(effect)
    effects.ordered_effects.add_type(effect)
    tick = core.Primitive("tick")
    tick.def_effectful_abstract_eval(lambda aval: (aval, {effect()}))
    mlir.register_lowering(tick, lambda ctx, y: ctx.set_tokens_out(ctx.tokens_in) or [y])
    return tick.bind(x) * 2


def _same_type(a, b):
    return type(a) is type(b)


@model(BATCH, symbolic=True, vjp=1)
def cholesky(a):
    return jnp.linalg.cholesky(a)


@model(np.stack([POSITIVE, -POSITIVE, np.ones((4, 4), "f4"), np.diag(np.float32([1, 1, 1, 0]))]))
def cholesky_of_singular(a):
    return jnp.linalg.cholesky(a), jax.scipy.linalg.cholesky(a[0], lower=False)


@model(HERMITIAN)
def cholesky_solve(a):
    return jax.scipy.linalg.cho_solve(jax.scipy.linalg.cho_factor(a), a[:, :2] + 1)


@model(POSITIVE)
def triangular_solve(a):
    solve = lax.linalg.triangular_solve
    return solve(a, X, left_side=True, lower=True), solve(
        a, X.T, transpose_a=True, unit_diagonal=True
    )


# These call a library. Their results are free of signs and orders.
for _name, _function in {
    "solve": lambda a: (jnp.linalg.solve(a, a + 1), *jnp.linalg.slogdet(a)),
    "qr": lambda a: [abs(part) for part in jnp.linalg.qr(a[..., :3])],
    "eigh": lambda a: [abs(part) for part in jnp.linalg.eigh(a)],
    "svd": lambda a: [abs(part) for part in jnp.linalg.svd(a[..., :3], full_matrices=False)],
    "svd_full": lambda a: [abs(part) for part in jnp.linalg.svd(a[..., :3, :])],
    "svd_values": lambda a: jnp.linalg.svd(a, compute_uv=False),
    "eig": lambda a: [abs(part) for part in jnp.linalg.eig(a)],
    "schur": lambda a: [abs(part) for part in jax.scipy.linalg.schur(a)],
    "hessenberg": jax.scipy.linalg.hessenberg,
    "tridiagonal": lambda a: lax.linalg.tridiagonal(a)[1],
    "tridiagonal_solve": lambda a: lax.linalg.tridiagonal_solve(
        a[..., 0].at[..., 0].set(0), a[..., 1] + 20, a[..., 2].at[..., -1].set(0), a
    ),
}.items():
    model(BATCH, symbolic=_name in ("solve", "qr", "eigh", "svd"))(_function, f"lapack_{_name}")
    model(HERMITIAN)(_function, f"lapack_{_name}_complex")
    for _platform in ("cuda", "tpu") if _name in ("solve", "qr", "eigh", "svd") else ():
        model(BATCH, platforms=(_platform,))(_function, f"lapack_{_name}_for_{_platform}")


@model(X, sharding=NamedSharding(GRID, P("x", "y")), vjp=1)
def sharded_grid(x):
    return jnp.sin(lax.with_sharding_constraint(x @ W, NamedSharding(GRID, P(("y", "x")))))


@model(X, sharding=NamedSharding(LINE, P("d")), symbolic=True)
def sharded_line(x):
    return jnp.tanh(x @ W)


@model(BATCH[np.array([0, 1, 2, 0])], sharding=NamedSharding(LINE, P("d")))
def sharded_cholesky(a):
    return jnp.linalg.cholesky(a)


@model(X, sharding=NamedSharding(LINE, P("d")))
def explicit_axes(x):
    @jax.sharding.explicit_axes(in_sharding=P("d"))
    def body(y):
        columns = jax.sharding.reshard(y, P(None, "d"))
        partial = jnp.dot(columns, columns.T, out_sharding=P(unreduced={"d"}))
        return jax.sharding.reshard(partial, P("d"))

    with jax.sharding.use_abstract_mesh(LINE.abstract_mesh):
        return body(x)


@model(X, sharding=NamedSharding(GRID, P("x", "y")))
def shard_map_grid(x):
    def body(block):
        moved = lax.ppermute(block, "x", [(0, 1), (1, 0)]) + lax.axis_index("y")
        whole = lax.all_gather(moved, "y", axis=1, tiled=True)
        return lax.psum(lax.psum_scatter(whole, "y", scatter_dimension=1, tiled=True), "x")

    return shard_map(body, GRID, P("x", "y"), P(None, "y"))(x)


@model(X, sharding=NamedSharding(LINE, P("d")), vjp=1)
def shard_map_line(x):
    def body(block):
        return lax.all_to_all(jnp.sin(block), "d", 1, 0, tiled=True)

    return shard_map(body, LINE, P("d"), P(None, "d"))(x)
