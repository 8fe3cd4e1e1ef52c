"""What makes a token unusable."""

import re

MIN_TOKEN_LENGTH = 16
_PLACEHOLDER = re.compile(
    r"(change|replace)[-_.]?(me|this|with)|placeholder|your[-_.].*(token|secret)|token[-_.]here"
    r"|^x+$|^<.*>$|^\$\{.*\}$",
    re.IGNORECASE,
)


def token_fault(token: str) -> str | None:
    """Why a token is unusable, in words that follow its name."""
    if re.fullmatch(r"[0-9]+|true|false", token, re.IGNORECASE):
        return "would be read by ALE as a number or a boolean; it needs other characters too"
    if _PLACEHOLDER.search(token):
        return "is a placeholder, not a secret"
    if len(token) < MIN_TOKEN_LENGTH:
        return f"is shorter than {MIN_TOKEN_LENGTH} characters"
    if not re.fullmatch(r"[!#-~]+", token):
        # The core drops double quotes from a value, and an HTTP header carries only ASCII.
        return "may hold only ASCII, with no spaces or double quotes"
    return None
