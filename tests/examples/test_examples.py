"""Every folder of examples/ is a sound realm, on every day on which it changes."""

import json
from datetime import datetime, time
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from reconciler.model.realm.schema import FILE
from reconciler.plan.desired import DesiredState
from reconciler.source import load
from tests.support.paper_realm import PaperRealm

FOLDERS = sorted(
    path for path in (Path(__file__).parents[2] / "examples").iterdir() if path.is_dir()
)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_an_example_is_valid_and_its_plan_brings_it_about(folder):
    artifact = load(folder)
    assert artifact.warnings == ()
    schema = jsonschema.Draft202012Validator(json.loads(FILE.read_text("utf-8")))
    for file in folder.glob("*.yaml"):
        schema.validate(YAML(typ="base").load(file))
    desired, paper = DesiredState(artifact), PaperRealm()
    paper.suffer("human", 0, ["Zaku"])
    paper.suffer("play", 0, ["Zaku"])
    zone = desired.local(paper.now).tzinfo
    launches = (datetime.combine(each.from_, time(20), zone) for each in desired.realm.realm.phases)
    for now in (paper.now, *(int(launch.timestamp()) for launch in launches)):
        paper.now = now
        assert paper.plan(desired).actions
        paper.converge(desired)
        plan, era = paper.plan(desired), desired.at(paper.now).era
        assert plan.converged and not plan.warnings
        assert all(count.online == count.target for count in plan.pools.values())
        online = [paper.characters[guid] for guid in paper.players]
        assert all(era.admits(row.race, row.class_id, row.level) for row in online)
