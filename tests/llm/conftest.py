import pytest
from modelserver import ModelServer


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits that the client would have made."""
    asked = []
    monkeypatch.setattr("memex.llm.client.sleep", asked.append)
    return asked


@pytest.fixture
def model_server():
    with ModelServer() as running:
        yield running
