"""Prints the path of each value that a JSON Schema refuses in a TOML file, as JSON."""

import json
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

schema = json.loads(Path(sys.argv[1]).read_text("utf-8"))
Draft7Validator.check_schema(schema)
worlds = [tomllib.loads(Path(name).read_text("utf-8")) for name in sys.argv[2:]]
errors = [error for world in worlds for error in Draft7Validator(schema).iter_errors(world)]
print(json.dumps(sorted(error.json_path for error in errors)))
