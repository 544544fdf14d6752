import multiprocessing

import torch

from spacy_wsd.threads import make_fork_safe, thread_count


def count_threads():
    return thread_count(), torch.get_num_threads()


def test_a_forked_worker_keeps_its_threads_outside_pytorch():
    make_fork_safe()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(count_threads) == (torch.get_num_threads(), 1)
