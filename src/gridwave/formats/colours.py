"""The colours of a picture, one value a pixel: a record of red, green, blue and alpha, of 8 or 16 bits."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NAMES = {"black": "#000000", "white": "#ffffff", "transparent": "#00000000"}


def colour_type(sample: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype([(channel, sample) for channel in "rgba"])


def is_colour(dtype: np.dtype[Any]) -> bool:
    return dtype.names == tuple("rgba")


def as_colours(samples: NDArray[Any]) -> NDArray[Any]:
    """Pixels whose last axis holds grey and alpha, RGB, or RGBA. All invisible pixels are one colour."""
    count = samples.shape[-1]
    rgba = np.empty((*samples.shape[:-1], 4), samples.dtype)
    for channel in range(3):
        rgba[..., channel] = samples[..., channel if count > 2 else 0]
    rgba[..., 3] = np.iinfo(samples.dtype).max if count == 3 else samples[..., -1]
    colours = rgba.view(colour_type(samples.dtype))[..., 0]
    if count != 3:
        comparable(colours)[colours["a"] == 0] = 0
    return colours


def comparable(values: NDArray[Any]) -> NDArray[Any]:
    """The same memory as plain numbers, which are equal where the colours or the characters are."""
    return values.view(f"u{values.itemsize}") if is_colour(values.dtype) or values.dtype == "U1" else values


def lightness(values: NDArray[Any]) -> NDArray[Any]:
    """The grey level of colours (luma by ITU-R 601) as they look on white. Numbers stay as they are."""
    if not is_colour(values.dtype):
        return values
    luma = (
        299.0 * values["r"].astype(float)
        + 587.0 * values["g"].astype(float)
        + 114.0 * values["b"].astype(float)
    ) / 1000
    return _on_white(luma, values["a"])


def shown(values: NDArray[Any]) -> NDArray[np.uint8]:
    """The shades or colours of a picture as 8-bit RGB, on white."""
    if is_colour(values.dtype):
        channels, sample = [_on_white(values[channel], values["a"]) for channel in "rgb"], values.dtype["a"]
    else:
        channels, sample = [values] * 3, values.dtype
    rgb: NDArray[np.uint8] = (np.stack(channels, axis=-1) // (np.iinfo(sample).max // 255)).astype(np.uint8)
    return rgb


def _on_white(level: NDArray[Any], alpha: NDArray[Any]) -> NDArray[np.float64]:
    top = np.iinfo(alpha.dtype).max
    mixed: NDArray[np.float64] = top - (top - level.astype(float)) * alpha / top
    return mixed


def is_grey(colours: NDArray[Any]) -> bool:
    """Whether all of them are opaque greys."""
    opaque = colours["a"] == np.iinfo(colours.dtype["a"]).max
    return bool(np.all(opaque & (colours["r"] == colours["g"]) & (colours["r"] == colours["b"])))


def colour_name(colour: np.void) -> str:
    """A name that `parse_colour` reads."""
    samples, top = [int(colour[channel]) for channel in "rgba"], np.iinfo(colour.dtype["a"]).max
    if samples[3] == top:
        samples.pop()
    if any(sample % (top // 255) for sample in samples):
        return "#" + "".join(f"{sample:04x}" for sample in samples)
    code = "#" + "".join(f"{sample // (top // 255):02x}" for sample in samples)
    return next((name for name, named in _NAMES.items() if named == code), code)


def parse_colour(text: str, sample: np.dtype[Any]) -> NDArray[Any] | None:
    """A name, #rrggbb or #rrggbbaa (or with four digits a channel) as an array of one colour."""
    code = _NAMES.get(text.lower(), text)
    if not re.fullmatch("#[0-9a-fA-F]+", code) or len(code) - 1 not in (6, 8, 12, 16):
        return None
    digits = 2 if len(code) < 12 else 4
    levels = [int(code[at : at + digits], 16) for at in range(1, len(code), digits)]
    return as_colours(
        np.array([[level * np.iinfo(sample).max // (16**digits - 1) for level in levels]], sample)
    )
