"""The benchmarks' own stand-in for ALE keeps up with the script. Nothing here is timed."""

from benchmarks import lua
from benchmarks.bench import Bench


def test_the_lua_benchmark_is_not_void(mysql_databases, tmp_path, monkeypatch):
    monkeypatch.setattr(Bench, "databases", lambda _: mysql_databases)
    monkeypatch.setattr("benchmarks.hosted.tune_interpreter", lambda: None)
    for name, value in {"ONLINE": 40, "_PHASE_S": 110, "_HITS": 10, "TICK_MS": 500}.items():
        monkeypatch.setattr(lua, name, value)
    assert len(list(lua.measure(Bench("", tmp_path)))) == 9
