"""Prints the rows of a heightmap as GDAL or OpenEXR reads them, as JSON with null for no-data."""

import json
import math
import sys
import warnings

import OpenEXR
import rasterio


def main(path: str) -> None:
    warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
    if path.endswith(".exr"):
        with OpenEXR.File(path) as image:
            rows, first, cell = image.channels()["Y"].pixels.tolist(), None, None
    else:
        with rasterio.open(path) as grid:
            rows, first, cell = grid.read(1, masked=True).tolist(), grid.xy(0, 0), grid.res
    values = [None if one is None or math.isnan(one) else one for row in rows for one in row]
    print(json.dumps({"values": values, "first": first, "cell": cell}))


main(sys.argv[1])
