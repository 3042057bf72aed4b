"""Training the pair model."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from argus.runtime.arrays import pad
from argus.runtime.torch_network import TorchNetwork
from argus_parser.encoding import PAD
from argus_parser.labels import PAIR_CUES
from argus_parser.pairs.judge import PairJudge, encode_pair
from argus_parser.pairs.model import PairConfig, PairModel
from argus_training.int8 import speed_up
from argus_training.loop import DEVICE, Schedule, Source, fit, known_loss, tensor
from argus_training.pairs.examples import Pair
from argus_training.run import Run
from argus_training.scores import Matches

BASE = "cross-encoder/nli-MiniLM2-L6-H768"


def train_pairs(sources: Sequence[Source[Pair]], dev: Sequence[Pair], run: Run) -> None:
    model, tokenizer, manifest = run.begin(PairModel, BASE, PairConfig())
    speed_up(model.encoder)

    def loss(batch: list[Pair]) -> Tensor:
        ids, mask = pad([encode_pair(tokenizer, pair.first, pair.second) for pair in batch], PAD)
        targets = np.array([pair.targets for pair in batch], dtype=np.float32)
        return known_loss(model(tensor(ids), tensor(mask)), targets) / len(batch)

    def report() -> str:
        scores = PairJudge(TorchNetwork(model, DEVICE), tokenizer)([pair[:2] for pair in dev])
        said = []
        for cue, found, true in zip(PAIR_CUES, scores.T, np.array([p.targets for p in dev]).T, strict=True):
            matches = Matches()
            matches.add(set(np.flatnonzero((found > 0.5) & (true >= 0))), set(np.flatnonzero(true > 0)))
            said.append(f"{cue} {100 * matches.f1:.1f}")
        return ", ".join(said)

    schedule = Schedule(run.epochs, batch_size=16, seed=run.seed, adapter_rate=7e-4, head_rate=5e-4)
    fit(model, sources, loss, report, schedule, run.out, length=lambda pair: len(pair.first + pair.second))
    model.save(run.out, manifest)
