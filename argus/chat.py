"""Questions to any OpenAI-compatible server (vLLM, llama.cpp, Ollama). Slow to import: import it lazily."""

import asyncio
from typing import Literal

import openai
from pydantic import BaseModel, Field, HttpUrl, ValidationError

from argus.errors import ArgusError, InvalidInputError

Cause = Literal["timeout", "cut_off", "error"]


class ChatError(ArgusError):
    """No usable answer came. The message holds nothing of the question or the reply."""

    def __init__(self, message: str, cause: Cause = "error") -> None:
        super().__init__(message)
        self.cause = cause


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    """What we read of a reply. The `openai` package would take any 200 for a completion."""

    choices: list[_Choice] = Field(min_length=1)


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Without those from OPENAI_* variables, which are meant for another server."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "argus"}


def _read[A: BaseModel](reply: bytes, answer: type[A]) -> A:
    try:
        choice = _Completion.model_validate_json(reply).choices[0]
    except ValidationError:
        raise ChatError("the chat server's reply is not a chat completion") from None
    if choice.finish_reason == "length":
        raise ChatError("the chat server's answer was cut off", "cut_off") from None
    try:
        return answer.model_validate_json(choice.message.content or "")
    except ValidationError:
        raise ChatError("the chat server's answer is not in the form that was asked for") from None


class Chat:
    def __init__(self, url: str, model: str, api_key: str = "") -> None:
        try:
            url = str(HttpUrl(url))
        except ValidationError:
            raise InvalidInputError("the chat server's URL must look like http://HOST:PORT/v1") from None
        if not (api_key.isascii() and api_key.strip().isprintable()):
            raise InvalidInputError("the chat server's API key must be one line of ASCII")
        self._model = model
        self._client = _Client(
            base_url=url,
            api_key=api_key.strip() or "none",  # the package insists on one
            timeout=None,  # its own would bound each read, not the call
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),  # essays go to `url` only
        )
        # The first use imports much of the package, which should not count against a call's time.
        self._completions = self._client.chat.completions.with_raw_response

    async def ask[A: BaseModel](
        self, instructions: str, data: BaseModel, answer: type[A], *, timeout: float, max_tokens: int
    ) -> A:
        """One try, of at most `timeout` seconds in all."""
        try:
            async with asyncio.timeout(timeout):
                reply = await self._completions.parse(
                    model=self._model,
                    messages=[
                        {"role": "system", "content": instructions},
                        {"role": "user", "content": data.model_dump_json()},
                    ],
                    response_format=answer,
                    temperature=0,
                    max_tokens=max_tokens,
                )
        # Always `from None`: a server's errors may quote the essay.
        except TimeoutError, openai.APITimeoutError:
            raise ChatError(f"the chat server did not answer in {timeout:g} s", "timeout") from None
        except openai.APIStatusError as error:
            raise ChatError(f"the chat server answered with status {error.status_code}") from None
        except openai.OpenAIError:
            raise ChatError("the connection to the chat server failed") from None
        return _read(reply.content, answer)

    async def close(self) -> None:
        await self._client.close()
