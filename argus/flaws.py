"""The kinds of flaw, and their names."""

from typing import TypeAlias

from argus.v1 import feedback_pb2 as pb

Kind: TypeAlias = pb.FlawKind.ValueType
# The order of the flaw embedding's indicators, and of the detector's scores.
KINDS: tuple[Kind, ...] = tuple(kind for kind in pb.FlawKind.values() if kind)


def flaw_name(kind: Kind) -> str:
    """As in "unsupported_claim"."""
    return pb.FlawKind.Name(kind).removeprefix("FLAW_KIND_").lower()


def flaw_kind(name: str) -> Kind:
    return pb.FlawKind.Value(f"FLAW_KIND_{name.upper()}")
