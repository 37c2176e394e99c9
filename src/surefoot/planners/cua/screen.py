"""Screenshots at a size that the vendor takes, and the way back from their pixels to the page's."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass
from typing import Any

from PIL import Image

Size = tuple[int, int]
Point = tuple[float, float]

_PATCH = 28
_HEAVY_PNG = 1_000_000  # bytes; photographs get fewer colours
_MAX_ZOOM = 4


@dataclass
class Screen:
    viewport: Size  # in CSS pixels
    limits: tuple[int, int]  # the longest side, and the area in patches
    pointer: Point | None = None  # where the actions translated so far leave it, in CSS pixels

    @property
    def size(self) -> Size:
        """Of the screenshots that the model gets."""
        side, patches = self.limits
        width, height = self.viewport
        longest = max(width, height)
        for length in range(min(side, longest), 0, -1):
            size = max(round(width * length / longest), 1), max(round(height * length / longest), 1)
            if math.ceil(size[0] / _PATCH) * math.ceil(size[1] / _PATCH) <= patches:
                break
        return size

    def to_page(self, x: Any, y: Any, grid: int | None = None) -> Point:
        """A pixel of the screenshot, or a point of a grid laid over it, in CSS pixels."""
        extent = (grid, grid) if grid else self.size
        if not (0 <= float(x) <= extent[0] and 0 <= float(y) <= extent[1]):
            raise ValueError(f"({x}, {y}) is outside the screen of {extent[0]} x {extent[1]}")
        across, down = (
            min(round(float(value) * side / whole, 1), side - 1)
            for value, side, whole in zip((x, y), self.viewport, extent)
        )
        return across, down

    def point_at(self, x: Any, y: Any, grid: int | None = None) -> dict[str, float]:
        """The same as an action's fields. The pointer is taken to go there."""
        self.pointer = self.to_page(x, y, grid)
        return self.at_pointer()

    def at_pointer(self) -> dict[str, float]:
        if self.pointer is None:
            raise ValueError("the pointer is not on the page yet; move it or click first")
        return {"x": self.pointer[0], "y": self.pointer[1]}

    def at_pointer_or_centre(self) -> dict[str, float]:
        self.pointer = self.pointer or (self.viewport[0] / 2, self.viewport[1] / 2)
        return self.at_pointer()

    @property
    def scale(self) -> float:
        """CSS pixels for each pixel of a screenshot."""
        return self.viewport[0] / self.size[0]

    def fit(self, png: bytes | None, region: tuple[float, ...] | None = None) -> bytes:
        """A picture of the viewport, or an enlarged region of it. Blank if there is none."""
        size = self.size
        image: Image.Image = Image.open(io.BytesIO(png)) if png else Image.new("L", size, "white")
        if png and not region and image.size == size and len(png) <= _HEAVY_PNG:
            return png
        box = None
        if region:
            left, top, right, bottom = (edge * image.width / self.viewport[0] for edge in region)
            box = (left, top, min(right, image.width), min(bottom, image.height))
            zoom = min(size[0] / (right - left), size[1] / (bottom - top), _MAX_ZOOM)
            size = max(int((right - left) * zoom), 1), max(int((bottom - top) * zoom), 1)
        image = image.convert("RGB").resize(size, Image.Resampling.HAMMING, box)
        fitted = _encoded(image)
        if len(fitted) > _HEAVY_PNG:
            return _encoded(image.quantize(method=Image.Quantize.FASTOCTREE))
        return fitted

    def shrink(self, png: bytes) -> bytes | None:
        """Any other picture, within the same limits. None if it cannot be read."""
        try:
            return Screen(Image.open(io.BytesIO(png)).size, self.limits).fit(png)
        except (OSError, Image.DecompressionBombError):
            return None


def _encoded(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()
