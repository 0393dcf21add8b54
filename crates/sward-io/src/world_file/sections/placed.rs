//! `[[placed]]`.

use std::path::PathBuf;

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Anchor, FollowOverrides, Placed, Severity};

use crate::document::{FileKeys, NameOrNumber, Schema, Table, file_keys, read_keys};
use crate::mesh::{is_gltf, read_placed_gltf};
use crate::world_file::assets::Assets;
use crate::{check_csv_name, placed_csv};

file_keys! {
    struct PlacedKeys {
        /// The group's name. No other group or layer may have it.
        name: String,
        /// The name of one of the [meshes].
        mesh: String,
        /// The file with the instances: a CSV with the columns x,y,z or x,z, or a glTF file.
        file: String,
        /// The nodes of the glTF file that are the instances, by name or number. In a name, *
        /// stands for any text.
        node: NameOrNumber,
        /// Whether the instances stand on the ground as scattered ones do, whatever heights the file
        /// has. The default is true for a CSV with no y column, and otherwise false.
        on_ground: bool,
        /// Whether the instances have colliders. The default is false.
        collision: bool,
    }
}

pub(crate) fn schema() -> Value {
    let help = "Overrides the keys of [follow] for this group.";
    PlacedKeys::schema().with("follow", help, Schema::of(FollowOverrides::keys())).list()
}

pub(crate) fn read(root: &Table<'_>, assets: &mut Assets<'_>) -> Vec<Placed> {
    let group = |index, table: Option<&Table<'_>>| group(index, table, assets);
    root.list("placed", "a placed group", group).unwrap_or_default()
}

fn group(index: usize, table: Option<&Table<'_>>, assets: &mut Assets<'_>) -> Placed {
    let mut placed = Placed::new(format!("placed number {}", index + 1), "", Vec::new());
    let Some(table) = table else { return placed };
    let keys = PlacedKeys::read(table);
    table.need("name", "");
    table.need("mesh", "");
    table.need("file", ": a CSV with the columns x,y,z, or a glTF");
    placed.name = keys.name.unwrap_or(placed.name);
    if let Err(cause) = check_csv_name(&placed.name) {
        table.report(Severity::Warning, "name", cause);
    }
    placed.mesh = keys.mesh.unwrap_or_default();
    placed.collision = keys.collision.unwrap_or(placed.collision);
    (placed.saved, placed.anchor) = (false, Anchor::UNEDITED);
    if let Some(follow) = table.table("follow", &FollowOverrides::keys().title) {
        read_keys(&follow, &mut placed.follow);
    }
    if let Some(file) = keys.file
        && Assets::can_decode(table, "file")
    {
        let node = keys.node.map(|NameOrNumber(name)| name);
        read_instances(table, assets.path(&file), node.as_deref(), assets, &mut placed);
    }
    if placed.on_ground && keys.on_ground == Some(false) {
        table.error("on_ground", "`on_ground` is false, but the `file` has no `y` column");
    }
    placed.on_ground |= keys.on_ground == Some(true);
    placed
}

fn read_instances(
    table: &Table<'_>,
    path: PathBuf,
    node: Option<&str>,
    assets: &mut Assets<'_>,
    placed: &mut Placed,
) -> Option<()> {
    let read = if is_gltf(&path) {
        let read = read_placed_gltf(assets.storage, &path, node, assets.imprints.get(&placed.mesh));
        let (read, files) = assets.take(table, "file", &path, read)?;
        for warning in &read.warnings {
            table.report(Severity::Warning, "file", warning.summary());
        }
        assets.files.extend(files);
        (read.transforms, Some(read.has_ids))
    } else {
        table.refuse(&["node"], "is for a glTF `file`");
        let read = assets.take(table, "file", &path, placed_csv::read_in(assets.storage, &path))?;
        assets.diagnostics.extend(read.warnings);
        assets.files.push(path);
        placed.on_ground = !read.has_heights;
        (read.transforms, Some(read.has_ids))
    };
    (placed.transforms, placed.stable_ids) = read;
    Some(())
}
