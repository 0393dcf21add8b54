//! The top level of a world file: reads each section, and validates the result.

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Biome, Ground, Layer, Mask, Placed, Rules, Severity};

use super::assets::Assets;
use super::sections::{
    areas, follow, ground, ground_look, layers, masks, meshes, paths, placed, rows, surfaces, view,
    water, wind,
};
use super::{WorldFile, counts, far_from_ground, problems, surface_entries};
use crate::document::{self, FORMAT, FromValue, Report, Schema, TOP, Table, read_keys};

/// Returns a JSON Schema of the world file, which a text editor can use to complete and explain
/// keys. It has every key's name, type and help, and the limits and defaults of the keys that
/// [`sward::keys`] lists. Only loading a file checks everything.
pub fn world_schema() -> String {
    let sections = Schema::default()
        .with("format", "The version of the file's format, which is 1.", u32::schema())
        .and(Schema::of(Rules::keys()))
        .with("ground", "The terrain that everything stands on.", ground::schema())
        .with("ground_look", "Images of your own that color the ground.", ground_look::schema())
        .with(
            "biome",
            "A noise from 0 to 1 that all layers share. Each layer can grow in its own band of it.",
            Schema::of(Biome::keys()),
        )
        .with("meshes", "The meshes that can grow or be placed, by name.", meshes::schema())
        .with(
            "layers",
            "Each layer is a grid of cells, and each cell grows at most one instance.",
            Schema::of(Layer::keys()).list(),
        )
        .with("surfaces", "Meshes that layers can grow on, in place of the ground.", surfaces::schema())
        .with("zones", "Rooms and corridors. Everything else counts as wall.", areas::zone_schema())
        .with("keep_out", "Areas in which layers do not grow.", areas::keep_out_schema())
        .with("rows", "Instances along a line, such as an avenue or a fence.", rows::schema())
        .with("water", "Seas, lakes and rivers.", water::schema())
        .with("paths", "Lines that keep-outs, rivers and rows can share, by name.", paths::schema())
        .with("masks", "Images that multiply a layer's density, by name.", masks::schema())
        .with("placed", "Groups of instances whose positions come from a file.", placed::schema())
        .with(
            "follow",
            "What happens to instances when the ground is edited. A layer or a mesh can override it.",
            follow::schema(),
        )
        .with("wind", "The weather and the wind profiles. Without it, nothing sways.", wind::schema())
        .with("view", "Where the viewer opens, and where pictures are taken from.", view::schema());
    let mut schema = Value::from(sections);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A Sward world".into();
    format!("{schema:#}\n")
}

/// The parts of a world that an editor or an engine has in memory, so that no file is read for them.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// Another version of the file, from which the sections that name other files are taken.
    pub earlier: Option<&'a WorldFile>,
    /// It stands for the `[ground]`, whatever keys that has.
    pub ground: Option<&'a Ground>,
    /// Masks besides the file's.
    pub masks: &'a [Mask],
    /// Groups besides the file's.
    pub placed: &'a [Placed],
}

/// Reads a world file's text. Anything that cannot be read is reported and replaced by a
/// placeholder, so that the rest is still checked.
pub(super) fn read(
    text: &str,
    known: Known<'_>,
    assets: &mut Assets<'_>,
    report: &Report,
) -> Option<WorldFile> {
    if !document::is_within_limits(text, &counts::WORLD, report) {
        return None;
    }
    let document = &document::parse(text, report)?;
    if document.contains_key("steps") && !document.contains_key("ground") {
        report.add(0, Severity::Error, "this is an edit script, where a world file is expected");
        return None;
    }
    let root = Table::root(document, TOP, report);
    if !root.has("format") {
        let cause = format!("`format` is missing; start the file with `format = {FORMAT}`");
        root.report(Severity::Warning, "", cause);
    }
    root.get::<u32>("format");
    let mut rules = Rules::default();
    read_keys(&root, &mut rules);
    if let Some(table) = root.table("biome", &Biome::keys().title) {
        read_keys(&table, &mut rules.biome);
    }
    let kept = |section| known.earlier.inspect(|_| _ = root.has(section));
    let ground = match known.ground.or(known.earlier.map(|file| &file.ground)) {
        Some(ground) => Some(ground.clone()).inspect(|_| _ = root.has("ground")),
        None => ground::read(&root, assets),
    };
    rules.layers = layers::read(&root);
    rules.zones = areas::zones(&root);
    rules.keep_outs = areas::keep_outs(&root, &rules);
    rules.paths = paths::read(&root);
    rules.rows = rows::read(&root);
    rules.waters = water::read(&root);
    rules.masks = match kept("masks") {
        Some(file) => file.rules.masks.clone(),
        None => masks::read(&root, ground.as_ref(), assets),
    };
    rules.masks.extend_from_slice(known.masks);
    let (wind, wind_profiles) = wind::read(&root);
    rules.meshes = match kept("meshes") {
        Some(file) => wind::with_profiles(&file.rules.meshes, &file.wind_profiles, &wind_profiles),
        None => meshes::read(&root, &wind_profiles, wind.is_some(), assets),
    };
    let budget = follow::read(&root, &mut rules.follow);
    let mut placed =
        kept("placed").map_or_else(|| placed::read(&root, assets), |file| file.placed.clone());
    placed.extend_from_slice(known.placed);
    let surface_entries = match kept("surfaces") {
        Some(file) => file.surface_entries.clone(),
        None => surfaces::read(&root, &rules, &placed, assets),
    };
    let stand_in = Ground::none();
    let under = ground.as_ref().unwrap_or(&stand_in);
    let ends = surface_entries::set_surfaces(&mut rules, &surface_entries, &placed, under);
    let view = view::read(&root);
    let ground_images = match kept("ground_look") {
        Some(file) => file.ground_images.clone(),
        None => ground_look::read(&root, ground.as_ref(), assets),
    };
    if placed.is_empty() && rules.rows.is_empty() && !rules.layers.iter().any(|layer| layer.enabled)
    {
        root.report(Severity::Warning, "layers", "no layer is enabled, so nothing grows");
    }

    // Whatever is wrong with a neighbor group is reported for its placed group.
    _ = rules.set_neighbor_groups(&placed);
    let mut found = rules.problems(ground.as_ref());
    found.retain(|problem| !problem.path.starts_with("neighbor_groups["));
    surface_entries::point_to_entries(&mut found, &ends);
    if !root.has("ground") && ground.is_some() {
        problems::refuse_what_needs_ground(&rules, &placed, document, report);
    }
    found.extend(Placed::problems(&placed, &rules, ground.as_ref().filter(|_| root.has("ground"))));
    problems::report(found, document, &rules, report);
    let (warnings, files, looks) = Default::default();
    // After an error, a mesh's box or the ground may be only a placeholder.
    if let Some(ground) = ground.as_ref().filter(|_| root.error_count() == 0) {
        let tables = document.get("placed").and_then(|all| all.get_ref().as_array());
        for (group, table) in placed.iter().zip(tables.into_iter().flatten()) {
            let offset = table.get_ref().get("file").unwrap_or(table).span().start;
            let warning = far_from_ground::warning(group, &rules, ground);
            warning.into_iter().for_each(|cause| report.add(offset, Severity::Warning, cause));
        }
    }
    Some(WorldFile {
        rules,
        ground: ground?,
        placed,
        budget,
        wind,
        wind_profiles,
        looks,
        view,
        warnings,
        files,
        ground_images,
        surface_entries,
        storage: assets.storage.clone(),
    })
}
