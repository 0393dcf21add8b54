//! `[meshes]`.

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Mesh, Severity, Solid, limits};
use sward_plants::Species;

use super::materials;
use super::variants::{Lods, Opener, Shapes};
use super::wind::{self, Profiles};
use crate::document::{FileKeys, NameOrNumber, Schema, Table, file_keys, read_keys, words};
use crate::mesh::{Imprint, Library, common_stance};
use crate::world_file::assets::Assets;
use crate::world_file::looks::Look;
use crate::{
    Channel, Error, MeshDef, MeshFile, MeshWind, Pivot, Variant, WindColors, check_csv_name,
};

words!(Species = Species::ALL);
words!(Pivot = Pivot::ALL);

file_keys! {
    struct MeshKeys {
        /// A .gltf or .glb file.
        file: String,
        /// Several shapes, of which each instance shows one: nodes of the `file`, where * stands for
        /// any text, or else files of their own.
        variants: Vec<NameOrNumber>,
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
        /// The files of its coarser levels of detail, the finest first. Variants that are files each
        /// need a list. By default the levels in its own file are used.
        lods: Lods,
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
        .with(
            "materials",
            "Changes to the file's materials, by name. A * stands for any text.",
            materials::schema(),
        )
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
        let (keys, colors) = (MeshKeys::read(table), wind_colors(table));
        let shapes = shapes(table, keys.file, keys.variants);
        let profile = keys.wind.map(|name| wind::named(self.profiles, &name));
        mesh.wind =
            profile.and_then(|found| found.map_err(|cause| table.error("wind", cause)).ok());
        let is_in_files = table.has("variants")
            && !["file", "plant", "size"].into_iter().any(|key| table.has(key));
        let source =
            if is_in_files { Some("file") } else { table.one_of(&["file", "plant", "size"]) };
        if source.is_some_and(|source| source != "file") {
            let gltf_keys = [GltfKeys::NAMES, &["wind_colors", "variants", "materials"]].concat();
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
        } else if source == Some("file") && Assets::can_decode(table, "file") {
            self.gltf(table, &shapes, colors, has_foot, &mut mesh);
        }
        // It is a known key even where the mesh could not be opened.
        table.has("materials");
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

    /// Takes a mesh's box, foot and collider from its files, and its wind profile too unless the table
    /// names one.
    fn gltf(
        &mut self,
        table: &Table<'_>,
        shapes: &Shapes,
        colors: WindColors,
        has_foot: bool,
        mesh: &mut Mesh,
    ) -> Option<()> {
        let Self { profiles, assets, .. } = self;
        let (problems, mut library) = (shapes.def.problems(), Library::new(assets.storage));
        problems.iter().for_each(|(key, cause)| table.error(key, cause));
        let opened = problems
            .is_empty()
            .then(|| Opener { table, assets, library: &mut library }.open(shapes));
        assets.files.extend(library.files().cloned());
        let (variants, files): (Vec<_>, Vec<_>) = opened??.into_iter().unzip();
        let (Variant { path, def, fit, .. }, file) = (variants[0].clone(), &files[0]);
        for warning in files.iter().flat_map(MeshFile::warnings) {
            table.report(Severity::Warning, "file", warning.summary());
        }
        assets.imprints.extend(Imprint::of(file).map(|imprint| (mesh.name.clone(), imprint)));
        let materials = materials::read(table, assets, |change| library.check(change));
        let look = Look::File { path: path.clone(), def, colors, fit, variants, materials };
        assets.looks.insert(mesh.name.clone(), look);

        mesh.bounds = files.iter().map(MeshFile::bounds).reduce(|[a, b], [c, d]| {
            [[0, 1, 2].map(|at| a[at].min(c[at])), [0, 1, 2].map(|at| b[at].max(d[at]))]
        })?;
        let is_all_written = table.has("sink") && table.has("collider");
        if let Some(stance) = (has_foot && !is_all_written).then(|| common_stance(&files)).flatten()
        {
            mesh.set_foot(Some(stance.foot));
            mesh.collider = stance.trunk;
        }
        mesh.collider = file.collider().or(mesh.collider);
        let path = &path;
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

fn shapes(table: &Table<'_>, file: Option<String>, variants: Option<Vec<NameOrNumber>>) -> Shapes {
    let GltfKeys { node, scale, height, pivot, instancing, lods } = GltfKeys::read(table);
    let def =
        MeshDef { node: node.map(|NameOrNumber(name)| name), scale, height, pivot, instancing };
    Shapes { file, variants, lods, def }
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
