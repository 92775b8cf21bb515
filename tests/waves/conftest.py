import pytest

from gridwave.methods import layers
from gridwave.methods.delta_stepping import fields


@pytest.fixture
def fine_grain(monkeypatch):
    """Make small grids use threads and several slices."""
    monkeypatch.setattr(fields, "GRAIN", 8)
    monkeypatch.setattr(layers, "SLICE", 1000)
