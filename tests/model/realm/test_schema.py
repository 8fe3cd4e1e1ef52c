"""The schema is current, and it and the loader accept every realm that the manual shows."""

import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from reconciler.model.realm import Realm, schema
from reconciler.source import load
from tests.support.realm_files import from_files

ROOT = Path(__file__).parents[3]
SCHEMA = Draft202012Validator(schema.realm_schema())


def parsed(text):
    """As an editor sees it: typed values, and keys that are text."""

    def with_text_keys(value):
        if isinstance(value, dict):
            return {str(key): with_text_keys(each) for key, each in value.items()}
        return [*map(with_text_keys, value)] if isinstance(value, list) else value

    return with_text_keys(YAML(typ="safe", pure=True).load(text))


def realm_blocks():
    """Other YAML, such as a CI workflow, has no section of a realm at its top."""
    section = re.compile(rf"^({'|'.join(Realm.written_keys())}):", re.MULTILINE)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        blocks = re.findall(r"^```ya?ml\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        for number, block in enumerate(blocks, start=1):
            if section.search(block):
                yield pytest.param(block, id=f"{page.name} block {number}")


def test_the_schema_file_is_current():
    Draft202012Validator.check_schema(SCHEMA.schema)
    current = schema.FILE.read_text("utf-8") == schema.schema_text()
    assert current, "run: python -m reconciler.model.realm.schema"


def test_the_example_is_valid_with_no_warning():
    artifact = load(ROOT / "realm")
    assert artifact.warnings == ()
    assert all(pool.target for pool in artifact.realm.pools.values())
    for file in (ROOT / "realm").iterdir():
        SCHEMA.validate(parsed(file.read_text("utf-8")))
    SCHEMA.validate(parsed(artifact.realm.to_json()))


@pytest.mark.parametrize("block", list(realm_blocks()))
def test_a_realm_in_the_manual_is_valid(block):
    SCHEMA.validate(parsed(block))
    from_files(block, "version: 1")


def test_the_manual_names_every_field():
    pages = ("realm-file", "queues", "parties", "teams", "gitops", "residents", "backups")
    manual = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in pages)
    sections = [SCHEMA.schema, *SCHEMA.schema["$defs"].values()]
    fields = {field for section in sections for field in section["properties"]}
    assert {
        field for field in fields if not re.search(rf"[`.]{field}`|\b{field}: ", manual)
    } == set()


@pytest.mark.parametrize(
    "text,valid",
    [
        ("identities: {Ana: {race: Night_Elf, class: DRUID, spec: 3, level: '60'}}", True),
        ("pools: {horde: {temporary: {races: [orc], levels: {80: 1}}, persistent: '5'}}", True),
        ("zones: {ungoro crater: {enabled: no}, 40: }\nloader:\nprotected: Zaku", True),
        ("pools: {horde: {temporary: 5001}}", False),
        ("pools: {horde: {temporary: {roles: {bard: 1}}}}", False),
        ("identities: {Ana: {race: murloc, class: druid}}", False),
        ("identities: {Ana: {race: orc}}", False),
        ("zones: {Atlantis: {weight: 1}}", False),
        ("loader: {interval: 5}", False),
    ],
)
def test_the_schema_takes_loose_forms_and_refuses_mistakes(text, valid):
    assert SCHEMA.is_valid(parsed(text)) is valid
