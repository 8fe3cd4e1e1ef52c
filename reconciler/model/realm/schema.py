"""The JSON Schema of a realm file as people type it, for editors.

To renew the copy in schemas/: python -m reconciler.model.realm.schema
"""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from reconciler.model.realm.document import Realm
from reconciler.shipped import shipped

FILE = shipped("schemas") / "realm.schema.json"
_NULL = {"type": "null"}


class _AsTyped(GenerateJsonSchema):
    """Adds the loose forms: quoted numbers, empty sections, lists for weights."""

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": "^[0-9_]+$"}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        number = {"type": ["number", "string"], "pattern": "^-?[0-9_.]+$"}
        return super().float_schema(schema) | number

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = "^([Tt]rue|[Ff]alse|[Yy]es|[Nn]o|[Oo]n|[Oo]ff)$"
        return {"type": ["boolean", "string"], "pattern": words}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        keys = self.generate_inner(schema["keys_schema"])
        values = self.generate_inner(schema["values_schema"])
        mapping = {"type": "object", "propertyNames": keys, "additionalProperties": values}
        if "$ref" in values:
            return mapping
        return mapping | {"type": ["object", "array"], "items": keys}

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        many = super().tuple_schema(schema)
        one = many["items"]
        return many if "$ref" in one or one.get("type") == "object" else {"anyOf": [many, one]}

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        value = self.generate_inner(schema["schema"])
        if "$ref" in value:
            return value
        if isinstance(value.get("type"), list):
            value = value | {"type": [*value["type"], "null"]}
        else:
            value = {"anyOf": [*value.get("anyOf", [value]), _NULL]}
        default = schema.get("default")
        return value | {"default": default} if isinstance(default, str | int | float) else value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def realm_schema() -> dict[str, Any]:
    schema = Realm.model_json_schema(schema_generator=_AsTyped)
    sections = schema["$defs"]
    for section in (schema, *sections.values()):
        section["type"] = ["object", "null"]
    # Only one file of a folder states the version.
    del schema["required"]
    identity = sections["Identity"]
    identity["anyOf"] = [{"required": identity.pop("required")}, {"required": ["recipe"]}]
    pool = sections["Pool"]
    pool |= pool["properties"]["target"] | {"type": ["integer", "string", "object", "null"]}
    return {"$schema": _AsTyped.schema_dialect, **schema, "title": "realmctl realm file"}


def schema_text() -> str:
    return json.dumps(realm_schema(), indent=1) + "\n"


if __name__ == "__main__":
    FILE.write_text(schema_text(), encoding="utf-8", newline="\n")
