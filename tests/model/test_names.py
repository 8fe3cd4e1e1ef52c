"""Names pass and are capitalised exactly as the server does it."""

import pytest

from reconciler.model.names import canonical, name_problem

STORED = {
    "bRANNOC": "Brannoc",
    "al": "Al",
    "Abcdefghijkl": "Abcdefghijkl",
    "éOWYN": "Éowyn",
    "e\u0301owyn": "Éowyn",
    "ßAẞ": "ẞaß",
    "ĀĀb": "Āāb",
    "ёЖИК": "Ёжик",
    "아서스": "아서스",
    "阿尔萨斯": "阿尔萨斯",
    "ａＢ": "ａＢ",
}
REFUSED = {
    "A": "2 to 12",
    "Abcdefghijklm": "2 to 12",
    "Bot1": "'1'",
    "Two words": "' '",
    "Kel'thas": '"\'"',
    "Zaku\n": r"'\n'",
    "Łukasz": "'Ł'",
    "Ivanов": "mix alphabets",
    "Aaargh": "three times",
    "ЖжЖук": "three times",
    "ZakuGM": "'gm'",
}


@pytest.mark.parametrize("typed,stored", STORED.items())
def test_a_valid_name_has_one_stored_form(typed, stored):
    assert name_problem(typed) is None
    assert canonical(typed) == canonical(stored) == stored


@pytest.mark.parametrize("name,why", REFUSED.items())
def test_a_refused_name_says_why(name, why):
    assert why in name_problem(name)
