"""A command's call to the running service, as the operator."""

import httpx

from bridge.access import ACTOR_HEADER
from realmctl.realm import actor
from realmctl.settings import Settings
from reconciler.model.errors import RealmctlError
from reconciler.model.journal import Json

_CONNECT_TIMEOUT_S = 5


def post(
    settings: Settings, route: str, body: Json, *, expecting: str, wait_s: float
) -> Json | None:
    """The reply, which has the field `expecting`. None if nothing listens, so nothing was sent.

    That is no error, because a service that was killed leaves its heartbeat for a while.
    """
    if not settings.operator_token:
        raise RealmctlError("ALE_OPERATOR_TOKEN is not set", "set it to the running service's")
    try:
        reply: Json = httpx.post(
            settings.url + route,
            json=body,
            headers={
                b"Authorization": f"Bearer {settings.operator_token}".encode(),
                ACTOR_HEADER.encode(): actor().encode("ascii", "ignore"),
            },
            timeout=httpx.Timeout(_CONNECT_TIMEOUT_S, read=wait_s),
            # A proxy from the environment would be shown the token.
            trust_env=False,
        ).json()
        if expecting not in reply:
            raise RealmctlError(reply["message"], reply["hint"])
    except (httpx.ConnectError, httpx.ConnectTimeout):
        return None
    except httpx.HTTPError:
        hint = "see `realmctl journal` before you send it again"
        raise RealmctlError("the service gave no answer, so it may have run", hint) from None
    except (ValueError, LookupError, TypeError):
        raise RealmctlError("what answered is not realmctl", "check REALMCTL_URL") from None
    return reply
