from tests.support.commands import on_rig, realmctl, spawn

__all__ = ["on_rig", "realmctl", "spawn"]
