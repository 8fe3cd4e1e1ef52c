"""The manual says what the product does."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from realmctl.cli import cli

ROOT = Path(__file__).parents[3]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_s_diff_is_the_one_that_its_realm_gives(rig, on_rig):
    rig.world.add_human("Zaku")
    (realm,), (shown,) = (blocks(ROOT / "README.md", language) for language in ("yaml", "console"))
    Path("realm.yaml").write_text(realm, encoding="utf-8")
    assert f"$ realmctl diff\n{on_rig('diff', 'realm.yaml').out}" == shown


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_every_link_leads_somewhere_and_every_yaml_block_parses(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (target, anchor)
    for block in blocks(page, "yaml"):
        assert isinstance(YAML(typ="safe", pure=True).load(block), dict)


def test_every_command_is_listed():
    listed = set(re.findall(r"`([a-z-]+)", (ROOT / "docs/commands.md").read_text("utf-8")))
    assert set(cli.commands) <= listed
