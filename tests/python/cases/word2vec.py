import numpy as np
from scipy.special import expit

from abi import Nothing
from layouts import sample
from named import Case, Refusal

WORDS, WIDTH, DRAWS = 9, 5, 4
SYN0, SYN1, SYN1_NEG = (sample(WORDS, WIDTH, low=-2, high=2, seed=seed) for seed in range(3))
SIGMOID = expit(np.linspace(-6, 6, 1000, endpoint=False))
NEGATIVES = np.array([3, 1, 4, 1, 5, 8, 2, 6, 5, 3, 7], float)
NO_INTS, NO_CODES, NO_FLOATS = (Nothing(np.dtype(dtype)) for dtype in ("i4", "i1", "f8"))


def drawn(state, positive, draws, signed):
    yield positive, 1
    for _ in range(draws):
        state = (state * 25214903917 + 11) % 2**64
        row = int(NEGATIVES[abs((state - 2**64 * (signed and state >= 2**63)) >> 16) % len(NEGATIVES)])
        if row != positive:
            yield row, 0


def step(sources, learners, outputs, rate, frozen):
    """`outputs` has a row, its label and whether its sigmoid saturates."""
    mean, error = np.mean(sources, 0), np.zeros(WIDTH)
    for row, label, saturates in outputs:
        score = mean @ row
        if abs(score) < 6 or saturates:
            gain = rate * (label - (SIGMOID[int((score + 6) * len(SIGMOID) / 12)] if abs(score) < 6 else score > 0))
            error += gain * row
            row += gain * mean * (not frozen)
    for row in learners:
        row += error


def train(op, contexts, nodes=NO_INTS, codes=NO_CODES, draws=0, inferred=NO_FLOATS, locks=None, labels=None):
    """A batch if `nodes` or `contexts` has a row for each example."""
    contexts = np.array(contexts, "i4")
    batch = contexts.shape[: contexts.ndim - (op == "cbow")]
    count, frozen = int(np.prod(batch)), not isinstance(inferred, Nothing)
    positives, rates, seeds = (np.arange(count).reshape(batch) + first for first in (np.int32(2), 0.25, 2**40))
    locks = np.zeros_like(contexts) if locks is None else np.array(locks, "i4")
    tree = [x if isinstance(x, Nothing) else np.array(x, dtype) for x, dtype in [(nodes, "i4"), (codes, "i1")]]
    inputs = [positives.astype("i4"), *tree, SYN0, SYN1, SYN1_NEG, SIGMOID, NEGATIVES, rates, seeds]
    if op == "cbow":
        inputs = [inputs[0], inputs[0], contexts, *inputs[1:], np.full(batch, labels or 0, "i4"), locks]
    else:
        inputs = [contexts, *inputs]
    inputs = [x if isinstance(x, Nothing) else np.asarray(x) for x in [*inputs, inferred]]

    def expect(*inputs):
        results = [x if isinstance(x, Nothing) else x.copy() for x in inputs]
        syn0, syn1, syn1_neg = results[4 + (op == "cbow") :][:3]
        for k, (context, locked) in enumerate(zip(contexts.reshape(count, -1), locks.reshape(count, -1), strict=True)):
            pairs = [] if nodes is NO_INTS else zip(*(np.reshape(x, (count, -1))[k] for x in tree), strict=True)
            outputs = [(syn1[node], 1 - code, False) for node, code in pairs if node >= 0]
            samples = drawn(int(seeds.flat[k]), positives.flat[k], draws, not batch) if draws else []
            outputs += [(syn1_neg[row], label, True) for row, label in samples]
            sources = [syn0[word] for word in context if word >= 0 and not (frozen and op == "skipgram")]
            learners = [syn0[word] for word in np.where(locked == 1, -1, context)[-(labels or 0) :] if word >= 0]
            step(sources + results[-1:] * frozen, results[-1:] if frozen else learners, outputs, rates.flat[k], frozen)
        return results

    return Case(op, inputs, expect, ints=[1, draws], bools=[labels is None] if op == "cbow" else [], ulps=64, scale=4)


def refused(case, pattern, index=None, value=None):
    inputs = [value if k == index else x for k, x in enumerate(case.inputs)]
    return Refusal(case.op, inputs, pattern, ints=case.ints)


TREE = {"nodes": [4, 0, 7], "codes": [0, 1, 1]}
TREES = {"nodes": [[4, 0, 7], [1, 4, -1]], "codes": [[0, 1, 1], [1, 0, -1]]}
BOTH = train("skipgram", 3, **TREE, draws=DRAWS)

CASES = [
    BOTH,
    train("skipgram", 3, **TREE),
    train("skipgram", 0, draws=DRAWS),
    train("skipgram", 3, **TREE, draws=DRAWS, inferred=sample(WIDTH, low=-1, high=1)),
    train("skipgram", [3, 3], **TREES, draws=DRAWS),
    train("cbow", [1, 5, 6], **TREE, draws=DRAWS, locks=[0, 1, 0]),
    train("cbow", [1, 5, 6], draws=DRAWS, labels=1),
    train("cbow", [1, 5], **TREE, inferred=sample(WIDTH, low=-1, high=1)),
    train("cbow", [[1, 5, 6], [2, 1, -1]], **TREES, draws=DRAWS),
    refused(train("skipgram", WORDS, **TREE), "index 9 .* syn0"),
    refused(train("skipgram", -1, **TREE), "index -1 .* syn0"),
    refused(train("skipgram", 3, [4, 11], [0, 1]), "index 11 .* syn1"),
    refused(train("skipgram", 3, [4, 1], [0]), "2 tree rows have 1 codes"),
    refused(train("cbow", [[1, 5], [2, 12]], **TREES), "index 12 .* syn0"),
    refused(BOTH, "index 9 .* syn1Neg", 1, np.array(WORDS, "i4")),
    refused(BOTH, "rows of 5", 5, SYN1[:, :4]),
    refused(BOTH, "another table", 5, SYN1.astype("f4")),
    refused(BOTH, "empty table", 8, NO_FLOATS),
]
