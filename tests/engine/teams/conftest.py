from tests.support.commands import on_rig, realmctl

__all__ = ["on_rig", "realmctl"]
