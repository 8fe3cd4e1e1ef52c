from tests.support.commands import on_rig, realmctl
from tests.support.http import api

__all__ = ["api", "on_rig", "realmctl"]
