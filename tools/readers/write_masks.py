"""Writes one mask in many forms with Pillow, GDAL and OpenEXR, into the current folder.

It prints, as JSON, each file's name with the `channel` that it needs and the values that its
writer reads back, upright and from 0 to 1.
"""

import json
import warnings
from typing import Any

import numpy as np
import OpenEXR
import rasterio
from PIL import ExifTags, Image, ImageOps

rows, columns = np.mgrid[:20, :37]
GRAY = (columns * 5 + rows * 3).astype("uint8")
SPLAT = np.dstack([GRAY, 255 - GRAY, GRAY // 2, GRAY // 3 + 9])
cases: list[dict[str, Any]] = []


def case(name: str, channel: str, shares: np.ndarray, slack: float = 0) -> None:
    values = shares.astype("float64").tolist()
    cases.append({"file": name, "channel": channel, "rows": values, "slack": slack})


def pillow(name: str, picture: Image.Image, channel: str = "", **options: object) -> None:
    picture.save(name, None, **options)
    with Image.open(name) as file:
        back = np.array(ImageOps.exif_transpose(file).convert("RGBA")) / 255
    is_lossy = name.endswith("jpg") or "lossy" in name
    case(name, channel, back[:, :, "rgba".index(channel or "r")], 3 / 255 if is_lossy else 0)


def pictures() -> None:
    gray, splat = Image.fromarray(GRAY), Image.fromarray(SPLAT)
    indexed = Image.fromarray(255 - GRAY)
    indexed.putpalette([255 - index for index in range(256) for _ in "rgb"])
    for end in ["tga", "tif", "bmp", "webp", "jpg"]:
        pillow(f"gray.{end}", gray, lossless=True)
        pillow(f"rgb.{end}", gray.convert("RGB"), lossless=True)
        pillow(f"green.{end}", splat.convert("RGB"), "g", lossless=True)
    for end in ["tga", "tif", "bmp"]:
        pillow(f"palette.{end}", indexed)
    for end in ["tga", "tif", "webp"]:
        pillow(f"alpha.{end}", splat, "a", lossless=True)
        pillow(f"gray_alpha.{end}", splat.convert("LA"), "a", lossless=True)
    pillow("runs.TGA", gray, rle=True, orientation=1)
    pillow("lossy.webp", gray)
    pillow("progressive.jpg", gray, progressive=True)
    pillow("one_bit.bmp", gray.convert("1"))
    for method in ["raw", "group4", "packbits", "tiff_lzw"]:
        pillow(f"one_bit_{method}.tif", gray.convert("1"), compression=method)
    pillow("cmyk.tif", gray.convert("CMYK"))
    pillow("ycbcr.tif", splat.convert("YCbCr"), "b", compression="tiff_lzw")
    cases[-1]["slack"] = 1 / 255
    for way in range(2, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = way
        for end in ["jpg", "tif", "webp"]:
            pillow(f"turned_{way}.{end}", gray, exif=exif, lossless=True, compression="tiff_lzw")


def tiff(name: str, bands: np.ndarray, **options: object) -> str:
    count, height, width = bands.shape
    size = {"count": count, "height": height, "width": width}
    with rasterio.open(name, "w", dtype=bands.dtype, **size, **options) as file:
        file.write(bands)
    return name


def deep() -> None:
    bands = SPLAT.transpose(2, 0, 1)
    wide, shares = bands.astype("uint16") * 201, (bands / 255).astype("float32")
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "zstd"}
    case(tiff("wide.tif", wide[:1], **tiles), "", wide[0] / 65535)
    case(tiff("bands.tif", wide, interleave="band"), "b", wide[2] / 65535)
    case("bands.tif", "a", wide[3] / 65535)
    case(tiff("float.tif", shares[:1]), "", shares[0])
    case(tiff("white.tif", bands[:1], photometric="miniswhite"), "", 1 - shares[0])
    case(tiff("voids.tif", bands[:1], nodata=50), "", shares[0] * (GRAY != 50))
    colors = dict(zip("RGBA", np.ascontiguousarray(shares), strict=True))
    OpenEXR.File({}, {"Y": shares[0].astype("float16", order="C")}).write("gray.exr")
    case("gray.exr", "", shares[0].astype("float16"))
    OpenEXR.File({}, dict(colors)).write("splat.exr")
    for channel, share in colors.items():
        case("splat.exr", channel, share)


warnings.simplefilter("ignore")
pictures()
deep()
print(json.dumps(cases))
