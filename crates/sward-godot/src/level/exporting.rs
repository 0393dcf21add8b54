//! Writes a scene as a world file, with every file that it needs in a folder beside it.

use std::io::Cursor;
use std::path::Path;

use godot::prelude::*;
use sward::{Mask, Placed};
use sward_io::{Axes, HeightmapFormat};
use toml::{Table, Value};

use super::draft::Entry;
use super::loading::Loader;
use super::paths::change_paths;
use crate::base::Result;
use crate::base::files::{self, godot_path, on_disk};
use crate::keys::Values;

fn png_of(mask: &Mask) -> Result<Vec<u8>> {
    let ([columns, rows], mut bytes) = (mask.size(), Vec::new());
    let texels =
        (0..rows as i32).flat_map(|z| (0..columns as i32).map(move |x| mask.texel_value([x, z])));
    let pixels =
        Vec::from_iter(texels.flat_map(|value| ((value * 65_535.0).round() as u16).to_be_bytes()));
    let mut encoder = png::Encoder::new(&mut bytes, columns, rows);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

fn csv_of(group: &Placed) -> Vec<u8> {
    let row = |own: &sward::Transform| {
        let ([x, _, z], [qx, qy, qz, qw]) = (own.position, own.rotation);
        format!("{},{x},{z},{qx},{qy},{qz},{qw},{}\n", own.id, own.scale[0])
    };
    format!("id,x,z,qx,qy,qz,qw,scale\n{}", String::from_iter(group.transforms.iter().map(row)))
        .into_bytes()
}

fn table<const N: usize>(keys: [(&str, Value); N]) -> Table {
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub(crate) fn export(
    loader: &mut Loader,
    world: &Gd<Node3D>,
    values: &Values,
    path: &str,
) -> Result {
    if !values.text("world_file").is_empty() {
        return Err(
            "this world is read from its `world_file`, so there is nothing to export".into()
        );
    }
    let ((level, ground), path) = (loader.for_export(world, values)?, on_disk(path));
    let stem = path.file_stem().ok_or("the path has no file name")?.to_string_lossy();
    // This reads the textures, so that they are among the files.
    _ = level.file.check_models();
    // The files keep their places relative to each other, since a glTF names its textures by those.
    let sources = Vec::from_iter(
        level.files.paths().into_iter().filter(|own| !own.starts_with(files::IN_MEMORY)),
    );
    let mut folders = sources
        .iter()
        .take(1)
        .flat_map(|first| first.rmatch_indices('/').map(|(at, _)| &first[..=at]));
    let common = folders
        .find(|folder| sources.iter().all(|own| own.starts_with(folder)))
        .unwrap_or_default();
    let inside = |own: &str| {
        let own = godot_path(Path::new(own));
        let parts = own
            .strip_prefix(common)
            .unwrap_or(&own)
            .split([':', '/'])
            .filter(|part| !["", ".."].contains(part));
        format!("{stem}-files/{}", Vec::from_iter(parts).join("/"))
    };
    let mut written = Vec::new();
    for own in level.files.paths() {
        written
            .push((inside(&own), sward_io::Files::read(&*level.files, Path::new(&own))?.to_vec()));
    }

    let mut document: Table = level.text.parse()?;
    document.remove("format");
    for (section, value) in &mut document {
        let entries: Vec<_> = match value {
            Value::Table(_) if section == "ground" => vec![value],
            Value::Table(named) => named.iter_mut().map(|(_, own)| own).collect(),
            Value::Array(list) => list.iter_mut().collect(),
            _ => Vec::new(),
        };
        entries
            .into_iter()
            .filter_map(Value::as_table_mut)
            .for_each(|own| change_paths(section, own, &inside));
    }
    let mut add_file = |name: String, bytes: Vec<u8>| {
        written.push((inside(&name), bytes));
        Value::from(inside(&name))
    };
    if let Some(ground) = ground {
        let mut bytes = Cursor::new(Vec::new());
        let mut keys: Table = sward_io::write_heightmap(
            &ground,
            None,
            (HeightmapFormat::R32, Axes::Sward),
            &mut bytes,
        )?
        .to_toml()
        .parse()?;
        keys.insert("heightmap".into(), add_file("ground.r32".into(), bytes.into_inner()));
        document.insert("ground".into(), keys.into());
    }
    let mut text = format!("format = 1\nseed = {}\n{document}\n", level.draft.seed);
    for (number, mask) in level.draft.masks.iter().enumerate() {
        let keys = match mask.size() {
            [0, 0] => table([("value", mask.outside.into())]),
            _ => table([
                ("file", add_file(format!("mask-{number}.png"), png_of(mask)?)),
                ("origin", mask.origin.to_vec().into()),
                ("spacing", mask.spacing.to_vec().into()),
                ("outside", mask.outside.into()),
            ]),
        };
        text += &Entry::named("masks", "", &mask.name, keys).text()?;
    }
    for (number, group) in level.draft.placed.iter().enumerate() {
        let file = add_file(format!("placed-{number}.csv"), csv_of(group));
        let keys = [
            ("name", (&*group.name).into()),
            ("mesh", (&*group.mesh).into()),
            ("file", file),
            ("collision", group.collision.into()),
        ];
        text += &Entry::new("placed", "", table(keys)).text()?;
    }

    // Godot would import the CSV as a translation, and the rest for nothing.
    written.extend((!written.is_empty()).then(|| (inside(".gdignore"), Vec::new())));
    for target in written.iter().map(|(name, _)| path.with_file_name(name)).chain([path.clone()]) {
        sward_io::check_replaceable(&target)
            .map_err(|cause| format!("{}: {cause}", target.display()))?;
    }
    written.iter().try_for_each(|(name, bytes)| files::write(&path.with_file_name(name), bytes))?;
    files::write(&path, text.as_bytes())
}
