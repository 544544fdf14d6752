import multiprocessing

import srsly
import torch

from spacy_wsd.process import make_fork_safe, remember_msgpack_plugins, thread_count


def test_a_later_msgpack_plugin_is_still_found():
    def encode(value, chain=None):
        return list(value) if isinstance(value, range) else chain(value)

    remember_msgpack_plugins()
    srsly.msgpack_dumps(1)
    srsly.msgpack_encoders.register("test_range", func=encode)
    assert srsly.msgpack_loads(srsly.msgpack_dumps(range(2))) == [0, 1]


def count_threads():
    return thread_count(), torch.get_num_threads()


def test_a_forked_worker_keeps_its_threads_outside_pytorch():
    make_fork_safe()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(count_threads) == (torch.get_num_threads(), 1)
