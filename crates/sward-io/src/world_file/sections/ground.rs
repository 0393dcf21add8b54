//! `[ground]`.

use std::path::Path;

use serde_json::{Value, json};
use sward::{Ground, GroundDef, Severity, Surface};
use toml::de::DeValue;

use crate::document::{
    FileKeys, FromValue, NameOrNumber, PerAxis, Schema, Table, file_keys, words,
};
use crate::heightmap::SURFACES;
use crate::mesh::{SurfaceDef, read_surface};
use crate::world_file::assets::Assets;
use crate::{
    ByteOrder, CellUnit, Encoding, HeightRange, Heightmap, HeightmapDef, RowOrder, SampleType,
};

words!(Surface = SURFACES);
words!(Encoding = Encoding::ALL);
words!(SampleType = SampleType::ALL);
words!(ByteOrder = ByteOrder::ALL);
words!(RowOrder = RowOrder::ALL);
words!(CellUnit = CellUnit::ALL);

file_keys! {
    struct GroundKeys {
        /// A PNG, RAW, EXR, GeoTIFF, SRTM or ESRI file. For a grid of tiles, write {x} and {y} in
        /// place of their numbers, or * for any text.
        heightmap: String,
        /// A glTF level, whose top surface becomes the ground.
        mesh: String,
        /// The height in meters of an endless plain.
        flat: f64,
        /// The nodes of the `mesh` to use, by name or number. In a name, * stands for any text.
        node: NameOrNumber,
        /// The meters between samples, as one number or as [x, z]. By default it is what the
        /// heightmap says, or 1 for a plain.
        spacing: PerAxis,
        /// The world [x, z] of the first sample.
        origin: [f64; 2],
        /// How the ground between four samples is filled in. It must match what your engine draws.
        surface: Surface,
    }
    /// The keys that only a `heightmap` may have.
    struct HeightmapKeys {
        /// The heights in meters at the lowest and the highest value of an integer file, or at 0
        /// and 1 in a float file. Write "unreal" for an Unreal landscape.
        height: HeightRange,
        /// The Z scale of an Unreal landscape. The default is 100.
        z_scale: f64,
        /// A factor on every height, such as 0.3048 for feet.
        height_scale: f64,
        /// How a color image packs a height into red, green and blue.
        encoding: Encoding,
        /// The channel that has the heights, by name or by its number from 1.
        channel: NameOrNumber,
        /// The value that marks a hole. It replaces the file's own no-data value and mask.
        no_data: f64,
        /// The [columns, rows] of a RAW file. By default it is square.
        size: [u32; 2],
        /// The type of a RAW file's samples.
        sample_type: SampleType,
        /// The byte order of a RAW file. The default is "little".
        byte_order: ByteOrder,
        /// Whether the file starts with its top row or its bottom row. Unity's RAW files are bottom-up.
        row_order: RowOrder,
        /// The unit of the cell size in a georeferenced file, in place of the one that it names.
        cell_unit: CellUnit,
        /// How many rows and columns numbered tiles share with their neighbors.
        tile_overlap: u32,
        /// The part of the file to use, as [first column, first row, last column, last row].
        crop: [u32; 4],
        /// The meters between the ground's samples, which are then interpolated from the file's.
        resample: PerAxis,
    }
}

impl FromValue for HeightRange {
    fn expected() -> String {
        format!("{}, or \"unreal\"", <[f64; 2]>::expected())
    }

    fn schema() -> Value {
        json!({ "anyOf": [<[f64; 2]>::schema(), { "enum": ["unreal"] }] })
    }

    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        match value.as_str() {
            Some(word) => word.eq_ignore_ascii_case("unreal").then_some(Self::Unreal(100.0)),
            None => FromValue::from_value(value).map(Self::Meters),
        }
    }
}

pub(crate) fn schema() -> Schema {
    GroundKeys::schema().and(HeightmapKeys::schema())
}

pub(crate) fn read(root: &Table<'_>, assets: &mut Assets<'_>) -> Option<Ground> {
    if !root.has("ground") {
        if root.has("surfaces") && !root.is_empty_list("surfaces") {
            return Some(Ground::none());
        }
        root.error("", "a world needs a [ground] section, with `heightmap`, `mesh` or `flat`");
    }
    let table = &root.table("ground", "[ground]")?;
    let errors = table.error_count();
    let (keys, heightmap_keys) = (GroundKeys::read(table), HeightmapKeys::read(table));
    let mut def = GroundDef::default();
    let spacing = keys.spacing.map(|PerAxis(spacing)| spacing);
    def.spacing = spacing.unwrap_or(def.spacing);
    def.origin = keys.origin.unwrap_or(def.origin);
    def.surface = keys.surface.unwrap_or(def.surface);
    let source = table.one_of(&["heightmap", "mesh", "flat"])?;
    if source != "heightmap" {
        table.refuse(HeightmapKeys::NAMES, "is for a heightmap");
    }
    if source != "mesh" {
        table.refuse(&["node"], "is for a `mesh`");
    }
    // Making a plain is also how the other two sources check `def`.
    let flat = |def, height| table.accept(Ground::flat(def, height), "ground.");
    match source {
        "flat" => flat(def, keys.flat?),
        _ if !Assets::can_decode(table, source) => None,
        "mesh" => {
            if !table.has("spacing") {
                let advice = "set `spacing` to the meters between samples";
                table.error("mesh", format!("a mesh is sampled to make ground; {advice}"));
            }
            flat(def, 0.0);
            let path = assets.path(&keys.mesh.filter(|_| table.error_count() == errors)?);
            let node = keys.node.map(|NameOrNumber(name)| name);
            let surface = SurfaceDef { ground: def, has_origin: table.has("origin"), node };
            let read = read_surface(assets.storage, &path, surface);
            let (ground, files) = assets.take(table, "mesh", &path, read)?;
            assets.files.extend(files);
            Some(ground)
        }
        _ => {
            let mut own = heightmap_def(table, heightmap_keys);
            (own.spacing, own.origin, own.surface) = (spacing, def.origin, def.surface);
            def.spacing = if own.resample.is_some() { [1.0; 2] } else { def.spacing };
            if flat(def, 0.0).is_some() {
                own.problems().into_iter().for_each(|(key, cause)| table.error(key, cause));
            }
            let path = assets.path(&keys.heightmap?);
            if table.error_count() == errors {
                return load_heightmap(table, &path, own, assets);
            }
            // With a wrong key its values would be misread, so only check that the file exists.
            let is_pattern = path.to_string_lossy().contains(['*', '{']);
            let opened = if is_pattern { Ok(()) } else { assets.storage.open(&path).map(drop) };
            assets.take(table, "heightmap", &path, opened).and(None)
        }
    }
}

fn load_heightmap(
    table: &Table<'_>,
    path: &Path,
    def: HeightmapDef,
    assets: &mut Assets<'_>,
) -> Option<Ground> {
    let opened = Heightmap::open_in(assets.storage, path, def);
    // A hot reload must notice when the sidecar or the tile that has the error is fixed.
    let at_fault = opened.as_ref().err().map(|error| error.diagnostics[0].file.clone());
    assets.files.extend(at_fault.filter(|file| file != path));
    let mut heightmap = assets.take(table, "heightmap", path, opened)?;
    let ground = heightmap.ground();
    assets.files.extend(heightmap.files());
    for warning in heightmap.warnings() {
        table.report(Severity::Warning, "heightmap", warning.summary());
    }
    assets.take(table, "heightmap", path, ground)
}

fn heightmap_def(table: &Table<'_>, keys: HeightmapKeys) -> HeightmapDef {
    let height = match (keys.height, keys.z_scale) {
        (Some(HeightRange::Unreal(_)), Some(z_scale)) => Some(HeightRange::Unreal(z_scale)),
        (height, _) => {
            // A `height` that could not be read may have been meant as "unreal".
            if matches!(height, Some(HeightRange::Meters(_))) || !table.has("height") {
                table.refuse(&["z_scale"], "is for `height = \"unreal\"`");
            }
            height
        }
    };
    HeightmapDef {
        height,
        height_scale: keys.height_scale,
        encoding: keys.encoding,
        channel: keys.channel.map(|NameOrNumber(name)| name),
        no_data: keys.no_data,
        size: keys.size,
        sample_type: keys.sample_type,
        byte_order: keys.byte_order,
        row_order: keys.row_order,
        cell_unit: keys.cell_unit,
        tile_overlap: keys.tile_overlap,
        crop: keys.crop,
        resample: keys.resample.map(|PerAxis(spacing)| spacing),
        ..HeightmapDef::default()
    }
}
