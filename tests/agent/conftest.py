import pytest

from byline.testing import Bedrock


@pytest.fixture
def bedrock(monkeypatch):
    with Bedrock() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
