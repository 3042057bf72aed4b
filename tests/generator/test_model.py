import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from argus.runtime.pretrained import locate_verified
from argus.settings import Settings
from argus_generator.model import GeneratorModel
from argus_generator.service import GeneratorStage

PROMPT = torch.tensor([[71, 1712, 19, 30, 8, 6928, 1]])
TARGET = torch.tensor([[0, 37, 1712, 19]])
ALLOWED = torch.arange(200).expand(1, 4, 200)


@pytest.fixture(scope="module")
def folder():
    return GeneratorStage.spec.folder(Settings())


@pytest.fixture(scope="module")
def base(folder):
    return locate_verified(folder.manifest.base, Settings().base_models)


@pytest.fixture(scope="module")
def trained(folder, base):
    return GeneratorModel.load(folder, base)


def encode(model, value):
    return model.encoder(PROMPT, torch.ones_like(PROMPT), torch.full((1, model.config.embedding_size), value))


def logits(model, memory, mask):
    return model.decoder(TARGET, ALLOWED, memory[..., :0, :], memory, mask)[0]


def test_untrained_and_without_the_embedding_it_is_the_plain_t5(base):
    model = GeneratorModel(base, {"embedding_size": 4}).eval()
    memory, mask = encode(model, 0.0)
    mask[:, 0] = 0
    expected = AutoModelForSeq2SeqLM.from_pretrained(base)(PROMPT, decoder_input_ids=TARGET).logits[..., :200]
    torch.testing.assert_close(logits(model, memory, mask), expected, atol=1e-3, rtol=0)


def test_steps_with_the_cache_equal_one_whole_pass(trained):
    memory, mask = encode(trained, 0.5)
    past, steps = memory[..., :0, :], []
    for step in range(TARGET.shape[1]):
        scores, past = trained.decoder(TARGET[:, [step]], ALLOWED[:, [step]], past, memory, mask)
        steps.append(scores)
    torch.testing.assert_close(torch.cat(steps, 1), logits(trained, memory, mask), atol=1e-3, rtol=0)


def test_the_flaw_embedding_reaches_the_output(trained):
    assert (
        logits(trained, *encode(trained, 0.0)) - logits(trained, *encode(trained, 1.0))
    ).abs().max() > 0.01
