import pytest


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr("scoring.learning.skill.RESAMPLES", 40)
