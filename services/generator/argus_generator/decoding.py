"""Greedy decoding under each draft's constraint, for a batch of drafts."""

from collections.abc import Sequence

import numpy as np

from argus.runtime.arrays import Network, pad
from argus_generator.draft import END, START, Draft


def decode(network: Network, drafts: Sequence[Draft], embeddings: Sequence[Sequence[float]]) -> None:
    """Write each draft to its end."""
    ids, mask = pad([draft.prompt for draft in drafts])
    memory, mask = network("encoder", ids=ids, mask=mask, embedding=np.array(embeddings, dtype=np.float32))
    past = memory[..., :0, :]
    tokens = np.full((len(drafts), 1), START, dtype=np.int64)
    while any(draft.options for draft in drafts):
        allowed, real = pad([draft.allowed() or [END] for draft in drafts])
        logits, past = network(
            "decoder", ids=tokens, allowed=allowed[:, None], past=past, memory=memory, mask=mask
        )
        tokens = np.take_along_axis(allowed, np.where(real, logits[:, 0], -np.inf).argmax(1)[:, None], axis=1)
        for draft, token in zip(drafts, tokens[:, 0].tolist(), strict=True):
            draft.push(token)
