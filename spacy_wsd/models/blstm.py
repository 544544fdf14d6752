"""The network of "One Single Deep Bidirectional LSTM Network for Word Sense Disambiguation"."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

PADDING, UNKNOWN, DROPPED = range(3)
N_SPECIAL_WORDS = 3

Reading = Literal["inward", "outward", "shuffled", "dense"]


class ContextReader(nn.Module):
    """Two LSTMs, one for each side of the target, and their last states side by side.

    reading: "inward" reads towards the target, as the paper does. Its Table 4 also reads
    "outward", reads the words "shuffled", and swaps the LSTMs for "dense" layers.
    """

    def __init__(self, *, steps: int, features: int, width: int, reading: Reading) -> None:
        super().__init__()
        self.reading = reading
        self.sides = nn.ModuleList(
            nn.Linear(steps * features, width)
            if reading == "dense"
            else nn.LSTM(features, width, batch_first=True)
            for _ in range(2)
        )

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """Twice (candidates, steps, features), in the text's order -> (candidates, 2 * width)"""
        inputs = (left.flip(1), right) if self.reading == "outward" else (left, right.flip(1))
        states = [
            side(x.flatten(1)).relu() if self.reading == "dense" else side(x)[0][:, -1]
            for side, x in zip(self.sides, inputs, strict=True)
        ]
        return torch.cat(states, dim=1)


class CosineBLSTM(nn.Module):
    """Reads the cosines between one sense and each word of its context.

        c_m = cos(l_i, x_m)                       equations 1 and 2
        h = ReLU(W_h [h_left; h_right] + b_h)     equation 5
        z = W_out h + b_out                       equation 3 is sigmoid(z)

    The sigmoid is left to the loss. It changes no winner (equation 4).
    """

    vocabulary: Tensor

    def __init__(
        self,
        *,
        n_words: int,
        n_senses: int,
        embedding_width: int,
        context: int,
        hidden_width: int,
        reading: Reading,
        embedding_dropout: float,
        lstm_dropout: float,
        hidden_dropout: float,
        word_dropout: float,
        dropword: bool,
    ) -> None:
        super().__init__()
        self.context, self.word_dropout, self.dropword = context, word_dropout, dropword
        self.register_buffer("vocabulary", torch.zeros(n_words, dtype=torch.long))
        self.words = nn.Embedding(N_SPECIAL_WORDS + n_words, embedding_width, padding_idx=PADDING)
        self.senses = nn.Embedding(n_senses, embedding_width)
        self.embedding_dropout = nn.Dropout(embedding_dropout)
        self.reader = ContextReader(steps=context, features=1, width=hidden_width, reading=reading)
        self.classifier = nn.Sequential(
            nn.Dropout(lstm_dropout),
            nn.Linear(2 * hidden_width, hidden_width),
            nn.ReLU(),
            nn.Dropout(hidden_dropout),
            nn.Linear(hidden_width, 1),
        )
        nn.init.uniform_(self.senses.weight, -0.1, 0.1)
        nn.init.uniform_(self.words.weight[DROPPED:], -0.1, 0.1)
        nn.init.zeros_(self.words.weight[:DROPPED])
        self._initialize_lstms()

    def _initialize_lstms(self) -> None:
        # PyTorch's default scale barely passes one cosine on. These are Keras's defaults.
        for lstm in (m for m in self.modules() if isinstance(m, nn.LSTM)):
            input_weights, state_weights, bias, other_bias = lstm.parameters()
            nn.init.xavier_uniform_(input_weights)
            nn.init.orthogonal_(state_weights)
            nn.init.zeros_(other_bias)
            nn.init.ones_(nn.init.zeros_(bias).view(4, -1)[1])

    def forward(self, words: Tensor, places: Tensor, owners: Tensor, senses: Tensor) -> Tensor:
        """(words,), (targets, 2 * context) among them, (candidates,) twice -> (candidates,)"""
        words = words[places]
        if self.reader.reading == "shuffled":
            # When predicting, the order must depend on the context alone.
            keys = torch.rand_like(words.float()) if self.training else words * 48271 % 65537
            words = words.gather(1, keys.argsort(dim=1, stable=True))
        if self.training:
            dropped = (torch.rand_like(words.float()) < self.word_dropout) & (words != PADDING)
            words = words.masked_fill(dropped, DROPPED if self.dropword else PADDING)
        contexts = functional.normalize(self.embedding_dropout(self.words(words)), dim=-1)
        examined = functional.normalize(self.embedding_dropout(self.senses.weight[senses]), dim=-1)
        cosines = pairwise_products(contexts, examined[:, None], owners)
        scores: Tensor = self.classifier(self.reader(*cosines.split(self.context, dim=1)))
        return scores[:, 0]


def pairwise_products(contexts: Tensor, senses: Tensor, owners: Tensor) -> Tensor:
    """Each candidate's vectors times those of its target's context, without copying contexts.

    (targets, steps, width), (candidates, k, width), (candidates,) -> (candidates, steps, k)
    """
    places = torch.arange(len(owners), device=owners.device) - torch.searchsorted(owners, owners)
    n_targets, n_places, k = len(contexts), int(places.max()) + 1, senses.shape[1]
    slots = owners * n_places + places
    padded = senses.new_zeros(n_targets * n_places, *senses.shape[1:]).index_copy_(0, slots, senses)
    products = padded.view(n_targets, n_places * k, -1) @ contexts.transpose(1, 2)
    return products.view(n_targets * n_places, k, -1).index_select(0, slots).transpose(1, 2)
