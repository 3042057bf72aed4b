"""The served R-GCN against PyTorch Geometric."""

import numpy as np
import onnx
import pytest
from torch_geometric.nn import RGCNConv

from argus.runtime.cache import exported
from argus.runtime.load import load_onnx
from argus.runtime.pretrained import locate_verified
from argus.runtime.torch_network import TorchNetwork
from argus.settings import Settings
from argus_detector.features import GRAPH_FEATURES, NODE_FEATURES, PROMPT_FEATURES, RELATIONS, embed
from argus_detector.model import DetectorModel
from argus_detector.service import DetectorStage
from processes import CYCLING

SPEC = DetectorStage.spec


@pytest.fixture(scope="module")
def served():
    return load_onnx(SPEC, Settings())


@pytest.fixture(scope="module")
def reference(served):
    """The shipped weights in PyG's standard layer, which is not the one that is exported."""
    model = DetectorModel.load(
        served.folder, locate_verified(served.folder.manifest.base, Settings().base_models)
    )
    for index, fast in enumerate(model.rgcn.layers):
        model.rgcn.layers[index] = RGCNConv(fast.in_channels, fast.out_channels, RELATIONS)
        model.rgcn.layers[index].load_state_dict(fast.state_dict())
    return model


@pytest.mark.parametrize(("nodes", "edges"), [(1, 0), (5, 0), (2, 1), (15, 28), (6, 200), (600, 1200)])
def test_onnx_matches_pyg(served, reference, nodes, edges):
    rng = np.random.default_rng(nodes + edges)
    inputs = {
        "embeddings": rng.normal(0, 0.05, (nodes, reference.embedder.width)).astype(np.float32),
        "node_features": rng.random((nodes, NODE_FEATURES), dtype=np.float32),
        "edge_index": rng.integers(nodes, size=(2, edges)),
        "edge_type": rng.integers(RELATIONS, size=edges),
        "graph_features": rng.random((1, GRAPH_FEATURES), dtype=np.float32),
        "prompt_features": rng.random((1, PROMPT_FEATURES), dtype=np.float32),
        "membership": np.ones((1, nodes), dtype=np.float32),
    }
    expected = TorchNetwork(reference, "cpu")("rgcn", **inputs)
    for _ in range(5):  # a scatter that races is right some of the time
        for got, wanted in zip(served.network("rgcn", **inputs), expected, strict=True):
            np.testing.assert_allclose(got, wanted, atol=1e-4)


def test_the_export_has_no_scatter_nd(served):
    graph = onnx.load(exported(SPEC, served.folder, Settings()) / "rgcn.onnx").graph
    assert "ScatterND" not in {node.op_type for node in graph.node}


def test_served_embeddings_match_sentence_transformers(served, reference):
    sentences = [sentence.strip() for sentence in CYCLING.split(".") if sentence.strip()]
    cosines = (
        embed(served.network, served.tokenizer, sentences) * reference.embedder.sentences.encode(sentences)
    ).sum(1)
    assert cosines.min() > 0.97
