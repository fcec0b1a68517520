from tests.hosting.conftest import serve

__all__ = ["serve"]
