import json
import socket

import pytest

from argus.client import Client
from processes import CYCLING, EXAMPLES, UNIFORMS, Server, argus, environment

ESSAY = EXAMPLES / "school-uniforms.txt"


def assert_fails_in_one_line(result, cause):
    assert result.returncode == 1
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    assert line.startswith("argus: ")
    assert cause in line


def test_review_needs_no_running_service(stages):
    result = argus("review", ESSAY)
    assert (result.returncode, result.stderr) == (0, "")
    tree, comments = result.stdout.split("What to do next")
    assert "Thesis: " in tree
    assert "── Claim: uniforms reduce bullying" in tree
    assert "1. Vague evidence" in comments


def test_json_is_one_review_a_line_in_order_with_defaults(gateway):
    result = argus("review", ESSAY, "-", "--format", "json", "--gateway", gateway.address, stdin=CYCLING)
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["text"], second["text"]) == (str(ESSAY), UNIFORMS, CYCLING)
    assert (second["flaws"], second["comments"], second["quality"]) == ([], [], [])
    assert first["graph"]["components"][0]["semantic_type"] == "SEMANTIC_TYPE_POLICY"
    assert first["graph"]["ignored"][0]["span"]["start"] == 0
    assert first["comments"][0]["flaw_kind"] == "FLAW_KIND_VAGUE_EVIDENCE"


def test_a_bad_file_is_named_and_the_rest_are_reviewed(gateway, tmp_path):
    result = argus("review", tmp_path / "gone.txt", ESSAY, "--format", "json", "--gateway", gateway.address)
    assert result.returncode == 1
    assert "gone.txt: cannot be read" in result.stderr
    assert json.loads(result.stdout)["text"] == UNIFORMS


def test_an_essay_cannot_control_the_terminal(gateway):
    essay = UNIFORMS.replace("ninety pounds", "ninety [/bold] \x1b[2J\x07pounds")
    result = argus("review", "-", "--gateway", gateway.address, stdin=essay)
    assert "[/bold]" in result.stdout
    assert not {"\x1b", "\x07"} & set(result.stdout)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("", [], "text is empty"),
        (" \n", [], "text is blank"),
        ("a" * 50_001, [], "the limit is 50,000"),
        (UNIFORMS, ["--min-branches", "0"], "min_branches is 0"),
        (UNIFORMS, ["--models", "nowhere"], "nowhere holds no trained"),
    ],
    ids=["empty", "blank", "long", "option", "models"],
)
def test_bad_input_gets_one_line(text, flags, cause):
    assert_fails_in_one_line(argus("review", "-", *flags, stdin=text), cause)


def test_a_model_that_cannot_be_downloaded_gets_one_line(tmp_path):
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        unreachable = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
        }
        result = argus(
            "review", ESSAY, env=environment(cache_dir=tmp_path / "cache", base_models="") | unreachable
        )
    assert_fails_in_one_line(result, "cannot download FacebookAI/roberta-base")


def test_a_gateway_that_is_down_gets_one_line():
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        result = argus("review", ESSAY, ESSAY, "--gateway", f"127.0.0.1:{nobody.getsockname()[1]}")
    assert_fails_in_one_line(result, "UNAVAILABLE")


def test_a_taken_port_gets_one_line(gateway):
    port = gateway.metrics_url.split(":")[2].removesuffix("/metrics")
    assert_fails_in_one_line(argus("serve", "gateway", "--metrics-port", port), "cannot listen")


def test_serve_with_no_name_runs_all_four_and_stops_cleanly(stages, tmp_path):
    with Server(tmp_path) as server, Client(server.address) as client:
        assert server.address.startswith("127.0.0.1:")
        assert len(client.review(UNIFORMS).stages) == 3
    assert server.process.returncode == 0


def test_an_ascii_locale_still_gets_its_review(gateway):
    result = argus(
        "review", ESSAY, "--gateway", gateway.address, env=environment() | {"PYTHONIOENCODING": "ascii"}
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "1. Vague evidence" in result.stdout
