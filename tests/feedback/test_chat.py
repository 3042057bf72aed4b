import json
import logging
import socket
import traceback
from typing import Literal

import pytest
from pydantic import BaseModel

from argus.chat import Chat, ChatError
from argus.errors import InvalidInputError

ESSAY = "My cousin Zebulon lives in Paris."


class Question(BaseModel):
    essay: str


class Answer(BaseModel):
    city: Literal["Lima", "Paris", "Tokyo"]


async def ask(url, model="any", key="", timeout=120, max_tokens=40):
    chat = Chat(url, model, key)
    try:
        question = Question(essay=ESSAY)
        return await chat.ask("Name the city.", question, Answer, timeout=timeout, max_tokens=max_tokens)
    finally:
        await chat.close()


async def failure(*arguments, **options):
    with pytest.raises(ChatError) as caught:
        await ask(*arguments, **options)
    assert "Zebulon" not in "".join(traceback.format_exception(caught.value))
    return caught.value.cause, str(caught.value)


async def test_a_real_model_reads_the_data_and_answers_in_the_form_asked_for(chat_server):
    assert await ask(chat_server.url, chat_server.model) == Answer(city="Paris")


async def test_a_real_answer_that_is_cut_off_is_told_from_a_broken_server(chat_server):
    said = await failure(chat_server.url, chat_server.model, max_tokens=2)
    assert said == ("cut_off", "the chat server's answer was cut off")


async def test_the_instructions_and_the_data_travel_apart(scripted_chat):
    scripted_chat.reply = {"city": "Lima"}
    assert await ask(scripted_chat.url, "large", "secret\n") == Answer(city="Lima")
    [request] = scripted_chat.requests
    system, user = request.body["messages"]
    assert system == {"role": "system", "content": "Name the city."}
    assert (user["role"], json.loads(user["content"])) == ("user", {"essay": ESSAY})
    assert [request.body[name] for name in ("model", "temperature", "max_tokens")] == ["large", 0, 40]
    assert request.body["response_format"]["json_schema"]["schema"]["required"] == ["city"]
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")


@pytest.mark.parametrize(
    ("status", "reply", "said"),
    [
        (500, json.dumps({"error": ESSAY}).encode(), "status 500"),
        (429, ESSAY.encode(), "status 429"),
        (307, b"", "status 307"),
        (200, f"<html>{ESSAY}</html>".encode(), "not a chat completion"),
        (200, b"\xff\xfe", "not a chat completion"),
        (200, b"null", "not a chat completion"),
        (200, b'{"choices": []}', "not a chat completion"),
        (200, b'{"choices": [{"message": {"content": null}}]}', "not in the form"),
        (200, ESSAY, "not in the form"),
        (200, {"city": ESSAY}, "not in the form"),
    ],
)
async def test_a_bad_reply_is_one_error_that_quotes_nothing(scripted_chat, caplog, status, reply, said):
    for name in (None, "openai"):  # OPENAI_LOG=debug sets the second
        caplog.set_level(logging.DEBUG, name)
    scripted_chat.status, scripted_chat.reply = status, reply
    scripted_chat.headers["Location"] = f"{scripted_chat.url}/elsewhere"
    cause, message = await failure(scripted_chat.url)
    assert (cause, len(scripted_chat.requests)) == ("error", 1)
    assert said in message
    assert "HTTP Response" in caplog.text
    assert "Zebulon" not in caplog.text


@pytest.mark.parametrize("header", [{"Content-Length": 9999}, {"Content-Encoding": "gzip"}])
async def test_a_reply_that_breaks_in_transit_is_an_error(scripted_chat, header):
    scripted_chat.headers |= header
    assert await failure(scripted_chat.url) == ("error", "the connection to the chat server failed")


async def test_a_slow_server_is_a_time_out(scripted_chat):
    scripted_chat.delay = 600
    said = await failure(scripted_chat.url, timeout=0.1)
    assert said == ("timeout", "the chat server did not answer in 0.1 s")


async def test_a_server_that_is_down_is_an_error():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        said = await failure(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
    assert said == ("error", "the connection to the chat server failed")


@pytest.mark.parametrize("key", ["", "ours"])
async def test_openai_variables_are_never_sent(scripted_chat, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: Bearer private")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{scripted_chat.url}/private")
    scripted_chat.reply = {"city": "Lima"}
    await ask(scripted_chat.url, key=key)
    [request] = scripted_chat.requests
    assert "private" not in f"{request.path} {request.headers} {request.body}"


@pytest.mark.parametrize(
    ("url", "key", "said"),
    [
        ("", "", "URL"),
        ("host:8000/v1", "", "URL"),
        ("http://host:port", "", "URL"),
        ("http://host", "clé", "key"),
    ],
)
def test_a_bad_url_or_key_is_refused_at_once(url, key, said):
    with pytest.raises(InvalidInputError, match=said):
        Chat(url, "any", key)
