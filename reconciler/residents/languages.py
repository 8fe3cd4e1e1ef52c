"""What is known of the language that `residents.language` names."""

ENGLISH = "english"

#: Those that the `deterministic` provider has lines in, each with its other names.
_SPOKEN = {
    "german": ("deutsch", "de"),
    "french": ("français", "francais", "fr"),
    "spanish": ("español", "espanol", "es"),
    "russian": ("русский", "ru"),
    "chinese": ("中文", "简体中文", "simplified chinese", "mandarin", "zh"),
}
#: The UTF-8 bytes that a letter takes, where that is more than one.
_LETTER_BYTES = {
    **dict.fromkeys(("russian", "ukrainian", "bulgarian", "greek", "arabic", "hebrew"), 2),
    **dict.fromkeys(("chinese", "traditional chinese", "japanese", "korean", "thai"), 3),
}


def _known_as(language: str | None) -> str:
    given = (language or ENGLISH).casefold()
    return next((name for name, others in _SPOKEN.items() if given in others), given)


def tongue(language: str | None) -> str:
    """The language that is spoken without a model."""
    name = _known_as(language)
    return name if name in _SPOKEN else ENGLISH


def letter_bytes(language: str | None) -> int:
    return _LETTER_BYTES.get(_known_as(language), 1)
