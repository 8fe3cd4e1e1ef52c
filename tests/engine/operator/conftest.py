import pytest

from tests.support.commands import on_rig, realmctl, spawn
from tests.support.http import Api

__all__ = ["on_rig", "realmctl", "spawn"]


class LaneApi(Api):
    def send(self, key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        return self.post("/api/ale/operator", "operator", json=body, headers=headers)

    def operation(self, id_):
        return self.get(f"/api/operations/{id_}", "operator").json()

    def wait(self, answer):
        assert answer.status_code == 202, answer.text
        id_ = answer.json()["id"]
        self.rig.until(lambda: self.operation(id_)["done"])
        return self.operation(id_)

    def do(self, **body):
        return self.wait(self.send(**body))


@pytest.fixture
def open_lane():
    return LaneApi


@pytest.fixture
def lane(rig):
    rig.world.add_human("Zaku", online=True)
    with LaneApi(rig) as served:
        yield served
