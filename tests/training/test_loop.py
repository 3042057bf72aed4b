import pytest
import torch
from torch import nn

from argus.runtime.model import StageModel
from argus_training.loop import Schedule, Source, fit


class Line(StageModel):
    def __init__(self):
        super().__init__(None, {})
        torch.manual_seed(0)
        self.net = nn.Sequential(nn.Linear(1, 4), nn.Dropout(0.2), nn.Linear(4, 1))

    def parts(self):
        return {}


def train(out, seed=0, stop_after=None):
    model, epochs = Line(), []

    def loss(batch):
        inputs = torch.tensor(batch)[:, None]
        return (model.net(inputs) - 2 * inputs).square().mean()

    def report():
        epochs.append(None)
        if len(epochs) == stop_after:
            raise KeyboardInterrupt
        return ""

    fit(
        model,
        [Source([n / 10 for n in range(10)], 7)],
        loss,
        report,
        Schedule(epochs=4, batch_size=3, seed=seed),
        out,
    )
    return [parameter.tolist() for parameter in model.parameters()], len(epochs)


def test_the_seed_decides_the_weights(tmp_path):
    assert train(tmp_path) == train(tmp_path) != train(tmp_path, seed=1)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    weights, _ = train(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, stop_after=3)
    assert train(tmp_path) == (weights, 1)


def test_a_source_gives_every_example_before_it_repeats_one():
    taken = [example for epoch in (1, 2, 3) for example in Source(range(10), 4).take(epoch)]
    assert sorted(taken[:10]) == list(range(10))
    assert taken[10:] == taken[:2]
