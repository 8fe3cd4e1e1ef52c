"""The OpenAPI file is current, and nothing that it allows or forbids makes the service fail."""

import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from jsonschema import validate
from schemathesis import GenerationMode

from bridge.openapi import document
from reconciler.shipped import shipped
from tests.support.http import Api

SPEC = json.loads((shipped("schemas") / "openapi.json").read_bytes())


def test_the_file_is_current_and_served(api):
    assert document() == SPEC, "run: python -m bridge.openapi > schemas/openapi.json"
    assert api.get("/api/openapi.json").json() == SPEC


def test_the_file_is_valid():
    schemathesis.openapi.from_dict(SPEC).validate()


@pytest.mark.parametrize("mode", GenerationMode)
def test_no_generated_request_is_a_fault(rig, mode):
    rig.apply("identities: {Brannoc: {race: dwarf, class: warrior}}")
    sent = []
    with Api(rig, raw=True) as api:
        for found in schemathesis.openapi.from_dict(SPEC).get_all_operations():
            operation = found.ok()
            if mode is GenerationMode.NEGATIVE and not (operation.body or operation.query):
                continue

            @settings(
                max_examples=12,
                derandomize=True,
                database=None,
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(generation_mode=mode))
            def send(case):
                request = case.as_transport_kwargs(base_url="http://testserver.local")
                key = request["headers"].get("Idempotency-Key", "")
                answer = api.request(
                    case.method,
                    request["url"],
                    "bridge" if case.path.startswith("/api/bridge") else "operator",
                    headers={"Idempotency-Key": key.encode()} if key else {},
                    params=request["params"],
                    content=case.body
                    if isinstance(case.body, bytes)
                    else json.dumps(case.body, default=repr),
                )
                sent.append(answer.status_code)
                assert answer.status_code < 500, answer.text
                if answer.is_error:
                    validate(answer.json(), SPEC["components"]["schemas"]["Error"])
                # What a route let in must not break the engine either.
                rig.engine.step()

            send()
    assert len(sent) > 100 and 429 not in sent
