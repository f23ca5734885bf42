import collections
import itertools

import numpy as np
from scipy.special import log_softmax

from layouts import sample
from named import Case, Refusal

LOGITS, LENGTHS = sample(2, 5, 3, low=-2, high=2), np.array([5, 3], "i4")
CLOSE = {"ulps": 16, "stock": "leaves the padding unwritten"}


def likeliest(best, blank):
    """Sums over every path, which is what a beam that is wide enough finds."""

    def expect(scores, lengths):
        labels = np.zeros((len(scores), best, scores.shape[1]), "i4")
        totals, counts = np.zeros(labels.shape[:2], scores.dtype), np.zeros(labels.shape[:2], "i4")
        for example, length in enumerate(lengths):
            steps, found = log_softmax(scores[example], -1), collections.Counter()
            for path in itertools.product(range(scores.shape[2]), repeat=length):
                spelled = tuple(label for label, _ in itertools.groupby(path) if label != blank)
                found[spelled] += np.exp(steps[range(length), path].sum())
            for rank, (spelled, total) in enumerate(found.most_common(best)):
                labels[example, rank, : len(spelled)] = spelled
                totals[example, rank], counts[example, rank] = np.log(total), len(spelled)
        return [labels, totals, counts]

    return expect


CASES = [
    Case("ctc_beam", [log_softmax(LOGITS, -1), LENGTHS], likeliest(4, 2), ints=[-1, 99, 4], **CLOSE),
    Case("ctc_beam", [LOGITS, LENGTHS], likeliest(2, 0), ints=[0, 99, 2], bools=[True], **CLOSE, dtypes=["f4"]),
    # A beam of one drops the empty prefix at once, and with it the path that starts with a blank.
    Case(
        "ctc_beam",
        [np.log([[[0.6, 0.4], [0.3, 0.7]]]), np.array([2], "i4")],
        lambda *_: [np.zeros((1, 1, 2), "i4"), np.log([[0.6]]), np.ones((1, 1), "i4")],
        ints=[1, 1, 1],
        **CLOSE,
    ),
    Refusal("ctc_beam", [LOGITS, LENGTHS + 1], "a length: index 6"),
    Refusal("ctc_beam", [LOGITS, LENGTHS], "blank 3", ints=[3]),
    Refusal("ctc_beam", [LOGITS, LENGTHS], "width 2 cannot give 3", ints=[0, 2, 3]),
]
