"""The metadata of OME-Zarr (ngff.openmicroscopy.org): versions 0.1 to 0.5 are read, and 0.5 written."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridwave.errors import InputError
from gridwave.formats.lazy import SizeError
from gridwave.formats.metadata import UNITS, calibrated, world_axes
from gridwave.grid.geometry import Geometry


class Level(NamedTuple):
    """One resolution of an image."""

    image: dict[str, Any]
    dataset: dict[str, Any]

    def axes(self, ndim: int) -> list[dict[str, Any]]:
        """Before version 0.3 an image always had five axes, and did not list them; 0.3 lists bare names."""
        axes = self.image.get("axes") or ("tczyx" if ndim == 5 else [None] * ndim)
        return [axis if isinstance(axis, dict) else {"name": axis} for axis in axes]

    def roles(self, ndim: int) -> list[str]:
        """Beside two or three axes of space, one of another type or of none stands in the channel's place."""
        axes = self.axes(ndim)
        is_typed = sum(axis.get("type") == "space" for axis in axes) > 1
        roles = []
        for axis in axes:
            role, name = axis.get("type"), str(axis.get("name")).lower()
            if role is None and (not is_typed or name in ("t", "time", "z", "y", "x")):
                role = role_of(name)
            roles.append(role if role in ("time", "space") else "channel")
        return roles

    def geometry(self, roles: list[str]) -> Geometry | None:
        """The level's own transformations come first, and then those of the whole image."""
        scale, shift = np.ones(len(roles)), np.zeros(len(roles))
        for owner in (self.dataset, self.image):
            for step in owner.get("coordinateTransformations") or ():
                kind = step.get("type")
                if kind != "identity" and (kind not in ("scale", "translation") or kind not in step):
                    how = " that is given by a path" if "path" in step else ""
                    raise SizeError(f"it has a transformation {kind!r}{how}")
                factor = np.array(step.get("scale", 1), float)
                scale, shift = scale * factor, shift * factor + np.array(step.get("translation", 0), float)
        space = [axis for axis, role in enumerate(roles) if role == "space"]
        axes = [self.axes(len(roles))[axis] for axis in space]
        geometry = calibrated(
            scale[space].tolist(), shift[space].tolist(), [axis.get("unit") for axis in axes]
        )
        names = [str(axis.get("name")).lower() for axis in reversed(axes)]
        if geometry is None or sorted(names) != list("xyz"[: len(names)]):
            return geometry
        return Geometry(geometry.affine[[*np.argsort(names), -1]], unit=geometry.unit)


def role_of(name: object) -> str:
    return {"t": "time", "time": "time", "c": "channel", "channel": "channel"}.get(str(name).lower(), "space")


def levels(group: Path, attributes: Any) -> list[Level]:  # noqa: ANN401
    """Those of a group, from the full resolution of its first image."""
    described = attributes.get("ome", attributes)
    images = described.get("multiscales") or ()
    if images and not isinstance(images, list):
        return []  # another convention of that name
    for image in images:
        version = str(image.get("version") or described.get("version") or "0.5")
        if "coordinateSystems" in image or not re.match(r"0\.[1-5](?!\d)", version):
            raise InputError(
                f"{group}: it is OME-Zarr {version!r}, and gridwave reads versions 0.1 to 0.5, "
                "which have no coordinateSystems: save it as 0.5"
            )
    return [Level(image, dataset) for image in images for dataset in image["datasets"]]


def axis_names(ndim: int, geometry: Geometry | None) -> list[str]:
    """z, y and x, unless the geometry has them in another order."""
    return ["xyz"[axis] for axis in (geometry and world_axes(geometry)) or reversed(range(ndim))]


def image_attributes(ndim: int, geometry: Geometry | None) -> dict[str, Any]:
    """Of an image with one level, named 0."""
    unit = {"unit": UNITS[geometry.unit].name} if geometry and geometry.unit in UNITS else {}
    steps = [{"type": "scale", "scale": list(geometry.spacing) if geometry else [1.0] * ndim}]
    names = axis_names(ndim, geometry)
    if geometry is not None:
        origin = [float(geometry.affine["xyz".index(name), -1]) for name in names]
        steps.append({"type": "translation", "translation": origin})
    image = {
        "axes": [{"name": name, "type": "space", **unit} for name in names],
        "datasets": [{"path": "0", "coordinateTransformations": steps}],
    }
    return {"ome": {"version": "0.5", "multiscales": [image]}}
