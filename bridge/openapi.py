"""The API's OpenAPI document. `python -m bridge.openapi > schemas/openapi.json` writes it.

Litestar gives the paths and parameters. Bodies and tokens come from what the routes check.
"""

import json
from collections.abc import Iterator

from litestar import Litestar
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.routes import HTTPRoute
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from bridge.access import COOKIE, Allow, Role
from bridge.app import api_router
from reconciler.model.journal import Json

_REFS = "#/components/schemas/{model}"


class Error(BaseModel):
    message: str
    hint: str | None


def document() -> Json:
    app = Litestar(
        [api_router()],
        dependencies={"service": Provide(lambda: None, sync_to_thread=False)},
        openapi_config=OpenAPIConfig(
            "realmctl", "1", description="See docs/api.md.", render_plugins=[]
        ),
        logging_config=None,
    )
    spec: Json = json.loads(json.dumps(app.openapi_schema.to_schema()))
    models: dict[type[BaseModel], None] = {Error: None}
    for method, path, handler in routes_of(app):
        if not (operation := spec["paths"].get(path, {}).get(method.lower())):
            continue
        operation["operationId"] = handler.handler_name
        operation["responses"].pop("400", None)
        operation["responses"]["default"] = {"description": "A failure", **_json_of(Error)}
        if roles := roles_of(handler):
            operation["description"] = f"Token: {' or '.join(roles)}."
            by_cookie = {Role.VIEWER, Role.OPERATOR} & set(roles)
            operation["security"] = [{"token": []}, *([{"session": []}] if by_cookie else [])]
        if body := handler.opt.get("body"):
            models[body] = None
            operation["requestBody"] = {"required": True, **_json_of(body)}
    _, schemas = models_json_schema([(each, "validation") for each in models], ref_template=_REFS)
    spec["components"]["schemas"] |= schemas["$defs"]
    spec["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": COOKIE},
    }
    return spec


def routes_of(app: Litestar) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in route.route_handler_map.items():
                if method != "OPTIONS":
                    yield method, route.path_format, handler


def roles_of(handler: HTTPRouteHandler) -> tuple[Role, ...]:
    guards = (guard for layer in handler.ownership_layers for guard in layer.guards or ())
    return next((guard.roles for guard in guards if isinstance(guard, Allow)), ())


def _json_of(model: type[BaseModel]) -> Json:
    schema = {"$ref": _REFS.format(model=model.__name__)}
    return {"content": {"application/json": {"schema": schema}}}


if __name__ == "__main__":
    print(json.dumps(document(), indent=2, sort_keys=True))
