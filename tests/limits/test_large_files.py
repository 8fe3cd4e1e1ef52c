"""A file past a stated limit is refused by name, in a process with little memory and time."""

import subprocess

import pytest

from reconciler.source.files import MAX_FILES
from reconciler.source.reader import MAX_VALUES

TOO_MANY = "more than 1,000,000 values"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 30}]\n" for n in range(1, 14))
REALMS = {
    "mappings": (lambda: f"hooks: [{'{},' * 4 * MAX_VALUES}]", TOO_MANY),
    "one key again and again": (lambda: "a: b\n" * 3 * MAX_VALUES, TOO_MANY),
    "aliases of aliases": (lambda: BOMB, TOO_MANY),
    "aliases of a long text": (lambda: f"a: &a {'x' * 10**6}\nb: [{'*a,' * 10**5}]", TOO_MANY),
    "brackets": (lambda: "a: " + "[" * 8 * 10**6, "more than 16 levels"),
    "brackets after a bare colon": (lambda: "a: [1:2]\nb: " + "[" * 10**5, "more than 16 levels"),
    "a long file with a bare colon": (lambda: "a: [1:2]\n" + "b: c\n" * 10**6, "in quotes"),
    "a target": (lambda: f"pools: {{horde: {{temporary: {'9' * 10**6}}}}}", "target must be"),
    "a name": (lambda: f"protected: [{'ab' * 10**6}]", "2 to 12 letters"),
    "a text": (lambda: f"recipes: {{a: {{background: {'x' * 10**7}}}}}", "at most 2000"),
}


def refusal(process):
    said = process.communicate()[0]
    assert process.returncode == 2 and "Traceback" not in said, said[-2000:]
    assert len(said) < 100_000
    return said


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


@pytest.mark.parametrize(("text", "message"), REALMS.values(), ids=list(REALMS))
def test_a_realm_file(capped, tmp_path, text, message):
    (tmp_path / "realm.yaml").write_text(f"version: 1\n{text()}\n")
    assert message in refusal(capped("validate", "realm.yaml"))


def test_a_realm_file_larger_than_memory(capped, tmp_path):
    assert "larger than 16 MiB" in refusal(capped("validate", sparse(tmp_path / "a.yaml", 1 << 32)))


def test_too_many_files(capped, tmp_path):
    for number in range(MAX_FILES + 1):
        (tmp_path / f"{number}.yaml").touch()
    assert "more than 25,000 files" in refusal(capped("validate", tmp_path))


def test_a_commit_that_is_too_large(capped, tmp_path):
    sparse(tmp_path / "realm.yaml", 17 << 20)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "realm.yaml"], [*author, "commit", "-m", "Grow"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
    assert "larger than 16 MiB" in refusal(capped("diff", "realm.yaml", "--rev", "HEAD"))


@pytest.mark.parametrize(
    "arguments",
    [("--env-file", "big", "status"), ("init", "--conf", "big"), ("init", "--compose", "big")],
    ids=["settings", "conf", "compose"],
)
def test_a_server_file_larger_than_memory(capped, tmp_path, arguments):
    sparse(tmp_path / "big", 1 << 32)
    assert "larger than 2 MiB" in refusal(capped(*arguments))
