import os
import subprocess

import pytest


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "-b", "main")

    def git(self, *arguments):
        who = ["-c", "user.name=Zaku", "-c", "user.email=zaku@example.invalid"]
        command = ["git", "-C", self.path, *who, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, seed, *options):
        self.write("realm/a.yaml", f"version: 1\nrealm: {{seed: {seed}}}\n")
        self.git("add", "-A")
        self.git("commit", "-m", f"Seed {seed}\n\nWhy.", *options)
        return self.git("rev-parse", "HEAD")

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")


@pytest.fixture(autouse=True)
def plain_git(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("GIT_ASKPASS", raising=False)


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")
