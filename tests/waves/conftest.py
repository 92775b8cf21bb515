import pytest

from gridwave.methods import fields, layers
from gridwave.methods.tile_sweeping import choice


@pytest.fixture
def fine_grain(monkeypatch):
    """Make small grids use threads, several slices and both methods."""
    monkeypatch.setattr(fields, "GRAIN", 8)
    monkeypatch.setattr(fields, "TILE_GRAIN", 1)
    monkeypatch.setattr(choice, "SMALL", 0)
    monkeypatch.setattr(layers, "SLICE", 1000)
