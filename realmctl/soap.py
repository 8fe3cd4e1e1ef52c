"""The worldserver's SOAP port, as the settings name it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from realmctl.settings import Settings

if TYPE_CHECKING:
    from reconciler.game.soap import Soap


def soap_client(settings: Settings, timeout_s: float = 30) -> Callable[[], "Soap"] | None:
    """None unless SOAP is configured. zeep is large, so it is imported at the first use."""
    url, user, password = settings.soap_url, settings.soap_user, settings.soap_password
    if not (url and user and password):
        return None

    def connect() -> "Soap":
        from reconciler.game.soap import Soap

        return Soap(url, user, password, timeout_s)

    return connect
