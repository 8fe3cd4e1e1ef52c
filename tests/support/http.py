"""The HTTP service over a rig, with no socket.

    from tests.support.http import api  # the fixture; or `with Api(rig) as api`

    api.get("/api/status", "viewer")
    api.post("/api/approve", "operator", json={"id": "9f2c41d07a3e"})

The second argument is a role, any other token, or None. Cookies are kept between requests.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partialmethod

import pytest
from litestar.testing import TestClient

from bridge.access import Tokens
from bridge.app import create_app
from bridge.service import Service
from reconciler.engine.operator.lane import OperatorLane
from reconciler.engine.residents.scheduler import Residents

TOKENS = {role: f"{role}-token-for-tests" for role in ("bridge", "operator", "viewer", "resident")}
WEBHOOK_SECRET = "webhook-secret-for-tests"


class Api:
    """It serves the rig's present engine, so make another after `rig.start_engine()`."""

    def __init__(self, rig, *, residents=None, soap=None, raw=False, viewer_whispers=True):
        self.rig = rig
        self.engine = rig.engine or rig.start_engine()
        tokens = Tokens(**TOKENS, webhook_secret=WEBHOOK_SECRET)
        residents = residents or Residents(self.engine, None)
        lane = OperatorLane(self.engine, soap, raw=raw)
        self.service = Service(self.engine, tokens, residents, lane, viewer_whispers)
        self.app = create_app(self.service)
        self.client = TestClient(self.app)
        self._caller = ThreadPoolExecutor(1)

    def __enter__(self):
        self.client.__enter__()
        return self

    def __exit__(self, *error):
        self._caller.shutdown()
        self.client.__exit__(*error)

    def request(self, method, path, token=None, *, headers=None, **options):
        """The clock stands still, and the engine turns only when the route waits for it."""
        sent = {"Authorization": f"Bearer {TOKENS.get(token, token)}"} if token else {}
        answer = self._caller.submit(
            self.client.request, method, path, headers=sent | (headers or {}), **options
        )
        while not wait([answer], 0.002).done:
            if self.engine._calls:
                self.engine.step()
        return answer.result()

    get = partialmethod(request, "GET")
    post = partialmethod(request, "POST")
    delete = partialmethod(request, "DELETE")


@pytest.fixture
def api(rig):
    with Api(rig) as served:
        yield served
