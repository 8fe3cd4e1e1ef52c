"""Requests and errors of the `openai` provider. The refusals are as those servers word them."""

import json
from dataclasses import replace

import jsonschema
import pytest

from realmctl.doctor.services import check_openai
from reconciler.model.realm import Residents
from reconciler.residents.model_calls import Overloaded, Unavailable
from reconciler.residents.openai import api_root
from reconciler.residents.providers import Models, choice_in
from reconciler.residents.situation import Heard
from tests.residents.test_choices import ALONE, ZAKU
from tests.support.residents import completions

__all__ = ["completions"]

SETTINGS = Residents(provider="openai", model="tiny")
ASKED = replace(ALONE, heard=Heard(ZAKU, "hello", True, 9000, direct=True))


def refusal(message, status=400):
    return status, json.dumps({"error": {"message": message}}).encode()


def ask(server, key=None):
    return Models(server.url, key).ask(SETTINGS, ASKED)


@pytest.mark.parametrize(
    "given,root",
    [
        ("http://llm.example:8080", "http://llm.example:8080/v1"),
        ("http://llm.example/v1", "http://llm.example/v1"),
        ("https://llm.example/api/v1/chat/completions", "https://llm.example/api/v1"),
        ("https://llm.example/v1beta/openai", "https://llm.example/v1beta/openai"),
        ("https://v1.example/openai", "https://v1.example/openai/v1"),
    ],
)
def test_the_url_is_taken_as_each_manual_gives_it(given, root):
    assert api_root(given) == root


def test_the_schema_keeps_the_rules_of_strict_output(completions):
    assert ask(completions).tokens == 100
    [request] = completions.requests
    assert (request["path"], request["model"]) == ("/v1/chat/completions", "tiny")
    assert "Authorization" not in request["headers"]
    schema = request["response_format"]["json_schema"]["schema"]
    assert (schema["type"], schema["additionalProperties"]) == ("object", False)
    assert schema["required"] == list(schema["properties"])
    answer = {"intent": "whisper", "text": "Aye.", "zone": None, "activity": None}
    jsonschema.validate(answer, schema)
    assert "nothing" not in schema["properties"]["intent"]["enum"]


OBJECTIONS = {
    "max_tokens": "'max_tokens' is not supported with this model. Use 'max_completion_tokens'",
    "maxLength": "Invalid schema for response_format 'choice': 'maxLength' is not permitted",
    "json_schema": "This response_format type is unavailable now",
    "response_format": "Unrecognized request argument supplied: response_format",
}


@pytest.mark.parametrize("unknown,message", OBJECTIONS.items(), ids=list(OBJECTIONS))
def test_what_a_server_does_not_take_is_left_out_from_then_on(completions, unknown, message):
    completions.objection = lambda request: (
        f'"{unknown}"' in json.dumps(request) and refusal(message)
    )
    models = Models(completions.url, None)
    assert choice_in(models.ask(SETTINGS, ASKED)).text == "Aye."
    tries = len(completions.requests)
    models.ask(SETTINGS, ASKED)
    assert 1 < tries == len(completions.requests) - 1


def test_thoughts_and_a_fence_around_the_answer_are_dropped(completions):
    completions.content = '<think>Hm.</think>\n```json\n{"intent": "say", "text": "Hail"}\n```'
    assert choice_in(ask(completions)).text == "Hail"


FAILURES = {
    "does not exist": refusal("The model `tiny` does not exist", 404),
    "No models loaded": (400, b'{"error": "No models loaded"}'),
    "context length": (400, b'{"object": "error", "message": "over the context length"}'),
    "no reason": (502, b"<html>Bad Gateway</html>"),
    "no chat completion": (200, b'{"choices": []}'),
    "declined": (200, b'{"choices": [{"message": {"content": null, "refusal": "No."}}]}'),
    "out of tokens": (200, b'{"choices": [{"message": {}, "finish_reason": "length"}]}'),
    "HTTP 307": (307, b"", ("Location", "/elsewhere")),
}


def test_each_failure_names_its_cause_after_one_request(completions):
    for words, completions.raw in FAILURES.items():
        with pytest.raises(Unavailable, match=words):
            ask(completions)
    assert len(completions.requests) == len(FAILURES)


def test_a_429_says_how_long_to_rest(completions):
    rests = []
    for completions.raw in (
        (429, b"", ("retry-after-ms", "1500"), ("Retry-After", "2")),
        (429, b"", ("Retry-After", "soon")),
        (429, b"", ("Retry-After", "1e9")),
        (429, b'{"error": {"code": "insufficient_quota"}}'),
    ):
        with pytest.raises(Overloaded) as caught:
            ask(completions)
        rests.append(caught.value.rest_s)
    assert rests == [1.5, 60, 3600, 600]


def test_a_key_that_cannot_be_sent_is_not_quoted(completions):
    with pytest.raises(Unavailable, match="LLM_API_KEY") as caught:
        ask(completions, "secret ü")
    assert "secret" not in caught.value.one_line


def test_doctor_asks_only_for_the_list_of_models(completions):
    def code(reply, model="tiny"):
        completions.raw = reply
        return check_openai(completions.url, model, "key").code

    two = (200, b'{"data": [{"id": "tiny"}, {"id": "big"}]}')
    assert code(two) == code((200, b'{"data": [{"id": "a.gguf"}]}'), None) == "openai.works"
    assert code(two, "other") == code(two, None) == "openai.no_model"
    assert code((401, b"")) == "openai.bad_key"
    assert code((404, b"")) == "openai.no_list"
    assert {each["path"] for each in completions.requests} == {"/v1/models"}
    assert check_openai(None, None, None).code == "openai.unset"
