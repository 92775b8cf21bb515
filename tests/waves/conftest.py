import pytest

from gridwave.methods import fields, layers


@pytest.fixture
def fine_grain(monkeypatch):
    """Make small grids use threads and several slices."""
    monkeypatch.setattr(fields, "GRAIN", 8)
    monkeypatch.setattr(fields, "TILE_GRAIN", 1)
    monkeypatch.setattr(layers, "SLICE", 1000)
