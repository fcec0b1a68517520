from tests.hub.conftest import club, pool  # noqa: F401
