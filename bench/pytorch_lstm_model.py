"""The attentional LSTM translator in stock PyTorch operations.

Dropout on the recurrent state rules out nn.LSTM, so the cells are stepped in Python.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from workload_lstm import DIM, DROPOUT


def lstm_cell(inputs: int, hidden: int) -> nn.LSTMCell:
    cell = nn.LSTMCell(inputs, hidden)
    cell.bias_hh = None  # xtrain's cells have one bias.
    return cell


def dropout_mask(sentences: int, width: int, training: bool) -> Tensor:
    """One mask for each sentence, to be used at every step."""
    return functional.dropout(torch.ones(sentences, width), DROPOUT, training)


class EncoderDirection(nn.Module):
    def __init__(self, backwards: bool) -> None:
        super().__init__()
        self.backwards = backwards
        self.cell = lstm_cell(DIM, DIM // 2)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Takes [time, batch, dim]; gives the states, [batch, time, dim / 2], and the last h, c."""
        time, size, _ = x.shape
        steps = (x * dropout_mask(size, DIM, self.training)).unbind()
        h_mask = dropout_mask(size, DIM // 2, self.training)
        h = c = torch.zeros(size, DIM // 2)
        shortest = int(real.sum(1).min())
        states = [h] * time
        for t in reversed(range(time)) if self.backwards else range(time):
            new_h, new_c = self.cell(steps[t], (h * h_mask, c))
            if t < shortest:
                h, c = new_h, new_c
            else:  # Padding carries the state through.
                h, c = new_h.where(real[:, t, None], h), new_c.where(real[:, t, None], c)
            states[t] = h
        return torch.stack(states, dim=1), h, c


class LstmTranslator(nn.Module):
    def __init__(self, src_vocab_size: int, trg_vocab_size: int) -> None:
        super().__init__()
        self.src_embedding = nn.Embedding(src_vocab_size, DIM)
        self.trg_embedding = nn.Embedding(trg_vocab_size, DIM)
        for embedding in (self.src_embedding, self.trg_embedding):
            nn.init.normal_(embedding.weight, std=DIM**-0.5)
        self.directions = nn.ModuleList([EncoderDirection(False), EncoderDirection(True)])
        self.key = nn.Linear(DIM, DIM)
        self.query = nn.Linear(DIM, DIM, bias=False)
        self.score = nn.Linear(DIM, 1, bias=False)
        self.cell = lstm_cell(2 * DIM, DIM)
        self.output = nn.Sequential(
            nn.Linear(2 * DIM, DIM), nn.Tanh(), nn.Linear(DIM, trg_vocab_size)
        )

    def forward(self, src: Tensor, src_real: Tensor, trg: Tensor, trg_real: Tensor) -> Tensor:
        """Takes [batch, time] ids and masks of the real tokens; gives [real tokens, vocab]."""
        # With the longest target first, finished sentences leave the batch by a slice.
        order = trg_real.sum(1).argsort(descending=True, stable=True)
        src_real, running = src_real[order], trg_real[order].T
        x = self.src_embedding(src[order].T)
        halves = zip(*(direction(x, src_real) for direction in self.directions), strict=True)
        memory, h, c = (torch.cat(pair, dim=-1) for pair in halves)
        steps = self.trg_embedding(trg[order].T[running]).split(running.sum(1).tolist())
        states = self.decode(steps, memory, src_real, h, c)

        # The states lie step after step, and the labels sentence after sentence.
        places = torch.arange(trg.numel()).view_as(trg)[order].T[running]
        return self.output(states.index_select(0, places.argsort()))

    def decode(
        self, steps: tuple[Tensor, ...], memory: Tensor, src_real: Tensor, h: Tensor, c: Tensor
    ) -> Tensor:
        """Takes each step's embeddings, [running sentences, dim]; gives rows of [h; context]."""
        keys = self.key(memory)
        hidden = torch.where(src_real, 0.0, -torch.inf)
        x_mask = dropout_mask(len(h), 2 * DIM, self.training)
        h_mask = dropout_mask(len(h), DIM, self.training)
        context = torch.zeros_like(h)
        states = []
        for embedded in steps:
            size = len(embedded)
            if size < len(h):
                h, c, context, keys, memory = (x[:size] for x in (h, c, context, keys, memory))
            x = torch.cat([embedded, context], dim=1) * x_mask[:size]
            h, c = self.cell(x, (h * h_mask[:size], c))
            scores = self.score((keys + self.query(h)[:, None]).tanh_()).squeeze(2)
            weights = (scores + hidden[:size]).softmax(dim=1)
            context = torch.bmm(weights[:, None], memory).squeeze(1)
            states.append(torch.cat([h, context], dim=1))
        return torch.cat(states)
