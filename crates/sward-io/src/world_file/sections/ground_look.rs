//! `[ground_look]`.

use sward::{Ground, limits};

use crate::document::{FileKeys, Schema, Table, file_keys};
use crate::world_file::assets::Assets;
use crate::world_file::looks::GroundImages;

file_keys! {
    struct LookKeys {
        /// An image with the ground's colors. Its top row is at the lowest Z, as a heightmap's is.
        color_map: String,
        /// An image whose red, green, blue and alpha say how much of each of the `textures` shows.
        splat_map: String,
        /// The [x0, z0, x1, z1] that those two images cover. By default it is the whole ground.
        rect: [f64; 4],
    }
    struct TextureKeys {
        /// An image that repeats.
        file: String,
        /// The meters after which it repeats. The default is 4.
        size: f64,
    }
}

pub(crate) fn schema() -> Schema {
    let help = "Up to four images that repeat across the ground.";
    LookKeys::schema().with("textures", help, TextureKeys::schema().list())
}

fn texture(table: &Table<'_>, assets: &mut Assets<'_>) -> Option<(std::path::PathBuf, f64)> {
    table.need("file", "");
    let TextureKeys { file, size } = TextureKeys::read(table);
    if size.is_some_and(|meters| !(0.001..=1e6).contains(&meters)) {
        table.error("size", "`size` must be from 0.001 to 1000000");
    }
    Some((assets.image(&file?), size.unwrap_or(4.0)))
}

pub(crate) fn read(
    root: &Table<'_>,
    ground: Option<&Ground>,
    assets: &mut Assets<'_>,
) -> Option<GroundImages> {
    let table = root.table("ground_look", "[ground_look]")?;
    let LookKeys { color_map, splat_map, rect } = LookKeys::read(&table);
    let textures = table.list("textures", "a ground texture", |_, own| texture(own?, assets));
    let textures = textures.unwrap_or_default();
    if textures.len() > 4 {
        table.error("textures", "`textures` may have at most 4 images");
    } else if textures.len() > 1 {
        table.need("splat_map", ", which says where each of the `textures` shows");
    } else if textures.is_empty() && splat_map.is_some() {
        table.error("splat_map", "a `splat_map` needs `textures`");
    }
    let is_rect = |[x0, z0, x1, z1]: [f64; 4]| {
        x0 < x1 && z0 < z1 && [x0, z0, x1, z1].iter().all(|at| at.abs() <= limits::COORDINATE)
    };
    if rect.is_some_and(|rect| !is_rect(rect)) {
        table.error(
            "rect",
            "`rect` must be [x0, z0, x1, z1], from its lowest corner to its highest",
        );
    }
    let (whole, most) = (ground?.extent(), limits::COORDINATE);
    if whole.is_none() && color_map.as_ref().or(splat_map.as_ref()).is_some() {
        table.need("rect", ", since the ground is endless");
    }
    Some(GroundImages {
        rect: rect.or(whole).filter(|&rect| is_rect(rect)).unwrap_or([-most, -most, most, most]),
        color_map: color_map.map(|file| assets.image(&file)),
        splat_map: splat_map.map(|file| assets.image(&file)),
        textures: textures.into_iter().flatten().collect(),
    })
}
