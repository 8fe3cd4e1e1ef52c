"""Runs the git program with the operator's own credentials, and never lets it prompt or hang."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from reconciler.source.base import SourceUnreachable

TIMEOUT_S = 60.0

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
}
#: A git hook that runs realmctl sets these for its own repository.
_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
#: An ssh URL's bare user name is no secret, but over HTTP it can be a token.
_CREDENTIALS = re.compile(r"(?i)^https?://(.*)@|^\w+://([^/]*:.*)@|\?(.+)")


def without_credentials(text: str, url: str) -> str:
    """`text` with whatever is secret in `url` blanked, however git chose to quote it."""
    for login, ssh_login, query in _CREDENTIALS.findall(url):
        whole = login or ssh_login or query
        # git also quotes a token, or a password, by itself.
        for secret in (whole, unquote(whole), *re.split("[:=]", whole, maxsplit=1)[1:]):
            if secret:
                text = re.sub(rf"(?<![\w.]){re.escape(secret)}(?!\w)", "***", text)
    return text


@dataclass(frozen=True, slots=True)
class Git:
    #: The options that choose the repository.
    where: Sequence[str]
    #: What a failure is called, and what to do about it.
    failure: str
    hint: str
    url: str = ""
    timeout_s: float = TIMEOUT_S

    def __call__(self, *arguments: str, stdin: bytes = b"") -> bytes:
        environment = {k: v for k, v in os.environ.items() if k not in _ANOTHER_REPOSITORY}
        try:
            process = subprocess.Popen(
                ["git", "--literal-pathspecs", *self.where, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment | _NO_PROMPTS,
                # With no terminal, ssh can't ask for a passphrase or about a host key.
                start_new_session=True,
            )
        except OSError as error:
            hint = "install git, and put it on the PATH"
            raise SourceUnreachable(f"can't run git: {error.strerror}", hint) from None
        try:
            output, complaint = process.communicate(stdin, self.timeout_s)
        except subprocess.TimeoutExpired:
            raise self.failed(f"git gave no answer in {self.timeout_s:g} s") from None
        finally:
            if process.returncode is None:
                _end(process)
        if process.returncode:
            said = " ".join(complaint.decode(errors="replace").split())
            raise self.failed(said or f"git ended with status {process.returncode}")
        return output

    def text(self, *arguments: str) -> str:
        return self(*arguments).decode(errors="replace").removesuffix("\n")

    def failed(self, cause: str) -> SourceUnreachable:
        message = f"{self.failure}: {without_credentials(cause, self.url)[:500]}"
        return SourceUnreachable(message, self.hint)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        # Its ssh or HTTP helper would otherwise stay, one more for each attempt.
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
