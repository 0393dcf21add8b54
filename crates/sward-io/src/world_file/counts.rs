//! The lists of a world file that have a limit on their entries.

use sward::limits;

use crate::document::Counted;

const POINTS: &[Counted] = &[
    Counted::list("polygon", limits::ZONE_POINTS, &[]),
    Counted::list("path", limits::ZONE_POINTS, &[]),
];

const IN_A_LAYER: &[Counted] = &[
    Counted::list("meshes", limits::MESHES_IN_LAYER, &[]),
    Counted::list("avoid", limits::NEIGHBORS, &[]),
    Counted::list("near", limits::NEIGHBORS, &[]),
];

/// A change is up to four of the wind's commands.
const IN_THE_WIND: &[Counted] = &[Counted::list("changes", limits::WIND_COMMANDS / 4, &[])];

pub(super) static WORLD: Counted = Counted::table(
    "",
    &[
        Counted::list("keep_out", limits::ZONES, POINTS),
        Counted::list("zones", limits::ZONES, POINTS),
        Counted::list("layers", limits::LAYERS, IN_A_LAYER),
        Counted::names("meshes", limits::MESHES),
        Counted::names("masks", limits::MASKS),
        Counted::table("wind", IN_THE_WIND),
    ],
);
