//! `[ground]`.

use sward::{Ground, GroundDef, Severity};

use super::assets::Assets;
use crate::document::{NameOrNumber, PerAxis, Table};
use crate::heightmap::SURFACES;
use crate::mesh::{SurfaceDef, read_surface};
use crate::{
    ByteOrder, CellUnit, Encoding, HeightRange, Heightmap, HeightmapDef, RowOrder, SampleType,
};

const HEIGHTMAP_KEYS: [&str; 14] = [
    "height",
    "z_scale",
    "height_scale",
    "encoding",
    "channel",
    "no_data",
    "size",
    "sample_type",
    "byte_order",
    "row_order",
    "cell_unit",
    "tile_overlap",
    "crop",
    "resample",
];

pub(super) fn read(table: &Table<'_>, assets: &mut Assets<'_>) -> Option<Ground> {
    let errors = table.error_count();
    let mut def = GroundDef::default();
    let spacing = table.get("spacing").map(|PerAxis(spacing)| spacing);
    def.spacing = spacing.unwrap_or(def.spacing);
    table.read("origin", &mut def.origin);
    def.surface = table.word("surface", &SURFACES).unwrap_or(def.surface);
    let source = table.one_of(&["heightmap", "mesh", "flat"]);
    if source.is_some_and(|source| source != "heightmap") {
        table.refuse(&HEIGHTMAP_KEYS, "is for a heightmap");
    }
    if source.is_some_and(|source| source != "mesh") {
        table.refuse(&["node"], "is for a `mesh`");
    }
    let flat = |def, height| table.accept(Ground::flat(def, height), "ground.");
    match source {
        Some("flat") => flat(def, table.get("flat")?),
        Some("mesh") => {
            let node = table.get("node").map(|NameOrNumber(name)| name);
            if !table.has("spacing") {
                table.error(
                    "mesh",
                    "a mesh is sampled to make ground; set `spacing` to the meters between samples",
                );
            }
            flat(def, 0.0);
            let path = assets.path(table, "mesh").filter(|_| table.error_count() == errors)?;
            let read = read_surface(
                assets.storage,
                &path,
                SurfaceDef { ground: def, has_origin: table.has("origin"), node },
            );
            let (ground, files) = assets.take(table, "mesh", &path, read)?;
            assets.files.extend(files);
            Some(ground)
        }
        Some(_) => {
            let own = HeightmapDef {
                spacing,
                origin: def.origin,
                surface: def.surface,
                ..heightmap_def(table)
            };
            def.spacing = if own.resample.is_some() { [1.0; 2] } else { def.spacing };
            if flat(def, 0.0).is_some() {
                own.problems().into_iter().for_each(|(key, cause)| table.error(key, cause));
            }
            let path = assets.path(table, "heightmap")?;
            if table.error_count() > errors {
                // What is said of its values would rest on a wrong key, but it can be looked for.
                let is_pattern = path.to_string_lossy().contains(['*', '{']);
                let opened = if is_pattern { Ok(()) } else { assets.storage.open(&path).map(drop) };
                return assets.take(table, "heightmap", &path, opened).and(None);
            }
            let opened = Heightmap::open_in(assets.storage, &path, own);
            // A hot reload must notice when the sidecar or the tile at fault is mended.
            let at_fault = opened.as_ref().err().map(|error| error.diagnostics[0].file.clone());
            assets.files.extend(at_fault.filter(|file| *file != path));
            let mut heightmap = assets.take(table, "heightmap", &path, opened)?;
            let ground = heightmap.ground();
            assets.files.extend(heightmap.files());
            for warning in heightmap.warnings() {
                table.report(Severity::Warning, "heightmap", warning.summary());
            }
            assets.take(table, "heightmap", &path, ground)
        }
        None => {
            // Without a source, none of these can be called out of place.
            HEIGHTMAP_KEYS.into_iter().chain(["node"]).for_each(|key| _ = table.has(key));
            None
        }
    }
}

fn heightmap_def(table: &Table<'_>) -> HeightmapDef {
    let height = match table.is_text("height") {
        true => table
            .word("height", &[("unreal", ())])
            .map(|()| HeightRange::Unreal(table.get("z_scale").unwrap_or(100.0))),
        false => table.get("height").map(HeightRange::Meters),
    };
    match table.is_text("height") {
        true => _ = table.has("z_scale"),
        false => table.refuse(&["z_scale"], "is for `height = \"unreal\"`"),
    }
    HeightmapDef {
        height,
        height_scale: table.get("height_scale"),
        encoding: table.word("encoding", Encoding::ALL),
        channel: table.get("channel").map(|NameOrNumber(name)| name),
        no_data: table.get("no_data"),
        size: table.get("size"),
        sample_type: table.word("sample_type", SampleType::ALL),
        byte_order: table.word("byte_order", ByteOrder::ALL),
        row_order: table.word("row_order", RowOrder::ALL),
        cell_unit: table.word("cell_unit", CellUnit::ALL),
        tile_overlap: table.get("tile_overlap"),
        crop: table.get("crop"),
        resample: table.get("resample").map(|PerAxis(spacing)| spacing),
        ..HeightmapDef::default()
    }
}
