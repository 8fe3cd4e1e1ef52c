"""Keeps what the pools remember, in the commit that takes a change for applied."""

from reconciler.engine.state.ledger import Ledger
from reconciler.model.plan import Plan
from reconciler.store import state


def remember_pools(ledger: Ledger, plan: Plan) -> None:
    memory = plan.pool_memory
    if memory is not None and memory != ledger.inventory.pool_memory:
        ledger.revise(pool_memory=memory)
        ledger.set_state(state.POOLS, memory.to_stored())
