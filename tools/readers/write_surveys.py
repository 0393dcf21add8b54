"""Writes surveys with GDAL into the current folder, and reads each back with GDAL and PROJ.

Beside each goes NAME.truth: its heights in meters as 32-bit floats, north row first, with NaN for
a hole. It prints, as JSON, each file's name, keys of [ground], spacing and sidecars.
"""

import itertools
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from PIL import Image
from pyproj import CRS, Geod
from rasterio.transform import Affine

PLACE = Affine(30, 0, 5e5, 0, -20, 4e6)
UTM = {"crs": "EPSG:32619", "transform": PLACE}
TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}
BAND_UNITS = {"Feet": 0.3048, "centimetres": 0.01, "US Survey Feet": 1200 / 3937, "km": 1000}
BAND_UNITS["foot"] = BAND_UNITS["Feet"]
rows, columns = np.mgrid[:45, :70]
LAND = (columns * 7 + rows * 3 + columns * rows % 11) % 120
HAS_DATA = (columns - 30) ** 2 + (rows - 20) ** 2 > 90
cases: list[dict[str, Any]] = []


def write(name: str, bands: list[Any], dtype: str = "int16", /, **options: object) -> str:
    """The options `scales`, `offsets`, `units`, `mask` and `palette` are set on the open file."""
    size = {"height": bands[0].shape[0], "width": bands[0].shape[1], "count": len(bands)}
    later = {key: options.pop(key) for key in ["scales", "offsets", "units"] if key in options}
    mask, palette = options.pop("mask", None), options.pop("palette", None)
    with rasterio.open(name, "w", dtype=dtype, **size, **options) as file:
        for key, value in later.items():
            setattr(file, key, value)
        if palette is not None:
            file.write_colormap(1, palette)
        file.write(np.array(bands).astype(dtype))
        if mask is not None:
            file.write_mask(mask)
    return name


def spacing_of(crs: CRS | None, place: Affine, size: tuple[int, int]) -> list[float]:
    cell = [float(np.hypot(place.a, place.d)), float(np.hypot(place.b, place.e))]
    unit = crs.axis_info[0].unit_conversion_factor if crs else 1
    if not crs or not crs.is_geographic:
        return [side * unit for side in cell]
    x, y = np.degrees(np.array(place * (size[1] / 2, size[0] / 2)) * unit)
    dx, dy = np.degrees(np.array(cell) * unit) / 2
    lines = [(x - dx, y, x + dx, y), (x, y - dy, x, y + dy)]
    return [float(Geod(ellps="WGS84").inv(*line)[2]) for line in lines]


def case(name: str, keys: str = "", band: int = 1, slack: float = 0, warning: str = "") -> None:
    with rasterio.open(name) as file:
        values = file.read(band, masked=True).astype("float64").filled(np.nan)
        heights = values * file.scales[band - 1] + file.offsets[band - 1]
        crs, place = CRS(file.crs.to_wkt()) if file.crs else None, file.transform
        up = crs.axis_info[2] if crs and crs.is_vertical else None
        heights *= BAND_UNITS.get(file.units[band - 1], up.unit_conversion_factor if up else 1)
        heights *= -1 if up and up.direction == "down" else 1
        heights = heights[:: -1 if place.e > 0 else 1, :: -1 if place.a < 0 else 1]
        heights.astype("<f4").tofile(f"{name}.truth")
        facts = {"spacing": spacing_of(crs, place, file.shape), "files": file.files}
    cases.append({"file": name, "keys": keys, "slack": slack, "warning": warning} | facts)


def lzw() -> None:
    """Runs of no-data make long codes, which lie across the ends of rows and tiles."""
    random = np.random.default_rng(1)
    z, x = np.mgrid[:130, :250]
    for number in range(60):
        a, b, level = random.uniform([15, 15, -0.6], [60, 60, 0.6])
        hills = np.sin(x / a + number) * np.cos(z / b)
        land = np.where(hills > level, 400 + 40 * hills, -32768)
        side, kind = [128, 128, 64, 256][number % 4], ["int16", "int16", "float32"][number % 3]
        tiles = {"tiled": number % 10 > 0, "blockxsize": side, "blockysize": side}
        options = {"compress": "lzw", "predictor": 1 + (number % 7 == 0), "nodata": -32768}
        case(write(f"lzw_{number}.tif", [land], kind, **options, **tiles, **UTM))


def compressions() -> None:
    methods = ["zstd", "lzma", "lerc", "lerc_deflate", "lerc_zstd"]
    kinds = ["uint8", "int16", "uint32", "float32", "float64"]
    for number, (method, kind) in enumerate(itertools.product(methods, kinds)):
        land = np.where(HAS_DATA, LAND / 3, np.nan) if "float" in kind else LAND
        options: dict[str, Any] = {"compress": method} | (TILES if number % 2 else {}) | UTM
        if method == "zstd":
            options |= {"predictor": 3 if "float" in kind else 2, "endianness": "big"}
        case(write(f"{method}_{kind}.tif", [land], kind, **options))
    case(
        write("lossy.tif", [LAND / 7], "float32", compress="lerc", max_z_error=0.1, **UTM),
        slack=1e-4,
    )
    for method, interleave in itertools.product(["lerc", "lzw", "lzma"], ["band", "pixel"]):
        name, bands = f"{method}_{interleave}.tif", [LAND * 0, LAND, LAND + 9]
        options = {"compress": method, "interleave": interleave} | TILES | UTM
        predictor = {"predictor": 3} if method == "lzw" else {}
        case(write(name, bands, "float32", **options, **predictor), "channel = 2", 2)
    for number, layout in enumerate([{}, {"blockysize": 16}, TILES]):
        jpeg = {"compress": "jpeg"} | layout | UTM
        case(write(f"jpeg_{number}.tif", [LAND], "uint8", **jpeg), slack=1)
        for colors in ["rgb", "ycbcr"]:
            name = f"jpeg_{colors}_{number}.tif"
            case(write(name, [LAND] * 3, "uint8", photometric=colors, **jpeg), slack=1)
        webp = {"compress": "webp", "webp_lossless": True} | layout | UTM
        case(write(f"webp_{number}.tif", [LAND] * 3, "uint8", **webp))
        fax = {"compress": "ccittfax4", "nbits": 1} | layout | UTM
        case(write(f"fax_{number}.tif", [LAND > 60], "uint8", **fax))
    for method in ["webp", "lerc", "deflate"]:
        options = {"compress": method, "photometric": "rgb", "alpha": "yes", "webp_lossless": True}
        case(write(f"alpha_{method}.tif", [LAND] * 3 + [HAS_DATA * 255], "uint8", **options, **UTM))
    level = np.full((1024, 1024), 7)
    for method in ["zstd", "lerc"]:
        case(
            write(
                f"level_{method}.tif", [level], "float64", compress=method, blockysize=1024, **UTM
            )
        )


def layouts() -> None:
    for bits, order in itertools.product([1, 2, 4, 7, 10, 12, 15, 17, 24, 31], ["little", "big"]):
        kind = "uint8" if bits < 8 else "uint16" if bits < 16 else "uint32"
        options: dict[str, Any] = {"nbits": bits, "endianness": order, "scales": [99 / 2**bits]}
        options |= TILES | {"compress": "lzw"} if order == "big" else {}
        name, land = f"bits_{bits}_{order}.tif", LAND * 17_895_697 % 2**bits
        case(write(name, [land], kind, **options, **UTM), warning="terraces" if bits < 4 else "")
    case(write("bits_bands.tif", [LAND, LAND * 9], "uint16", nbits=11, **UTM), "channel = 2", 2)
    for predictor in [1, 2, 3]:
        options = {"nbits": 16, "compress": "deflate", "predictor": predictor}
        case(write(f"half_{predictor}.tif", [LAND / 7 - 4], "float32", **options, **UTM))
    for kind in ["int64", "uint64"]:
        case(write(f"{kind}.tif", [LAND], kind, compress="lzw", predictor=2, **UTM))
    for kind in ["uint8", "uint16", "int16", "float32"]:
        case(write(f"white_{kind}.tif", [LAND], kind, photometric="miniswhite", **UTM))
    tints = {index: (index, 255 - index, 9) for index in range(256)}
    case(write("tinted.tif", [LAND], "uint8", photometric="palette", palette=tints, **UTM))
    inks = [LAND, LAND, LAND, LAND // 3]
    case(write("cmyk.tif", inks, "uint8", photometric="cmyk", **UTM))
    for name, blank in [("sparse.tif", {"nodata": -7}), ("sparse_zero.tif", {})]:
        land = np.where(columns < 32, blank.get("nodata", 0), LAND)
        case(write(name, [land], sparse_ok=True, **blank, **TILES, **UTM))
    for name, (dx, dy) in {"mirrored": (-30, -20), "upside_down": (-30, 20)}.items():
        case(write(f"{name}.tif", [LAND], crs=UTM["crs"], transform=Affine(dx, 0, 5e5, 0, dy, 4e6)))
    turned = PLACE * Affine.rotation(20)
    case(write("turned.tif", [LAND], crs=UTM["crs"], transform=turned), warning="is turned")


def systems() -> None:
    verticals = [8050, 5754, 6360, 5702, 8052, 6130, 5715, 6358, 8051, 5773]
    levels = ["3067+3900", "2227+6360", "2222+8228", "2314+5714", "24370+5714", "29871+5714"]
    for code in [f"32619+{vertical}" for vertical in verticals] + levels:
        case(write(f"epsg_{code}.tif", [LAND], crs=f"EPSG:{code}", transform=PLACE))
    for code in ["32619+5715", "2227+8050"]:
        for end in ["asc", "png"]:
            name = f"epsg_{code}.{end}"
            case(write(name, [LAND], "uint16", crs=f"EPSG:{code}", transform=PLACE))
    for code, end in itertools.product(["4807", "4807+5720"], ["tif", "png"]):
        place = Affine(1e-3, 0, 2, 0, -1e-3, 52)
        case(write(f"grads_{code}.{end}", [LAND], "uint16", crs=f"EPSG:{code}", transform=place))
    for unit in ["km", "ch", "yd"]:
        crs = f"+proj=utm +zone=5 +ellps=GRS80 +units={unit}"
        place = Affine(0.5, 0, 400, 0, -0.5, 4000)
        case(write(f"cells_{unit}.tif", [LAND], crs=crs, transform=place, units=["Feet"]))
    for number, unit in enumerate(BAND_UNITS):
        case(write(f"unit_{number}.tif", [LAND], units=[unit], scales=[0.1], offsets=[2], **UTM))
    for version in ["1.0", "1.1"]:
        options = {"scales": [0.25], "offsets": [-9], "geotiff_version": version}
        name, warning = f"scale_z_{version}.tif", "Z scale" if version == "1.0" else ""
        case(
            write(name, [LAND], crs="EPSG:32619+8050", transform=PLACE, **options), warning=warning
        )


def auxiliary(name: str, band: str, rest: str = "") -> str:
    text = f'<PAMDataset>{rest}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'
    Path(f"{name}.aux.xml").write_text(text)
    return name


def sidecars() -> None:
    said = {"scales": [0.5], "offsets": [40], "units": ["Feet"], "nodata": 7} | UTM
    case(write("baseline.tif", [LAND], profile="baseline", **said))
    case(write("said.png", [LAND], "uint16", **said))
    case(write("said.asc", [LAND], **said))
    band = "<Scale>2</Scale><Offset>-5</Offset><NoDataValue>1.0E+01</NoDataValue>"
    moved = "<GeoTransform>9, 50, 0, 8, 0, 60</GeoTransform>"
    case(auxiliary(write("outranked.tif", [LAND], **said), band, moved))
    np.resize(LAND, (1201, 1201)).astype(">i2").tofile("N10E010.hgt")
    case(auxiliary("N10E010.hgt", "<Scale>0.5</Scale>"))

    picture = Image.fromarray(LAND.astype("uint16"))
    ends = [
        "tif.tfw",
        "tif.tifw",
        "tiff.tiffw",
        "tif.wld",
        "TIF.TFW",
        "png.pgw",
        "png.pngw",
        "png.wld",
    ]
    for number, (own, other) in enumerate(end.split(".") for end in ends):
        picture.save(f"world_{number}.{own}")
        lines = ["2.5", "0", "0", "3" if number % 3 == 1 else "-3", "400001.25", "6699998.5"]
        Path(f"world_{number}.{other}").write_text("\r\n".join(lines))
        case(f"world_{number}.{own}", "cell_unit = 'meters'")
    picture.save("table.tif")
    Path("table.tab").write_text(
        '!table\n!version 300\n\nDefinition Table\n  File "table.tif"\n  Type "RASTER"\n'
        '  (500000,4000000) (0,0) Label "A",\n  (500700,4000000) (70,0) Label "B",\n'
        '  (500000,3999100) (0,45) Label "C"\n'
        '  CoordSys Earth Projection 8, 104, "m", -69, 0, 0.9996, 500000, 0\n  Units "m"\n'
    )
    case("table.tif")
    picture.save("described.tif")
    Path("described.tfw").write_text("0.001\n0\n0\n-0.001\n9\n48\n")
    code = '<RefSystem><refSysID><identCode code="4326"/></refSysID></RefSystem>'
    text = f'<?xml version="1.0"?><metadata><refSysInfo>{code}</refSysInfo></metadata>'
    Path("described.xml").write_text(text)
    case("described.tif")

    for is_inside in [True, False]:
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside):
            case(write(f"masked_{is_inside}.tif", [LAND], mask=HAS_DATA, **UTM))
            case(write(f"masked_tiles_{is_inside}.tif", [LAND], mask=HAS_DATA, **TILES, **UTM))
    cog = {"driver": "COG", "blocksize": 16, "compress": "zstd"}
    case(write("masked_cog.tif", [LAND], mask=HAS_DATA, **cog, **UTM))
    for end in ["png", "asc"]:
        case(write(f"masked.{end}", [LAND], "uint16", mask=HAS_DATA, **UTM))


warnings.simplefilter("ignore")
lzw()
compressions()
layouts()
systems()
sidecars()
print(json.dumps(cases))
