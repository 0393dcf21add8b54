"""Writes one land in many forms with GDAL, OpenEXR and Pillow, into the current folder.

It prints, as JSON, each file's name with the keys of [ground] that it needs and its true spacing.
"""

import itertools
import json
import warnings
from typing import Any

import numpy as np
import OpenEXR
import rasterio
from PIL import ExifTags, Image
from pyproj import CRS, Geod, Transformer
from rasterio.transform import Affine

COLUMNS, ROWS = 70, 45
rows, columns = np.mgrid[:ROWS, :COLUMNS]
LAND = (columns * 7 + rows * 3 + columns * rows % 11) % 120
cases: list[dict[str, Any]] = []


def case(name: str, keys: str, spacing: list[float] | None = None) -> str:
    """Without a spacing of its own, it is given 1."""
    keys = keys if spacing else f"spacing = 1\n{keys}"
    cases.append({"file": name, "keys": keys, "spacing": spacing or [1, 1]})
    return name


def grid(name: str, bands: list[Any], dtype: str = "int16", **options: object) -> None:
    size = {"height": bands[0].shape[0], "width": bands[0].shape[1], "count": len(bands)}
    with rasterio.open(name, "w", dtype=dtype, **size, **options) as file:
        file.write(np.array(bands).astype(dtype))


def on_ground(crs: str, place: Affine) -> list[float]:
    """The meters across the middle cell, by PROJ's geodesics."""
    to_degrees = Transformer.from_crs(crs, CRS(crs).geodetic_crs, always_xy=True)

    def across(dx: float, dy: float) -> float:
        ends = [place * (COLUMNS / 2 + side * dx, ROWS / 2 + side * dy) for side in (-0.5, 0.5)]
        start, end = (to_degrees.transform(*point) for point in ends)
        return float(Geod(ellps="WGS84").inv(*start, *end)[2])

    return [across(1, 0), across(0, 1)]


def tiffs() -> None:
    utm = {"crs": "EPSG:32619", "transform": Affine(3, 0, 5e5, 0, -2, 4e6)}
    kinds = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"]
    methods = ["none", "lzw", "deflate", "packbits"]
    for number, (kind, method) in enumerate(itertools.product(kinds, methods)):
        layout = {"tiled": True, "blockxsize": 32, "blockysize": 16} if number % 3 else {}
        predictor = (3 if "float" in kind else 2) if method in ("lzw", "deflate") else 1
        order = ["big", "little"][number // 4 % 2 ^ number % 2]
        options = {"endianness": order, "bigtiff": "yes" if number % 5 == 0 else "no"} | layout
        name = case(f"{kind}_{method}.tif", "", [3, 2])
        grid(name, [LAND], kind, compress=method, predictor=predictor, **options, **utm)
    for interleave in ["band", "pixel"]:
        name = case(f"{interleave}.tif", "channel = 2", [3, 2])
        grid(name, [LAND * 0, LAND, LAND + 9], interleave=interleave, **utm)
    grid(case("overviews.tif", "", [3, 2]), [LAND], driver="COG", blocksize=16, **utm)
    south_up = Affine(3, 0, 5e5, 0, 2, 4e6)
    grid(case("south_up.tif", "", [3, 2]), [LAND[::-1]], crs=utm["crs"], transform=south_up)
    grid(case("scaled.tif", "", [3, 2]), [LAND * 4 - 40], **utm)
    with rasterio.open("scaled.tif", "r+") as file:
        file.scales, file.offsets = [0.25], [10]
    for (x, left), (y, top) in itertools.product(enumerate([0, 40]), enumerate([0, 30])):
        part, place = LAND[top : top + 30, left : left + 40], Affine.translation(left, top)
        grid(f"part_{y}{x}.tif", [part], crs=utm["crs"], transform=utm["transform"] * place)
    case("part_*.tif", "", [3, 2])


def maps() -> None:
    places = {
        "4326": Affine(1e-4, 0, 24, 0, -2e-4, 61),
        "4269": Affine(1e-3, 0, -120, 0, -1e-3, -35),
        "3857": Affine(10, 0, 1e6, 0, -12, 7e6),
        "3395": Affine(10, 0, 1e6, 0, -10, -5e6),
        "2227+6360": Affine(10, 0, 6.1e6, 0, -10, 2e6),
    }
    for (code, place), end in itertools.product(places.items(), ["tif", "asc"]):
        crs, is_in_feet = f"EPSG:{code}", "+" in code
        name = case(f"epsg_{code}.{end}", "", on_ground(crs.split("+")[0], place))
        heights = LAND * 3937 / 1200 if is_in_feet else LAND
        grid(name, [heights], "float32", crs=crs, transform=place)


def exrs() -> None:
    methods = ["NO", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24"]
    for number, (method, kind) in enumerate(itertools.product(methods, ["float16", "float32"])):
        header = {"compression": getattr(OpenEXR, f"{method}_COMPRESSION")}
        if number % 3 == 0:
            tiles = OpenEXR.TileDescription()
            header |= {"type": OpenEXR.tiledimage, "tiles": tiles}
        elif number % 3 == 1:
            header["lineOrder"] = OpenEXR.DECREASING_Y
        first = np.array([-5, 9], "int32")
        header["dataWindow"] = (first, first + np.array([COLUMNS - 1, ROWS - 1], "int32"))
        land, alpha = LAND.astype(kind), np.ones_like(LAND, kind)
        sets = [{"Y": land}, {"A": alpha, "Z": land}, {"A": alpha, "B": land, "G": land, "R": land}]
        OpenEXR.File(header, sets[number // 4]).write(case(f"{method}_{kind}.exr", ""))


def pngs() -> None:
    gray = Image.fromarray(LAND.astype("uint8"))
    for mode in ["L", "LA", "RGB", "RGBA"]:
        gray.convert(mode).save(case(f"{mode}.png", ""))
    indexed = Image.fromarray(255 - LAND.astype("uint8"))
    indexed.putpalette([255 - index for index in range(256) for _ in "rgb"])
    indexed.save(case("palette.png", ""), transparency=200)
    indexed.save(case("palette.tif", ""))
    turned = gray.transpose(Image.Transpose.ROTATE_180)
    turned.save(case("turned.tif", ""), tiffinfo={ExifTags.Base.Orientation: 3})
    grid(case("white.tif", ""), [255 - LAND], "uint8", photometric="miniswhite")
    for count in [1, 2, 3, 4]:
        grid(case(f"deep_{count}.png", "height_scale = 0.002"), [LAND * 500] * count, "uint16")
    for name, number in [("terrain-rgb", (LAND + 10000) * 10), ("terrarium", (LAND + 32768) * 256)]:
        colors = np.dstack([number >> 16, number >> 8 & 255, number & 255]).astype("uint8")
        for end in ["png", "tif"]:
            Image.fromarray(colors).save(case(f"{name}.{end}", f"encoding = '{name}'"))


warnings.simplefilter("ignore")
tiffs()
maps()
exrs()
pngs()
print(json.dumps(cases))
