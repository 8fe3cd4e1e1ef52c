from tests.support.operators_folder import make_operator, operator

__all__ = ["make_operator", "operator"]
