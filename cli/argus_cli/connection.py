"""A client for the commands that need reviews."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from argus.client import AsyncClient


@asynccontextmanager
async def connect(gateway: str | None, models: Path | None) -> AsyncIterator[AsyncClient]:
    """To the given gateway, or else to the four servers started in this process."""
    async with AsyncExitStack() as stack:
        if gateway is None:
            from argus.settings import read_settings
            from argus_cli.cluster import running

            gateway = await stack.enter_async_context(
                running(None, read_settings(models=models, drain_seconds=0))
            )
        yield await stack.enter_async_context(AsyncClient(gateway))
