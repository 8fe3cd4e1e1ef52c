"""An era needs the server's settings to go along."""

import pytest

from tests.support.operators_folder import troubles

PHASES = "realm: {era: classic, phases: [{from: 2027-03-25, era: tbc}]}"


def test_the_defaults_allow_every_era(operator):
    operator.declare(PHASES)
    findings = operator.doctor()
    assert troubles(findings) == {} and "classic" in findings["era.fits"]["message"]


@pytest.mark.parametrize(
    "key,value,code,words",
    [
        ("AiPlayerbot.LimitGearExpansion", 0, "era.later_gear", "gear from after classic"),
        ("MaxPlayerLevel", 60, "era.server_behind", "MaxPlayerLevel = 70 on 2027-03-25"),
    ],
)
def test_a_setting_that_is_at_odds_with_an_era(operator, key, value, code, words):
    operator.declare(PHASES)
    operator.conf[key] = value
    findings = operator.doctor()
    assert troubles(findings) == {code: "warning"} and words in findings[code]["message"]
