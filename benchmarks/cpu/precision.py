"""What int8 costs in accuracy."""

from functools import partial

from argus.errors import InvalidInputError
from argus.runtime.load import load_onnx
from argus.settings import Settings
from benchmarks.backends import Loader, on_pytorch, stage_on
from benchmarks.cpu.bench import Bench
from benchmarks.figures import row, table


def precision(bench: Bench) -> None:
    from argus.runtime.torch_network import TorchNetwork
    from argus_training.corpora.public import Corpora
    from argus_training.corpora.split import Role
    from benchmarks.accuracy import parser_scores

    if not (essays := Corpora(bench.aae).aae(Role.TEST)[: len(bench.essays)]):
        raise InvalidInputError("this section needs the AAE corpus: give --aae")

    def scores(loader: Loader) -> dict[str, float]:
        matches = parser_scores(stage_on(loader, "parser", Settings()), essays)
        return {name: 100 * found.f1 for name, found in matches.items()}

    int8, fp32 = scores(load_onnx), scores(on_pytorch(partial(TorchNetwork, device="cpu")))
    table(f"F1 on {len(essays)} of AAE's test essays", "fp32", "int8", "Change")
    for name in fp32:
        row(name.capitalize(), f"{fp32[name]:.1f}", f"{int8[name]:.1f}", f"{int8[name] - fp32[name]:+.1f}")
