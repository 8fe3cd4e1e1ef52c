"""Mistakes in teams and guilds have a line and a hint."""

import pytest

from tests.support.realm_files import problems_of

DWARF = "race: dwarf, class: warrior"
BRANNOC = f"identities: {{Brannoc: {{{DWARF}%s}}}}\n"
ERRORS = {
    BRANNOC % ", role: healer": "a warrior can't be a healer",
    BRANNOC % ", role: tank, spec: fury": "fury is a damage spec",
    BRANNOC % ", guild_rank: 2": "has a rank, and no guild",
    BRANNOC % ", guild: Ravens, guild_rank: 0": "rank 0 is the leader's",
    BRANNOC % "" + "teams: {a: {members: [Branoc]}}": "did you mean 'Brannoc'",
    BRANNOC % "" + "teams: {a: {members: [Brannoc], faction: horde}}": "a raid has one faction",
    BRANNOC % "" + "teams: {a: &a {members: [Brannoc], level: 9}, b: {<<: *a, level: 8}}": "too",
    BRANNOC % ", guild: Ravens" + "guilds: {Owls: {leader: Brannoc}}": "can't lead Owls",
    BRANNOC % ", state: retired" + "guilds: {Owls: {leader: Brannoc}}": "is retired",
    BRANNOC % "" + "guilds: {'Ow\"ls': {leader: Brannoc}}": "refuses the guild name",
    BRANNOC % ""
    + "guilds: {Owls: {leader: Brannoc}}\n"
    + "teams: {a: {fill: {tank: 1}, faction: horde, guild: owls}}": "a guild of the alliance",
    "guilds: {Owls: {leader: Zaku}}": "for a player's guild, leave `leader` out",
    "teams: {a: {fill: {tank: 1}}}": "has no faction",
    "teams: {a: {fill: {tank: 21, damage: 20}, faction: horde}}": "a raid holds 40",
    "teams: {a/b: {fill: {tank: 1}, faction: horde}}": "can't be a team's name",
}


@pytest.mark.parametrize("text", ERRORS, ids=ERRORS.values())
def test_it_is_refused(text):
    (problem,) = problems_of(f"version: 1\n{text}")
    assert "a.yaml:" in problem and "hint: " in problem and ERRORS[text] in problem
