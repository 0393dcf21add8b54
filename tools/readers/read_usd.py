"""Prints what Pixar's library finds in a USD file, as JSON."""

import json
import sys
from typing import Any

from pxr import Gf, Usd, UsdGeom, UsdShade, UsdValidation


def tints(prim: Usd.Prim) -> list[str]:
    def byte(share: float) -> int:
        encoded = 12.92 * share if share < 0.0031308 else 1.055 * share ** (1 / 2.4) - 0.055
        return int(255 * encoded + 0.5)

    primvar = UsdGeom.PrimvarsAPI(prim).GetPrimvar("swardTint")
    return ["#" + bytes(map(byte, color)).hex() for color in (primvar.Get() if primvar else [])]


def sways(prototype: Usd.Prim) -> bool:
    parts = (UsdGeom.PrimvarsAPI(part) for part in prototype.GetChildren())
    return any(part.HasPrimvar("swardBranch1") for part in parts)


def instances(prim: Usd.Prim, boxes: UsdGeom.BBoxCache) -> list[dict[str, Any]]:
    instancer, now = UsdGeom.PointInstancer(prim), Usd.TimeCode.Default()
    targets = instancer.GetPrototypesRel().GetTargets()
    assert all(target.HasPrefix(prim.GetPath()) for target in targets)
    prototypes = [prim.GetStage().GetPrimAtPath(target) for target in targets]
    ranges = [boxes.ComputeUntransformedBound(one).ComputeAlignedRange() for one in prototypes]
    world = instancer.ComputeLocalToWorldTransform(now)
    colors = tints(prim)
    each = zip(
        instancer.ComputeInstanceTransformsAtTime(now, now),
        instancer.GetProtoIndicesAttr().Get(),
        instancer.GetIdsAttr().Get(),
        [colors[at] if colors else None for at in range(instancer.GetInstanceCount())],
        strict=True,
    )
    layer = prim.GetCustomDataByKey("swardName")
    return [
        {
            "name": f"{layer}: {prototypes[kind].GetCustomDataByKey('swardName')}",
            "id": str(number % 2**64),
            "matrix": [part for row in matrix * world for part in row],
            "box": [list(ranges[kind].GetMin()), list(ranges[kind].GetMax())],
            "tint": tint,
            "sways": sways(prototypes[kind]),
        }
        for matrix, kind, number, tint in each
    ]


def main() -> None:
    stage = Usd.Stage.Open(sys.argv[1])
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    # The wheel has no definitions of the preview shaders, to check ours against.
    validators = [one for one in validators if "Sdr" not in one.GetMetadata().name]
    errors = UsdValidation.ValidationContext(validators).Validate(stage)
    complaints = [error.GetMessage() for error in errors]
    if (UsdGeom.GetStageMetersPerUnit(stage), UsdGeom.GetStageUpAxis(stage)) != (1, "Y"):
        complaints.append("it is not in meters with Y up")
    wraps: set[tuple[str, ...]] = set()
    colors: set[tuple[float, ...]] = set()
    boxes, found, textures = UsdGeom.BBoxCache(Usd.TimeCode.Default(), ["default"]), [], set()
    for prim in stage.Traverse():
        if prim.IsA(UsdGeom.PointInstancer):
            found += instances(prim, boxes)
            coarse, fine = (prim.GetAttribute(f"orientations{end}").Get() for end in ("", "f"))
            pairs = zip(coarse, fine, strict=True)
            if any((Gf.Quatf(half) - whole).GetLength() > 2e-3 for half, whole in pairs):
                complaints.append(f"{prim} has other rotations for older readers")
        elif prim.IsA(UsdGeom.Mesh):
            if not UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]:
                complaints.append(f"{prim} has no material")
            colors.update(map(tuple, UsdGeom.Mesh(prim).GetDisplayColorAttr().Get() or []))
        elif file := prim.GetAttribute("inputs:file"):
            textures.add(file.Get().resolvedPath)
            wraps.add(tuple(prim.GetAttribute(f"inputs:wrap{axis}").Get() for axis in "ST"))
    looks = {"textures": sorted(textures), "wraps": sorted(wraps), "colors": sorted(colors)}
    print(json.dumps({"complaints": complaints, "instances": found, **looks}))


main()
