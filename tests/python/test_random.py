"""The generator against stock ND4J's check values, and each distribution against its formula."""

import numpy as np
import pytest
from scipy import special

import nativeops as nd
import numbered
from abi import FLOATS, NativeError, c, threads
from layouts import arranged, assert_matches, assert_only_view_written, garbage, sample

SEED, NODE = 12345, 0xFFFFFFFFDEAD8ED6
MASK = 2**32 - 1


def rotated(value, bits):
    return (value << bits | value >> (32 - bits)) & MASK


def hashed(index):
    index = (np.asarray(index).astype("u8") + 2) & MASK
    a = SEED | (index * ((NODE + 24243287) & MASK) & MASK)
    b = (NODE & MASK) ^ (index * ((a + 723829) & MASK) & MASK)
    return 5 * rotated((a ^ b) * 0x9E3779BB & MASK, 5) & MASK


def advanced(count):
    low, mixed = NODE & MASK, (NODE ^ NODE >> 32) & MASK
    return (rotated(mixed, 13) << 32 | (rotated(low, 26) ^ mixed ^ mixed << 9) & MASK) ^ count ^ 0xDEADBEEF


class Draws:
    """The formulas for `n` elements, with every step rounded in `dtype`."""

    def __init__(self, n, dtype):
        self.n, self.dtype, self.i, self.half = n, dtype, np.arange(n), (n + 1) // 2
        self.tiny = self.of({"float64": 2.0**-1022, "float16": 2.0**-14}.get(dtype.name, 0))

    def of(self, value):
        return np.asarray(value).astype(self.dtype)

    def through(self, function, value):
        return self.of(function(value.astype(float)))

    def u(self, index=None):
        return self.of(((hashed(self.i if index is None else index) >> 9) / 2**23).astype("f4"))

    def uniform(self, low, high, index=None):
        return low + self.u(index) * (high - low)

    def polar(self, index, low):
        radius = self.through(np.sqrt, self.of(-2) * self.through(np.log, self.uniform(low, self.of(1), index)))
        angle = self.of(2 * np.pi) * self.uniform(low, self.of(1), index + self.half)
        return radius * self.through(np.cos, angle), radius * self.through(np.sin, angle)

    def normal(self, mean, deviation):
        return np.concatenate(self.polar(np.arange(self.half), self.of(1e-5)))[: self.n] * deviation + mean

    def truncated(self, means, mean, deviation):
        def outside(values):
            return (values > mean + self.of(2) * deviation) | (values < mean - self.of(2) * deviation)

        first, again = (
            self.normal(means, deviation),
            self.polar(self.i, self.of(np.float32(1e-5)))[0] * deviation + mean,
        )
        return np.where(outside(first), np.where(outside(again), mean + self.tiny, again), first)

    def binomial(self, trials, probability):
        return sum((self.u((self.i + 1) * t) < probability(t)).astype(int) for t in range(1, int(trials) + 1))

    def open_unit(self):
        return self.uniform(self.tiny, self.of(1) - self.tiny)

    def linspace(self, first, last, step):
        share = self.of(self.i) / (self.of(self.n) - self.of(1))
        return first + self.of(self.i) * step if step else first * (self.of(1) - share) + share * last

    def choice(self, x, y):
        passed = self.u()[:, None] <= np.add.accumulate(y, dtype=self.dtype)
        return np.where(passed.any(1), x[passed.argmax(1)], x[-1])


def positive(x, function):
    return np.where(x <= 0, 0, function(x.astype(float)))


# Number, the arrays passed ("z" for the output itself), constants, whether it is exact, and the formula.
CASES = [
    (0, "", (-2, 5), True, lambda d, x, y, a, b: d.uniform(a, b)),
    (1, "x", (0.6,), True, lambda d, x, y, p: np.where(d.u() < p, x, d.of(0))),
    (2, "x", (0.6,), True, lambda d, x, y, p: np.where(d.u() < p, x / p, d.of(0))),
    (3, "xy", (0.3,), True, lambda d, x, y, p: np.where(d.u() <= p, y, x)),
    (4, "", (1, 9, 0), True, lambda d, x, y, *p: d.linspace(*p)),
    (4, "", (1, 0, 0.3), True, lambda d, x, y, *p: d.linspace(*p)),
    (6, "zz", (1, 2), False, lambda d, x, y, mean, s: d.normal(mean, s)),
    (6, "zy", (1, 2), False, lambda d, x, y, _, s: d.normal(y, s)),
    (7, "", (0.4,), True, lambda d, x, y, p: d.u() <= p),
    (7, "x", (), True, lambda d, x, y: d.u() <= x),
    (8, "zz", (5.5, 0.4), True, lambda d, x, y, n, p: d.binomial(n, lambda t: p)),
    (8, "zy", (5, 0.4), True, lambda d, x, y, n, _: d.binomial(n, lambda t: y[t - 1])),
    (9, "zz", (5, 0.4), True, lambda d, x, y, n, p: d.binomial(n, lambda t: p)),
    (9, "zy", (5, 0.4), True, lambda d, x, y, n, _: d.binomial(n, lambda t: y)),
    (10, "zz", (0, 0.25), False, lambda d, x, y, mean, s: d.through(np.exp, d.normal(mean, s))),
    (11, "zz", (1, 0.5), False, lambda d, x, y, mean, s: d.truncated(mean, mean, s)),
    (11, "zy", (1, 0.5), False, lambda d, x, y, mean, s: d.truncated(y, mean, s)),
    (12, "x", (0.6, 2, 3, -1), True, lambda d, x, y, p, a, b, low: a * np.where(d.u() < p, x, low) + b),
    (13, "", (2,), False, lambda d, x, y, rate: -d.through(np.log, d.open_unit()) / rate),
    (13, "x", (2,), True, lambda d, x, y, rate: np.maximum(x, d.of(0)) / rate),
    (14, "", (2,), False, lambda d, x, y, rate: -d.through(np.log, d.of(1) - d.open_unit()) / rate),
    (14, "x", (2,), False, lambda d, x, y, rate: -d.through(np.log, d.of(1) - x) / rate),
    (
        15,
        "x",
        (0.5,),
        False,
        lambda d, x, y, r: positive(x, lambda v: np.where(v < 1, 1, special.gammaincc(v // 1, 0.5))),
    ),
    (16, "x", (1.5, 2), False, lambda d, x, y, a, b: positive(b * x, lambda v: special.gammainc(1.5, v))),
    (16, "", (1.5, 2), False, lambda d, x, y, a, b: (d.u() > 0.5).astype(int)),
]


@pytest.fixture
def generator():
    handle = c.createRandomGenerator(SEED, NODE - 2**64)
    yield handle
    c.deleteRandomGenerator(handle)


def node(generator):
    return c.getRandomGeneratorNodeState(generator) % 2**64


def test_check_values_from_stock(generator):
    assert list(hashed(range(3))) == [0xADE9E7FB, 0x5AE6FAA6, 0xD7C10B13]
    for getter in (c.getRandomGeneratorRelativeFloat, c.getRandomGeneratorRelativeDouble):
        assert [getter(generator, i) for i in range(3)] == pytest.approx(
            [0.6793502569, 0.3550869226, 0.8427892923], abs=1e-10
        )
    assert c.getRandomGeneratorRelativeInt(generator, 1) == 1525086886
    assert c.getRandomGeneratorRelativeInt(generator, 0) == 0xADE9E7FB % (2**31 - 1)
    assert c.getRandomGeneratorRelativeLong(generator, 1) == 6550198301846267899
    z = garbage((12,), "f8")
    numbered.random(6, generator, [z, z], z, (0, 1))
    assert z[[0, 1, 2, 6]] == pytest.approx([-0.8327181989, 1.3312306712, -0.2710133053, 0.2825028242], abs=1e-10)
    assert (c.getRandomGeneratorRootState(generator), node(generator)) == (SEED, 0x4E25242A00672BF1)
    assert c.getRandomGeneratorRelativeDouble(generator, 0) == pytest.approx(0.0259438753, abs=1e-10)


@pytest.mark.parametrize("kind", ["Int", "Long", "Float", "Double"])
def test_next_draws_index_one_and_advances(generator, kind):
    expected = getattr(c, f"getRandomGeneratorRelative{kind}")(generator, 1)
    assert getattr(c, f"getRandomGeneratorNext{kind}")(generator) == expected
    assert node(generator) == advanced(0xDEADBEEF)


def test_zero_states_get_defaults(generator):
    c.setRandomGeneratorStates(generator, 0, 0)
    assert c.getRandomGeneratorRootState(generator) > 1_600_000_000_000 and node(generator) == 1298567341
    legacy = c.initRandom(None, 7, 0, None)
    assert (c.getRandomGeneratorRootState(legacy), node(legacy)) == (7, 7)
    for seed, reseed in [(8, c.refreshBuffer), (9, c.reSeedBuffer)]:
        reseed(None, seed, legacy)
        assert (c.getRandomGeneratorRootState(legacy), node(legacy)) == (seed, 1298567341)
    c.destroyRandom(legacy)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize(
    ("number", "arrays", "params", "exact", "formula"), CASES, ids=[f"{c[0]}{c[1]}" for c in CASES]
)
def test_each_distribution(generator, dtype, number, arrays, params, exact, formula):
    shape = (41, 101)
    draws = Draws(41 * 101, dtype)
    x = sample(*shape, low=-0.5, high=4 if number == 15 else 0.99).astype(dtype)
    y = sample(*shape, low=0, high=1, seed=1).astype(dtype)
    for layout, count in [("c", 1), ("c", 2), ("f", 2), ("block", 2)]:
        # Dense arrays count their elements in memory order, others in row-major order.
        order = "F" if layout == "f" else "C"
        expected = formula(draws, x.ravel(order), y.ravel(order), *map(draws.of, params)).reshape(shape, order=order)
        z = garbage(shape, dtype, layout)
        given = {"x": arranged(x, layout), "y": arranged(y, layout), "z": z}
        c.setRandomGeneratorStates(generator, SEED, NODE - 2**64)
        with threads(count, threshold=64):
            numbered.random(number, generator, [given[name] for name in arrays], z, params)
        assert_matches(z, expected, 0 if exact else 16 if dtype.itemsize > 2 else 2, scale=1)
        assert_only_view_written(z)
        assert node(generator) == advanced(z.size)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_choice(generator, dtype):
    x, y, z = np.arange(10, 15).astype(dtype), np.array([0.1, 0, 0.4, 0.2, 0.1]).astype(dtype), garbage((300,), dtype)
    numbered.random(5, generator, [x, y], z)
    assert_matches(z, Draws(300, dtype).choice(x, y))


def test_every_distribution_has_a_case():
    assert {case[0] for case in CASES} | {5} == {number for _, number, _ in numbered.members("random")}


def test_operands_that_disagree_in_order_count_row_major(generator):
    x, z = sample(5, 7), garbage((5, 7), "f8", "f")
    numbered.random(1, generator, [x], z, [0.5])
    assert_matches(z, np.where(Draws(35, z.dtype).u().reshape(5, 7) < 0.5, x, 0))


def test_so_do_operands_that_differ_only_in_the_stride_of_an_axis_of_size_one(generator):
    x = np.asfortranarray(sample(5, 1, 7))
    z = np.lib.stride_tricks.as_strided(np.zeros(35), x.shape, (8, 8, 40))
    numbered.random(1, generator, [x], z, [0.5])
    assert_matches(z, np.where(Draws(35, z.dtype).u().reshape(x.shape) < 0.5, x, 0))


def test_in_place_dropout_and_an_empty_output(generator):
    z = np.ones(50, "f4")
    numbered.random(2, generator, [z], z, [0.5])
    assert_matches(z, 2 * (Draws(50, z.dtype).u() < 0.5))
    c.setRandomGeneratorStates(generator, SEED, NODE - 2**64)
    numbered.random(0, generator, [], np.zeros(0), [0, 1])
    assert node(generator) == advanced(0)


def test_seeding_by_name_gives_the_same_stream():
    nd.seed(SEED)
    assert_matches(
        nd.run("random.UniformDistribution", ints=[2, 3], floats=[0, 1]).numpy(), Draws(6, FLOATS[0]).u().reshape(2, 3)
    )
    first, second = (nd.run("random_exponential", np.array([4]), floats=[1]).numpy() for _ in range(2))
    assert (first != second).all()


@pytest.mark.parametrize(
    ("number", "inputs", "z", "params", "message"),
    [
        (17, [], np.zeros(3), [0, 1], "unknown op number 17"),
        (9, [np.ones(3), np.ones(3)], np.zeros(3), [np.inf, 0.5], "trials must be at most 2147483647, not inf"),
        (0, [], np.zeros(3, "i4"), [0, 1], "UniformDistribution: .*int32"),
        (0, [], np.zeros(3), None, r"extraParams is null.*\(low, high\)"),
        (1, [], np.zeros(3), [1], "DropOut: .*0 inputs"),
        (6, [], np.zeros(3), [0, 1], "GaussianDistribution: .*0 inputs"),
        (1, [np.ones(2)], np.zeros(3), [1], "2 elements.* 3"),
        (5, [np.ones(2), np.ones(3)], np.zeros(3), None, "2 values, but 3 probabilities"),
        (8, [np.ones(2), np.ones(2)], np.zeros(3), [4, 0], "4 trials"),
    ],
)
def test_a_refused_call_changes_neither_output_nor_state(generator, number, inputs, z, params, message):
    with pytest.raises(NativeError, match=message):
        numbered.random(number, generator, inputs, z, params)
    assert not z.any() and node(generator) == NODE
