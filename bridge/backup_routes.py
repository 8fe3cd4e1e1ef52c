"""Backups, and restoring one."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import QueryParameter
from pydantic import BaseModel, ConfigDict, StringConstraints

from bridge.access import Role, actor, allow
from bridge.errors import AnyRequest, Refusal
from bridge.limits import parse
from bridge.service import Served
from reconciler.engine import restore
from reconciler.engine.loop.session import Session
from reconciler.model.journal import Json
from reconciler.plan.safety.restoring import CannotRestore, NothingToRestore


class RestoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, StringConstraints(min_length=1, max_length=12)]
    #: A backup's id.
    backup: Annotated[str, StringConstraints(pattern="^[0-9a-f]{12}$")] | None = None
    dry_run: bool = False


@get(summary="The backups, newest first, and the restores under way", sync_to_thread=True)
def backups(
    service: Served, name: Annotated[str | None, QueryParameter(max_length=12)] = None
) -> Json:
    return restore.listing(service.engine.store, name)


@post("/restore", status_code=202, summary="Bring a character back", opt={"body": RestoreRequest})
async def restore_character(request: AnyRequest, service: Served) -> Json:
    asked, who = await parse(RestoreRequest, request), actor(request)

    def start(session: Session) -> restore.Preview:
        wanted = restore.Request(asked.name, asked.backup)
        found = restore.look_ahead(session, service.engine.store, session.desired, wanted)
        return found if asked.dry_run else restore.begin(session, found, who)

    try:
        return (await service.call(start)).as_json()
    except (CannotRestore, NothingToRestore) as error:
        status = 409 if isinstance(error, CannotRestore) else 404
        raise Refusal(status, error.message, error.hint) from None


router = Router(
    "/api/backups", route_handlers=[backups, restore_character], guards=[allow(Role.OPERATOR)]
)
