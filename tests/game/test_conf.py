"""A .conf file gives the values that the core would read from it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.game.conf import Option, parse_conf, read_server_config, variable_name
from reconciler.model.errors import RealmctlError
from tests.support.server_files import CONF, SAVED_AS, write


def values(options):
    return {key: option.value for key, option in options.items()}


LINES = {
    "the first duplicate wins": ("A = 1\nA = 2", {"A": "1"}),
    "a hash belongs to the value": ("A = 1 # two", {"A": "1 # two"}),
    "every quote goes, after trimming": ('A = " x"y "', {"A": " xy "}),
    "the first equals sign splits": ("A = b=c", {"A": "b=c"}),
    "keys are case-sensitive": ("a = 1\nA = 2", {"a": "1", "A": "2"}),
    "comments and headers are skipped": ("  # A = 1\n[B = 2]\nnonsense", {}),
    "an empty value counts": ("A =\nA = 1", {"A": ""}),
    "only LF ends a line": ("# x\rA = 1\x85B = 2", {}),
}


@pytest.mark.parametrize("text,want", LINES.values(), ids=list(LINES))
def test_lines(text, want):
    assert values(parse_conf(text, "f")) == want


PAD = st.text(" \t\r\v\f", max_size=2)
KEY = st.text("abAB.1", min_size=1, max_size=3)
VALUE = st.text(st.characters(exclude_characters='\n"'), max_size=8)
NOISE = st.sampled_from(["", "\r", "# a = 1", "  #b=2", "[a = 1]", "no sign"])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(NOISE, KEY, VALUE, PAD), max_size=8))
def test_written_values_are_read_back_with_their_line(entries):
    text = "".join(f'{n}\n{p}{key}{p}={p}"{value}"{p}\n' for n, key, value, p in entries)
    want = {}
    for index, (_, key, value, _) in enumerate(entries):
        want.setdefault(key, Option(value, f"f:{2 * index + 2}"))
    assert parse_conf(text, "f") == want


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("aZB19. -_", max_size=10))
def test_variable_names_follow_the_rule_character_by_character(key):
    want = "AC_"
    for this, following in zip(key, [*key[1:], None], strict=False):
        if this in " .-":
            want += "_"
            continue
        want += this.upper()
        if following and (
            (following.isupper() and not this.isupper()) or this.isdigit() != following.isdigit()
        ):
            want += "_"
    assert variable_name(key) == want


def test_known_variable_names():
    assert variable_name("AzerothAI.Url") == "AC_AZEROTH_AI_URL"
    assert variable_name("myNestedConfig.opt1") == "AC_MY_NESTED_CONFIG_OPT_1"
    assert variable_name("AiPlayerbot.MaxRandomBots") == "AC_AI_PLAYERBOT_MAX_RANDOM_BOTS"


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=list(SAVED_AS))
def test_how_it_was_saved_changes_nothing(tmp_path, save):
    config = read_server_config(write(tmp_path / "worldserver.conf", save(CONF)), {})
    assert values(config.options) == values(parse_conf(CONF, "f"))
    assert not config.warnings


def test_a_key_that_a_bom_hides_from_the_server_is_reported(tmp_path):
    config = read_server_config(write(tmp_path / "w.conf", "A = 1".encode("utf-8-sig")), {})
    assert "the server ignores A" in config.warnings[0]


def test_variables_beat_modules_which_beat_the_main_file(tmp_path):
    conf = write(tmp_path / "worldserver.conf", "A = main\nB = main\nC = main")
    module = write(tmp_path / "modules/playerbots.conf", "B = module\nC = module")
    write(tmp_path / "modules/playerbots.conf.dist", "A = dist")
    write(tmp_path / "modules/playerbots_old.conf", "B = stray")
    config = read_server_config(conf, {"AC_C": Option("", "here"), "AC_D": Option("4", "here")})
    assert [config.text(key, "unset") for key in "ABCDE"] == ["main", "module", "", "4", "unset"]
    assert [config.origin(key) for key in "ABC"] == [f"{conf}:1", f"{module}:1", "here"]


def test_an_unreadable_value_gives_the_default_as_in_the_core(tmp_path):
    config = read_server_config(write(tmp_path / "w.conf", "A = 5 # x\nB = YES\nC = -3"), {})
    assert (config.integer("A", 9), config.integer("C", 9)) == (9, -3)
    assert (config.flag("A", True), config.flag("B", False)) == (True, True)
    assert "YES" not in repr(config)


@pytest.mark.parametrize(
    "content,cause",
    [(CONF.encode("utf-16"), "UTF-16"), (b"# nothing", "no settings"), (b"#" * 2**22, "2 MiB")],
    ids=["utf-16", "empty", "huge"],
)
def test_a_useless_file_is_refused(tmp_path, content, cause):
    with pytest.raises(RealmctlError, match=cause):
        read_server_config(write(tmp_path / "w.conf", content), {})
