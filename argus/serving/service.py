"""What a service gives the kit."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from google.protobuf.descriptor import ServiceDescriptor

# A handler takes the request and the seconds until the caller's deadline, if it has one.
Handler = Callable[[Any, float | None], Awaitable[Any]]


class Service(ABC):
    name: str
    descriptor: ServiceDescriptor

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """By the RPC's name."""

    async def warm_up(self) -> None:  # noqa: B027 - optional
        """Awaited before the service reports that it is ready."""

    async def close(self) -> None:  # noqa: B027 - optional
        """Awaited after the last call has been answered."""
