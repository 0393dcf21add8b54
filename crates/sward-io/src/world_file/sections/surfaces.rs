//! `[[surfaces]]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;
use sward::{Mesh, MeshSurface, Placed, Rules, Transform, Triangles};
use sward_plants::Model;

use crate::MeshFile;
use crate::document::{FileKeys, NameOrNumber, NumberOrList, Table, did_you_mean, file_keys};
use crate::mesh::{LevelFile, is_gltf};
use crate::world_file::assets::Assets;
use crate::world_file::looks::Look;
use crate::world_file::surface_entries::{SurfaceEntry, SurfaceSource};

file_keys! {
    struct SurfaceKeys {
        /// The name by which layers choose it in their `on`. Several entries may share one. An entry
        /// with only a name stands for surfaces that the game adds.
        name: String,
        /// A .gltf or .glb file with its triangles.
        file: String,
        /// The name of a placed group. The mesh of each of its instances is then a surface.
        placed: String,
        /// For a planet, the world [x, y, z] that up points away from.
        center: [f64; 3],
    }
    /// The keys that only a surface with a `file` may have.
    struct PoseKeys {
        /// The nodes of the file to use, by name or number. In a name, * stands for any text. They
        /// keep the places that they have in the file. By default the whole scene is used.
        node: NameOrNumber,
        /// The world [x, y, z] of the file's origin. The default is [0, 0, 0].
        position: [f64; 3],
        /// The degrees by which it is turned, from +Z toward +X.
        yaw: f64,
        /// A factor on its size, as one number or as [x, y, z].
        scale: NumberOrList,
    }
}

pub(crate) fn schema() -> Value {
    SurfaceKeys::schema().and(PoseKeys::schema()).list()
}

pub(crate) fn read(
    root: &Table<'_>,
    rules: &Rules,
    groups: &[Placed],
    assets: &mut Assets<'_>,
) -> Vec<SurfaceEntry> {
    let (of_files, of_meshes) = Default::default();
    let mut reader = SurfaceReader { rules, groups, assets, of_files, of_meshes };
    root.list("surfaces", "a surface", |index, table| reader.entry(index, table))
        .unwrap_or_default()
}

struct SurfaceReader<'a, 'b> {
    rules: &'a Rules,
    groups: &'a [Placed],
    assets: &'a mut Assets<'b>,
    /// The shapes that have been read, which later entries share.
    of_files: BTreeMap<(PathBuf, Option<String>), Option<Triangles>>,
    of_meshes: BTreeMap<&'a str, Option<Triangles>>,
}

impl SurfaceReader<'_, '_> {
    fn entry(&mut self, index: usize, table: Option<&Table<'_>>) -> SurfaceEntry {
        let surface = MeshSurface::new(format!("number {}", index + 1), Triangles::default());
        let mut entry = SurfaceEntry { surface, source: SurfaceSource::Game };
        let Some(table) = table else { return entry };
        let (keys, pose) = (SurfaceKeys::read(table), PoseKeys::read(table));
        table.need("name", "");
        entry.surface.name = keys.name.unwrap_or(entry.surface.name);
        entry.surface.center = keys.center;
        if !table.has("file") {
            table.refuse(PoseKeys::NAMES, "is for a surface with a `file`");
        }
        let triangles = if table.has("file") && table.has("placed") {
            table.error("placed", "a surface has `file` or `placed`, not both");
            None
        } else if let Some(file) = keys.file {
            let path = self.assets.path(&file);
            entry.surface = entry.surface.at(&transform(table, &pose));
            let node = pose.node.map(|NameOrNumber(name)| name);
            entry.source = SurfaceSource::File(path.clone(), node.clone());
            self.of_file(table, (path, node))
        } else if let Some(group) = keys.placed {
            let triangles = self.of_group(table, &group);
            entry.source = SurfaceSource::Placed(group);
            triangles
        } else {
            if !table.has("file") && !table.has("placed") {
                table.refuse(&["center"], "is for a surface with a `file` or `placed`");
            }
            None
        };
        entry.surface.triangles = triangles.unwrap_or_default();
        entry
    }

    fn of_file(&mut self, table: &Table<'_>, key: (PathBuf, Option<String>)) -> Option<Triangles> {
        if !Assets::can_decode(table, "file") {
            return None;
        } else if !is_gltf(&key.0) {
            table.error("file", "`file` must be a .gltf or a .glb");
            return None;
        }
        let assets = &mut *self.assets;
        let read = |(path, node): &(PathBuf, Option<String>)| {
            let file = LevelFile::open(assets.storage, path, node.as_deref());
            let file = assets.take(table, "file", path, file)?;
            assets.files.extend_from_slice(file.files());
            assets.take(table, "file", path, file.triangles())
        };
        self.of_files.entry(key).or_insert_with_key(read).clone()
    }

    fn of_group(&mut self, table: &Table<'_>, name: &str) -> Option<Triangles> {
        let Some(group) = self.groups.iter().find(|group| group.name == name) else {
            let hint = match self.rules.layer_named(name) {
                Some(_) => {
                    "; to grow on a layer's instances, bake them to a CSV and place that".into()
                }
                None => did_you_mean(name, self.groups.iter().map(|group| &*group.name)),
            };
            table.error("placed", format!("no placed group is named {name:?}{hint}"));
            return None;
        };
        // An unknown mesh is reported for the group.
        let mesh = self.rules.mesh(&group.mesh)?;
        let assets = &mut *self.assets;
        let read = || match assets.looks.get(&mesh.name).cloned() {
            Some(Look::File { variants, .. }) if variants.len() > 1 => {
                let cause = "has several `variants`, so it has no one shape to grow on";
                table.error("placed", format!("the mesh {:?} {cause}", mesh.name));
                None
            }
            Some(Look::File { .. }) if !Assets::can_decode(table, "placed") => None,
            Some(Look::File { path, def, .. }) => {
                let file = MeshFile::open_in(assets.storage, &path, &def);
                assets.take(table, "placed", &path, file.and_then(|file| file.triangles()))
            }
            Some(Look::Plant(_)) => {
                let cause = format!(
                    "the mesh {:?} is built in, so it has no fixed shape to grow on; write it to a \
                     file with `sward plant`, and give the mesh that `file`",
                    mesh.name
                );
                table.error("placed", cause);
                None
            }
            None => box_of(mesh),
        };
        self.of_meshes.entry(&mesh.name).or_insert_with(read).clone()
    }
}

fn transform(table: &Table<'_>, keys: &PoseKeys) -> Transform {
    let mut transform = Transform::new(0, keys.position.unwrap_or_default());
    match keys.yaw {
        Some(yaw) if yaw.abs() <= 1e6 => transform = transform.with_yaw(yaw),
        Some(yaw) => table.error("yaw", format!("`yaw` is {yaw}, which is no angle in degrees")),
        None => {}
    }
    match *keys.scale.as_ref().map_or(&[1.0][..], |NumberOrList(parts)| parts) {
        ref parts if parts.contains(&0.0) => table.error("scale", "`scale` must not be 0"),
        [all] => transform.scale = [all as f32; 3],
        [x, y, z] => transform.scale = [x as f32, y as f32, z as f32],
        _ => table.error("scale", "`scale` must be one number, or [x, y, z]"),
    }
    transform
}

/// It is `None` for an invalid size, which is reported for the mesh.
fn box_of(mesh: &Mesh) -> Option<Triangles> {
    let model = Model::from_box(mesh.bounds.map(|corner| corner.map(|at| at as f32)), [1.0; 3]);
    let level = &model.variants[0][0];
    let vertices = Vec::from_iter(level.vertices.iter().map(|vertex| vertex.position));
    Triangles::new(&vertices, &level.parts[0].indices).ok()
}
