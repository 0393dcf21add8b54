"""Prints the unit of each of EPSG's coordinate systems, from PROJ's database.

What it prints is crates/sward-io/src/heightmap/metadata/epsg.txt.
"""

import itertools
import math
import sqlite3
import textwrap

import pyproj

# The methods that project onto a cylinder around the equator.
CYLINDERS = "1026, 1028, 1029, 1044, 1108, 9804, 9805, 9823, 9834, 9835, 9841, 9842"
FIRST_AXIS = """JOIN axis ON axis.coordinate_system_auth_name = own.coordinate_system_auth_name
    AND axis.coordinate_system_code = own.coordinate_system_code AND coordinate_system_order = 1"""
CONVERSION = """JOIN conversion
    ON conversion.auth_name = conversion_auth_name AND conversion.code = conversion_code"""
database = sqlite3.connect(f"{pyproj.datadir.get_data_dir()}/proj.db")


def ranges(codes: list[int]) -> str:
    """Such as "1-3 7"."""
    runs = itertools.groupby(enumerate(codes), lambda pair: pair[1] - pair[0])
    lists = ([code for _, code in run] for _, run in runs)
    return " ".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in lists)


def systems(kind: str, tables: str, condition: str) -> None:
    query = f"""SELECT uom_code, own.code FROM {tables} {FIRST_AXIS}
        WHERE own.auth_name = 'EPSG' AND own.code < 32767 AND {condition} ORDER BY 1, 2"""
    for unit, rows in itertools.groupby(database.execute(query), lambda row: row[0]):
        for line in textwrap.wrap(ranges([code for _, code in rows]), 84, break_on_hyphens=False):
            print(kind, unit, line)


def units(kind: str, base: float) -> None:
    query = """SELECT code, conv_factor, name FROM unit_of_measure
        WHERE auth_name = 'EPSG' AND type = ? AND conv_factor IS NOT NULL ORDER BY 1"""
    for code, size, name in database.execute(query, [kind]):
        if not any(word in name for word in [" per ", "Bin width"]):
            print(kind, code, f"{size / base:.14g}", name)


(version,) = database.execute("SELECT value FROM metadata WHERE key = 'EPSG.VERSION'").fetchone()
print(f"# Facts from IOGP's EPSG Dataset {version}, listed by tools/readers/list_epsg.py.")
print("# A unit's line has its code, its size in meters or degrees, and its name.")
print("# A line of coordinate systems has the code of their unit, and then their own codes.")
units("length", 1)
units("angle", math.pi / 180)
systems("projected", f"projected_crs own {CONVERSION}", f"method_code NOT IN ({CYLINDERS})")
systems("stretched", f"projected_crs own {CONVERSION}", f"method_code IN ({CYLINDERS})")
systems("geographic", "geodetic_crs own", "own.type LIKE 'geographic%'")
systems("height", "vertical_crs own", "orientation = 'up'")
systems("depth", "vertical_crs own", "orientation = 'down'")
