from types import SimpleNamespace

import pytest

from fsgraph.basics.clock import Clock, OutOfTime, time_limit
from fsgraph.basics.pieces import Journal, Rehearsal, paced, piece, working


@pytest.fixture
def watch(monkeypatch):
    """A clock that moves only when a test moves it."""
    watch = SimpleNamespace(seconds=0.0)
    time = SimpleNamespace(monotonic=lambda: watch.seconds, perf_counter=lambda: watch.seconds)
    monkeypatch.setattr("fsgraph.basics.clock.time", time)
    monkeypatch.setattr("fsgraph.basics.pieces.time", time)
    monkeypatch.setattr(
        "fsgraph.basics.clock.Clock", lambda end=float("inf"): Clock(end, {}, watch.seconds)
    )
    return watch


def search(watch, candidates=20, steps=100):
    """A step takes a second, and a candidate three more."""

    def descend():
        watch.seconds += 3
        for _ in paced(steps):
            watch.seconds += 1
        return 0.5

    return [piece(f"candidate {number}", descend, like="any") for number in range(candidates)]


@pytest.mark.parametrize("steps", [0, 1, 2, 3, 100])
def test_a_rehearsal_finds_the_time_of_the_whole(watch, steps):
    rehearsal = Rehearsal()
    with working(rehearsal):
        assert search(watch, steps=steps) == [0.5] * 20
    assert rehearsal.seconds() == 20 * (steps + 3)
    assert watch.seconds <= 2 * (3 + 3)


def test_a_slow_first_piece_and_a_slow_first_step_count_once(watch):
    delays = [50]

    def descend():
        for _ in paced(100):
            watch.seconds += 1 + (delays.pop() if delays else 0)

    rehearsal = Rehearsal()
    with working(rehearsal):
        for _ in range(10):
            piece("a descent", descend, like="any")
    assert rehearsal.seconds() == 1050


def test_the_limit_is_kept_inside_a_piece_and_repeated_calls_come_to_the_end(watch, tmp_path):
    lengths = []
    scores = None
    while scores is None:
        started = watch.seconds
        with time_limit(minutes=6), working(Journal(tmp_path, "in the search")):
            try:
                scores = search(watch)
            except OutOfTime:
                lengths.append(watch.seconds - started)
    assert scores == [0.5] * 20
    assert len(lengths) == 6  # of three candidates each
    assert all(350 < length <= 360 for length in lengths)


def test_one_piece_is_finished_under_any_limit(watch, tmp_path):
    with time_limit(minutes=0), working(Journal(tmp_path, "here")), pytest.raises(OutOfTime):
        search(watch)
    assert len(list(tmp_path.glob("*.pt"))) == 1


def test_a_piece_of_another_name_is_not_taken_for_the_one_in_its_place(tmp_path):
    for name in ("one", "another"):
        with working(Journal(tmp_path, "here")):
            assert piece(name, name.upper, like=name) == name.upper()


def test_pieces_inside_a_kept_one_do_not_shift_those_after_it(tmp_path):
    computed = []

    def inner(value):
        return piece("inner", lambda: computed.append(value) or value, like=None)

    for _ in range(2):
        with working(Journal(tmp_path, "here")):
            assert piece("outer", lambda: inner(1) + inner(2), like=None) == 3
            assert inner(4) == 4
    assert computed == [1, 2, 4]
