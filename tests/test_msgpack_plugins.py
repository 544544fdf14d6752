import srsly

from spacy_wsd.msgpack_plugins import remember_msgpack_plugins


def test_a_later_msgpack_plugin_is_still_found():
    def encode(value, chain=None):
        return list(value) if isinstance(value, range) else chain(value)

    remember_msgpack_plugins()
    srsly.msgpack_dumps(1)
    srsly.msgpack_encoders.register("test_range", func=encode)
    assert srsly.msgpack_loads(srsly.msgpack_dumps(range(2))) == [0, 1]
