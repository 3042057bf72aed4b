"""Reviewing files in order, and printing each result as it comes."""

from contextlib import AsyncExitStack
from pathlib import Path

import grpc
from rich.console import Console

from argus import progress
from argus.client import Asked, AsyncClient, review_request
from argus.documents import read_essay
from argus.errors import InvalidInputError, StatusError
from argus.rendering import as_json, as_terminal, printable
from argus_cli.connection import connect


async def review_files(
    paths: list[str], format: str, gateway: str | None, models: Path | None, asked: Asked
) -> bool:
    """Whether every file got its review. The models load only once there is an essay to give them."""
    review_request("An essay.", **asked)  # a bad option is said once, and is no file's fault
    console, succeeded = Console(), True
    client: AsyncClient | None = None
    async with AsyncExitStack() as stack:
        for path in paths:
            name = printable(path)
            try:
                text = read_essay(path)
            except InvalidInputError as error:
                progress.console.print(f"argus: {name}: {error}")
                succeeded = False
                continue
            client = client or await stack.enter_async_context(connect(gateway, models))
            try:
                review = await client.review(text, **(asked | Asked(id=name)))
            except StatusError as error:
                if error.code == grpc.StatusCode.UNAVAILABLE:  # it would be the same for every file
                    raise
                progress.console.print(f"argus: {name}: {error}")
                succeeded = False
                continue
            if format == "json":
                print(as_json(review), flush=True)
            else:
                console.print(as_terminal(review), width=min(console.width, 100))
    return succeeded
