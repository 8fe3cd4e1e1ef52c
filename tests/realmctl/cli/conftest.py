from tests.support.commands import on_rig, realmctl, spawn
from tests.support.operators_folder import make_operator

__all__ = ["make_operator", "on_rig", "realmctl", "spawn"]
