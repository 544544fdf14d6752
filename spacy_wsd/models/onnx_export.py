"""A trained encoder and sense head as one ONNX graph. Needs the `transformers` extra."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from .onnx_network import INPUTS, OUTPUTS
from .pooling import mean_over_overlaps
from .sense_head import SenseHead

OPSET = 20


class _Encoder(nn.Module):
    """One window, so no padding and no mask."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        encoder.set_attn_implementation("eager")

    def forward(self, pieces: Tensor) -> Tensor:
        return torch.as_tensor(self.encoder(input_ids=pieces[None]).last_hidden_state[0])


class _Head(nn.Module):
    """The head's own scorer, with every sense vector worked out and stored as int8."""

    vectors: Tensor
    scales: Tensor
    concepts: Tensor
    biases: Tensor
    capitalised: Tensor

    def __init__(self, head: SenseHead) -> None:
        super().__init__()
        self.scorer = head.scorer
        concepts = torch.arange(len(head.features)).split(10_000)
        vectors = torch.cat([head.sense_vectors(part) for part in concepts])
        scales = vectors.abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
        self.register_buffer("vectors", (vectors / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        self.register_buffer("concepts", head.concepts.int())
        self.register_buffer("biases", head.biases(torch.arange(len(head.concepts))))
        self.register_buffer("capitalised", head.capitalised)

    def forward(
        self,
        states: Tensor,  # (pieces, width)
        piece_spans: Tensor,  # (pieces, 2) in characters
        token_spans: Tensor,  # (tokens, 2) in characters
        target_spans: Tensor,  # (targets, 2) in characters
        cases: Tensor,
        owners: Tensor,
        rows: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        tokens = mean_over_overlaps(token_spans, piece_spans, states)
        targets = mean_over_overlaps(target_spans, token_spans, tokens)
        concepts = self.concepts.index_select(0, rows)
        vectors = self.vectors.index_select(0, concepts).float() * self.scales.index_select(
            0, concepts
        )
        by_row = self.biases.index_select(0, rows), self.capitalised.index_select(0, rows)
        return self.scorer(targets, cases, owners, vectors, *by_row), targets, tokens


def export_networks(encoder: Any, head: SenseHead) -> Iterator[bytes]:
    """First with all of the encoder in int8, and then with its most fragile layers spared.

    The head is never quantised, so that targets do not affect each other.
    """
    states = torch.zeros(7, encoder.config.hidden_size)
    spans = [torch.zeros(n, 2, dtype=torch.long) for n in (7, 5, 3)]
    numbers = [torch.zeros(n, dtype=torch.long) for n in (3, 9, 9)]
    with torch.no_grad(), _quiet():
        front = _trace(
            _Encoder(deepcopy(encoder).cpu()), [torch.full((7,), 5)], INPUTS[:1], ["states"]
        )
        scorer = _Head(deepcopy(head).cpu().eval())
        back = _trace(scorer, [states, *spans, *numbers], ["head_states", *INPUTS[1:]], OUTPUTS)
    back = onnx.compose.add_prefix(back, "head/", rename_inputs=False, rename_outputs=False)
    # The layers that follow an activation meet outliers, which crush an int8 scale.
    narrowing = {
        x.name for x in front.graph.initializer if len(x.dims) == 2 and x.dims[0] > x.dims[1]
    }
    fragile = [
        n.name for n in front.graph.node if n.op_type == "MatMul" and n.input[1] in narrowing
    ]
    for spared in ([], fragile):
        with _quiet():
            quantised = _quantise(deepcopy(front), spared)
        back.ir_version = quantised.ir_version
        yield onnx.compose.merge_models(
            quantised, back, [("states", "head_states")]
        ).SerializeToString()


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporters advise on matters that do not apply."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _trace(
    module: nn.Module, inputs: list[Tensor], input_names: Any, output_names: Any
) -> onnx.ModelProto:
    program = torch.onnx.export(
        module.eval(),
        tuple(inputs),
        input_names=input_names,
        output_names=output_names,
        dynamic_shapes=[{0: torch.export.Dim.DYNAMIC} for _ in inputs],
        opset_version=OPSET,
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # Annotations hold stack traces with local paths, and shapes that quantising makes stale.
    graph: Any = model.graph
    del graph.value_info[:]
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    return model


def _quantise(model: onnx.ModelProto, spared: list[str]) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        # Seven-bit weights cannot saturate on processors without VNNI.
        quantize_dynamic(
            model,
            path,
            nodes_to_exclude=spared,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        return onnx.load(path)
