//! `[meshes]`.

use std::path::Path;

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Mesh, Severity, Solid, limits};
use sward_plants::Species;

use super::wind::{self, Profiles};
use crate::document::{FileKeys, NameOrNumber, Schema, Table, file_keys, read_keys, words};
use crate::mesh::Imprint;
use crate::world_file::assets::Assets;
use crate::world_file::looks::Look;
use crate::{Channel, Error, MeshDef, MeshFile, MeshWind, Pivot, WindColors, check_csv_name};

words!(Species = Species::ALL);
words!(Pivot = Pivot::ALL);

file_keys! {
    struct MeshKeys {
        /// A .gltf or .glb file.
        file: String,
        /// A built-in plant, which needs no file.
        plant: Species,
        /// A plain box as [width, height, depth] in meters, with its pivot at the bottom center.
        size: [f64; 3],
        /// Whether a tree stands on its trunk and uses it as its collider. With false, its box is
        /// used for both. The default is true.
        foot: bool,
        /// The name of the wind profile that moves it. By default a glTF file's own is used.
        wind: String,
    }
    /// The keys that only a mesh with a `file` may have.
    struct GltfKeys {
        /// The node of the file to use, by name or number. By default the whole scene is used.
        node: NameOrNumber,
        /// A factor on the size that the mesh has in the file.
        scale: f64,
        /// The height in meters to scale the mesh to, in place of `scale`.
        height: f64,
        /// Whether to keep the file's pivot, or to move it to the bottom center of the mesh.
        pivot: Pivot,
        /// Whether the mesh includes every copy that the file's GPU instancing makes, or only one.
        instancing: bool,
    }
    struct WindColorKeys {
        /// The channel with the weight of branch 1, the boughs.
        branch1: Channel,
        /// The channel with the weight of branch 2, the twigs.
        branch2: Channel,
        /// The channel with the phase of both branch levels.
        phase: Channel,
        /// The channel with the weight of the leaves' ripple.
        ripple: Channel,
        /// The set of vertex colors to read, such as 1 for COLOR_1. By default it is the first that
        /// is not all white.
        set: u32,
    }
    struct ColliderKeys {
        /// The radius in meters of a capsule that stands on the pivot, as a trunk does.
        radius: f64,
        /// The height of that capsule in meters. By default it reaches the top of the mesh.
        height: f64,
        /// A box as [width, height, depth] in meters, in place of a capsule.
        size: [f64; 3],
    }
}

pub(crate) fn schema() -> Value {
    let colors_help = "Which vertex colors of the file have wind data.";
    let mesh = MeshKeys::schema()
        .and(GltfKeys::schema())
        .with("wind_colors", colors_help, WindColorKeys::schema())
        .with("collider", "The shape that queries and physics use.", ColliderKeys::schema());
    Schema::named(mesh.and(Schema::of(Mesh::keys())))
}

pub(crate) fn read(
    root: &Table<'_>,
    profiles: &Profiles,
    has_wind: bool,
    assets: &mut Assets<'_>,
) -> Vec<Mesh> {
    let mut reader = MeshReader { profiles, has_wind, assets };
    root.named("meshes", &Mesh::keys().title, None, |name, table| reader.mesh(name, table))
}

struct MeshReader<'a, 'b> {
    profiles: &'a Profiles,
    /// Whether the world has a `[wind]` section.
    has_wind: bool,
    assets: &'a mut Assets<'b>,
}

impl MeshReader<'_, '_> {
    fn mesh(&mut self, name: &str, table: Option<&Table<'_>>) -> Mesh {
        let mut mesh = Mesh::from_size(name, [1.0; 3]);
        let Some(table) = table else { return mesh };
        if let Err(cause) = check_csv_name(name) {
            table.report(Severity::Warning, "", cause);
        }
        let (keys, def, colors) = (MeshKeys::read(table), mesh_def(table), wind_colors(table));
        let profile = keys.wind.map(|name| wind::named(self.profiles, &name));
        mesh.wind =
            profile.and_then(|found| found.map_err(|cause| table.error("wind", cause)).ok());
        let source = table.one_of(&["file", "plant", "size"]);
        if source.is_some_and(|source| source != "file") {
            let gltf_keys = [GltfKeys::NAMES, &["wind_colors"]].concat();
            table.refuse(&gltf_keys, "is for a mesh with a `file`");
        }
        let has_foot = keys.foot.unwrap_or(true);
        if source.is_none() {
            // It has no source or several, which has been reported.
        } else if let Some(species) = keys.plant {
            let own = mesh.wind.take();
            mesh = species.mesh(name);
            mesh.wind = own.or_else(|| wind::as_in_the_world(self.profiles, mesh.wind.as_deref()?));
            self.assets.looks.insert(name.to_owned(), Look::Plant(species));
        } else if let Some(size) = keys.size {
            mesh.bounds = Mesh::from_size("", size).bounds;
        } else if let Some(file) = keys.file {
            self.gltf(table, &self.assets.path(&file), def, colors, has_foot, &mut mesh);
        }
        if mesh.wind.is_some() && !self.has_wind && (source != Some("plant") || table.has("wind")) {
            let cause =
                "it has a wind profile, but the world has no [wind] section, so nothing sways";
            table.report(Severity::Warning, "wind", cause);
        }
        read_keys(table, &mut mesh);
        if table.has("sink") || !has_foot {
            mesh.set_foot(None);
        }
        let written = table.table("collider", "a `collider`");
        mesh.collider = written.and_then(|table| collider(&table, &mesh)).or(mesh.collider);
        mesh
    }

    /// Takes a mesh's box and foot from its file, and its wind profile too unless the table names one.
    fn gltf(
        &mut self,
        table: &Table<'_>,
        path: &Path,
        def: MeshDef,
        colors: WindColors,
        has_foot: bool,
        mesh: &mut Mesh,
    ) -> Option<()> {
        let Self { profiles, assets, .. } = self;
        let problems = def.problems();
        problems.iter().for_each(|(key, cause)| table.error(key, cause));
        let opened = problems.is_empty().then(|| MeshFile::open_in(assets.storage, path, &def))?;
        let file = assets.take(table, "file", path, opened)?;
        file.warnings()
            .iter()
            .for_each(|warning| table.report(Severity::Warning, "file", warning.summary()));
        assets.files.extend_from_slice(file.files());
        assets.imprints.extend(Imprint::of(&file).map(|imprint| (mesh.name.clone(), imprint)));
        let look = Look::File { path: path.to_owned(), def, colors, fit: file.fit() };
        assets.looks.insert(mesh.name.clone(), look);
        mesh.bounds = file.bounds();
        let is_all_written = table.has("sink") && table.has("collider");
        if let Some(stance) = (has_foot && !is_all_written).then(|| file.stance()).flatten() {
            mesh.set_foot(Some(stance.foot));
            mesh.collider = stance.trunk;
        }
        if !table.has("wind") {
            let named = |name: &str| {
                wind::named(profiles, name).map_err(|cause| Error::in_file(path, cause))
            };
            mesh.wind = Some(match assets.take(table, "file", path, file.wind())?? {
                MeshWind::Named(name) => assets.take(table, "file", path, named(&name))?,
                MeshWind::Own(profile) => profile.into(),
            });
        }
        Some(())
    }
}

fn mesh_def(table: &Table<'_>) -> MeshDef {
    let GltfKeys { node, scale, height, pivot, instancing } = GltfKeys::read(table);
    MeshDef { node: node.map(|NameOrNumber(name)| name), scale, height, pivot, instancing }
}

fn wind_colors(mesh: &Table<'_>) -> WindColors {
    let Some(table) = mesh.table("wind_colors", "a mesh's `wind_colors`") else {
        return WindColors::default();
    };
    let WindColorKeys { branch1, branch2, phase, ripple, set } = WindColorKeys::read(&table);
    WindColors { branch1, branch2, phase, ripple, set }
}

/// Reads a trunk, or a box with the pivot at the center of its bottom.
fn collider(table: &Table<'_>, mesh: &Mesh) -> Option<Solid> {
    let ColliderKeys { radius, height, size } = ColliderKeys::read(table);
    if table.one_of(&["radius", "size"])? == "size" {
        table.refuse(&["height"], "is for a trunk, which has a `radius`");
        return Some(Solid::between(Mesh::from_size("", size?).bounds));
    }
    if height.is_some_and(|height| !(0.0..=limits::MESH_REACH).contains(&height)) {
        table.error("height", format!("`height` must be from 0 to {}", limits::MESH_REACH));
        return None;
    }
    Some(Solid::trunk(radius?, height.unwrap_or(mesh.bounds[1][1])))
}
