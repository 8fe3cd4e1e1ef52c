"""The server's rules for a character's name (ObjectMgr::CheckPlayerName and Util.h).

Its reserved and profane lists are in its databases, so they are checked when planning.
"""

import re
from unicodedata import normalize

MIN_LENGTH = 2
MAX_LENGTH = 12

_ALPHABETS = (
    "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00fe\u0100-\u012f\u1e9e",
    "\u0401\u0410-\u044f\u0451",
    "\u1100-\u11f9\u3041-\u30ff\u3131-\u318e\u31f0-\u31ff"
    "\u3400-\u4db5\u4e00-\u9fc3\uac00-\ud7a3\uff01-\uffee",
)
# Compiled on first use, by re's own cache: the East Asian ranges would slow every start.
_ONE_ALPHABET = "|".join(f"[{letters}]+" for letters in _ALPHABETS)
_NO_LETTER = f"[^{''.join(_ALPHABETS)}]"
_TRIPLE = re.compile(r"(.)\1\1")

# The server's own case table: Python's differs for the sharp s and for full-width letters.
_LOWER = {
    **{code: code + 0x20 for code in range(ord("A"), ord("Z") + 1)},
    **{code: code + 0x20 for code in range(0xC0, 0xDF) if code != 0xD7},
    **{code: code + 1 for code in range(0x100, 0x130, 2)},
    **{code: code + 0x20 for code in range(0x410, 0x430)},
    0x401: 0x451,
    0x1E9E: 0xDF,
}
_UPPER = {lower: upper for upper, lower in _LOWER.items()}


def canonical(name: str) -> str:
    """The name as the server stores it: one capital, then small letters."""
    # Some editors save an accented letter as a letter and an accent; the game never does.
    lower = normalize("NFC", name).translate(_LOWER)
    return lower[:1].translate(_UPPER) + lower[1:]


def name_problem(name: str) -> str | None:
    """Why the server would refuse this name, or None."""
    lower = name.lower() if name.isascii() else normalize("NFC", name).translate(_LOWER)
    if not MIN_LENGTH <= len(lower) <= MAX_LENGTH:
        return f"a name has {MIN_LENGTH} to {MAX_LENGTH} letters, and this has {len(lower)}"
    if not (lower.isascii() and lower.isalpha()) and not re.fullmatch(_ONE_ALPHABET, lower):
        if stray := re.search(_NO_LETTER, lower):
            return f"a name has only letters that the game knows, and {stray[0]!r} is not one"
        return "a name can't mix alphabets"
    if _TRIPLE.search(lower):
        return "a name can't have the same letter three times running"
    if lower.endswith("gm"):
        return "a name can't end in 'gm'"
    return None


def guild_name_problem(name: str) -> str | None:
    """Why the server would refuse to found a guild of this name, or None."""
    if len(name) < MIN_LENGTH:
        return f"a guild's name has at least {MIN_LENGTH} characters"
    letters = re.sub("[0-9 ]", "", name)
    if letters and not re.fullmatch(_ONE_ALPHABET, letters):
        return "a guild's name has only digits, spaces and the letters of one alphabet"
    return None
