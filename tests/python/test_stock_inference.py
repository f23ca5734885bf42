"""A DL4J network that serves several threads at once answers as it does for one."""

import pytest

import jvm

pytestmark = pytest.mark.stock


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    found = jvm.nativeops().outcomes("Inference", tmp_path_factory.mktemp("inference"))
    assert not isinstance(found["alone"], str), found["alone"]
    return found


def test_one_thread_gets_stocks_answers_and_no_two_are_alike(answers, tmp_path):
    theirs = jvm.stock().outcomes("Inference", tmp_path)["alone"]
    assert not isinstance(theirs, str), theirs
    assert jvm.difference(theirs, answers["alone"], jvm.CHAINED) is None
    assert len({tuple(answer[0].round(3)) for answer in answers["alone"]}) == len(theirs) > 1


@pytest.mark.parametrize("way", ["copies", "SEQUENTIAL", "BATCHED", "INPLACE"])
def test_many_threads_get_the_answers_of_one(answers, way):
    # Batching changes the shapes of the products, and with them the rounding.
    assert jvm.difference(answers["alone"], answers[way], jvm.TOLERANCE if way == "BATCHED" else {}) is None
