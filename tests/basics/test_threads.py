from threading import get_ident

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from fsgraph.basics.threads import CORES, in_parallel


def blas_threads():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, user_api="blas"):
        yield


def test_the_last_to_leave_lifts_the_limit_in_any_order():
    first, second = CORES.borrowed(), CORES.borrowed()
    assert [first.__enter__(), second.__enter__()] == [2, 2]
    first.__exit__(None, None, None)
    assert 1 in blas_threads()
    second.__exit__(None, None, None)
    assert blas_threads() == {2}


def test_a_worker_starts_no_pool_of_its_own():
    def threads_of(_):
        return {get_ident(), *in_parallel(lambda _: get_ident(), range(4))}

    used = list(in_parallel(threads_of, range(6)))
    assert all(len(threads) == 1 and get_ident() not in threads for threads in used)


def test_a_failure_reaches_the_caller_and_lifts_the_limit():
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda number: 1 / number, range(-3, 3)))
    assert blas_threads() == {2}
