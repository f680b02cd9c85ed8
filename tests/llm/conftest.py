import os

import pytest
from modelserver import ModelServer


@pytest.fixture(autouse=True)
def _away_from_the_users_providers(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "OLLAMA_", "ANTHROPIC_")):
            monkeypatch.delenv(name)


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
