"""What a file of places says, before any grid is known."""

import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from gridwave.errors import InputError
from gridwave.formats.text import listed

if TYPE_CHECKING:
    from shapely import Geometry as Figure


class Frame(Enum):
    """What the coordinates of a file are."""

    WORLD = auto()  # x, y and maybe z
    AXES = auto()  # indices in NumPy order, which may have fractions
    XYZ = auto()  # whole indices, of which x is the last axis
    IMAGEJ = auto()  # X and Y in the image's unit, and maybe a slice that counts from 1


class Feature(NamedTuple):
    shape: "list[float] | Figure"  # a point's coordinates, or shapely's lines and polygons
    name: str  # empty if it has none
    where: str  # such as "line 3"


@dataclass
class Listing:
    frame: Frame = Frame.WORLD
    crs: str | None = None  # None for the grid's own
    unit: str | None = None  # None for the grid's own
    signs: tuple[int, ...] | None = None  # the factors that take x, y and z to LPS
    is_headless: bool = False  # its columns go by their order, so the last number may be a label
    has_areas: bool = False  # ImageJ measures an area's centre from a pixel's corner, but not a point's
    has_labels: bool = True  # its names are not those of a column `name`, which may repeat by chance
    features: list[Feature] = field(default_factory=list)
    empty: list[str] = field(default_factory=list)  # where features have no geometry
    notes: list[str] = field(default_factory=list)

    def naming_column(self, columns: list[str], name: str | None) -> int | None:
        """The position of the column that names the places: `name`, by default label or else name."""
        folded = [column.strip("# ").casefold() for column in columns]
        if name is None:
            self.has_labels = "label" in folded
            return next((folded.index(usual) for usual in ("label", "name") if usual in folded), None)
        if name in columns:
            return columns.index(name)
        if name.casefold() not in folded:
            raise InputError(f"`name` is {name!r}, but its columns are {listed([*map(repr, columns)], 20)}")
        return folded.index(name.casefold())

    def add(self, shape: "list[float] | Figure", name: object, where: str) -> None:
        self.features.append(Feature(shape, _as_name(name), where))

    def add_figure(self, figure: Any, name: object, where: str) -> None:  # noqa: ANN401
        """Add a geometry of shapely's, or None. Each point among its parts is a place of its own."""
        import shapely

        if figure is None or figure.is_empty:
            self.empty.append(where)
        elif figure.geom_type in ("Point", "MultiPoint"):
            for point in shapely.get_coordinates(figure, include_z=figure.has_z).tolist():
                self.add(point, name, where)
        elif figure.geom_type == "GeometryCollection":
            for part in figure.geoms:
                self.add_figure(part, name, where)
        else:
            self.add(figure, name, where)


def _as_name(value: object) -> str:
    """One line of printable text. A column of whole numbers with a gap in it comes as floats and NaN."""
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    text = " ".join(unicodedata.normalize("NFC", "" if value is None else str(value)).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
