"""Running an exported network, one window a call.

Int8 activations are scaled over a whole call, so batching would make a window's result
depend on its batch-mates. Single windows on a thread pool are nearly as fast.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..files import reading_saved
from ..threads import thread_count
from ..windows import windows
from .candidates import N_NO_SENSE, Candidates, Floats, Ints
from .letter_case import letter_cases

INPUTS = ("pieces", "piece_spans", "token_spans", "target_spans", "cases", "owners", "rows")
OUTPUTS = ("scores", "targets", "tokens")
# With more, the encoder only waits for the Python around it.
MAX_THREADS = 8


class Call(NamedTuple):
    """One window's inputs, and the targets and candidates of the batch that it answers for."""

    doc: Doc
    tokens: slice
    targets: slice
    candidates: slice
    inputs: dict[str, Ints]


class OnnxNetwork:
    def __init__(
        self, graph: tuple[bytes, str], tokenizer: tuple[bytes, str], max_bytes: int, n_rows: int
    ) -> None:
        """graph, tokenizer: the contents of each file, and its name for messages."""
        import onnxruntime
        from tokenizers import Tokenizer

        self.graph, self.tokenizer = graph, tokenizer
        self.max_bytes, self.n_rows = max_bytes, n_rows
        options = onnxruntime.SessionOptions()
        # A session with no threads of its own survives a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        with reading_saved(graph[1]):
            # That fused kernel takes several times as long as the two that it replaces.
            self._session = onnxruntime.InferenceSession(
                graph[0],
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        with reading_saved(tokenizer[1]):
            self._tokenizer = Tokenizer.from_buffer(tokenizer[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self.graph, self.tokenizer, self.max_bytes, self.n_rows)

    def scores(self, batch: Candidates) -> Floats:
        """A score for each candidate. Each Doc's targets must be in the order of the text."""
        parts = [outputs[0] for _, outputs in self.run(self.calls(batch), OUTPUTS[:1])]
        return np.concatenate(parts) if parts else np.zeros(0, dtype=np.float32)

    def run(
        self, calls: Iterable[Call], outputs: Sequence[str]
    ) -> Iterator[tuple[Call, list[Floats]]]:
        def answer(call: Call) -> tuple[Call, list[Floats]]:
            return call, self._session.run(outputs, call.inputs)

        rest = iter(calls)
        first = list(islice(rest, min(thread_count(), MAX_THREADS)))
        if len(first) < 2:
            yield from map(answer, chain(first, rest))
        else:
            # The threads start on the first calls while this one prepares the others.
            with ThreadPoolExecutor(len(first)) as pool:
                yield from pool.map(answer, chain(first, rest))

    def calls(self, batch: Candidates) -> Iterator[Call]:
        """A call for each window that holds a target's first token."""
        # Rows past the network's own were added by a user, and are scored elsewhere.
        rows = np.where(batch.rows < self.n_rows, batch.rows, 0) % (self.n_rows + N_NO_SENSE)
        firsts = [*batch.firsts.tolist(), len(rows)]
        target_offset = token_offset = 0
        for doc, doc_targets in zip(batch.docs, batch.targets, strict=True):
            if doc_targets:
                spans = batch.spans[target_offset : target_offset + len(doc_targets)] - token_offset
                cases, starts = letter_cases(doc)[spans[:, 0]], spans[:, 0].copy()
                for tokens, text, characters in windows(doc, self.max_bytes):
                    first, last = starts.searchsorted([tokens.start, tokens.stop]).tolist()
                    if first == last:
                        continue
                    encoding = self._tokenizer.encode(text)
                    targets = slice(target_offset + first, target_offset + last)
                    candidates = slice(firsts[targets.start], firsts[targets.stop])
                    offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int64)
                    # A target that runs past its window ends with it.
                    edges = np.minimum(spans[first:last], tokens.stop) - tokens.start - (0, 1)
                    arrays = (
                        np.array(encoding.ids, dtype=np.int64),
                        offsets.reshape(-1, 2),
                        characters,
                        characters[edges, (0, 1)],
                        cases[first:last],
                        batch.owners[candidates] - targets.start,
                        rows[candidates],
                    )
                    inputs = dict(zip(INPUTS, arrays, strict=True))
                    yield Call(doc, tokens, targets, candidates, inputs)
            target_offset += len(doc_targets)
            token_offset += len(doc)
