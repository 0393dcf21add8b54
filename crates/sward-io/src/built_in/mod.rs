//! The world that needs no files, which is also the one that `sward init` writes out.

mod valley;

use std::path::Path;

use sward::Ground;

use crate::heightmap::meters;
use crate::{Error, HeightmapDef, WorldFile};

const WORLD: &str = include_str!("world.toml");

impl WorldFile {
    /// A generated valley, 2,048 m across, with several layers. It is a showcase, and may change
    /// between releases; [`starter_files`] gives a copy that does not.
    pub fn built_in() -> Self {
        let world = Self::parse_with(WORLD, Path::new("world.toml"), generated_heightmap);
        Self { files: Vec::new(), ..world.expect("the built-in world is valid") }
    }
}

fn generated_heightmap(path: &Path, def: HeightmapDef) -> Result<Ground, Error> {
    let heights: Vec<_> =
        valley::samples().map(|value| meters(value, u16::MAX, def.height)).collect();
    Ground::from_heights(def.ground, valley::SIDE, &heights)
        .map_err(|error| Error::in_file(path, error))
}

/// The names and contents of the files that make the [built-in world](WorldFile::built_in), and of
/// an edit script for it. The last is the world file, with a comment on each key.
pub fn starter_files() -> Vec<(&'static str, Vec<u8>)> {
    let pixels: Vec<_> = valley::samples().flat_map(u16::to_be_bytes).collect();
    let mut heightmap = Vec::new();
    let mut encoder = png::Encoder::new(&mut heightmap, valley::SIDE, valley::SIDE);
    encoder.set_depth(png::BitDepth::Sixteen);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("the pixels fit the header, and memory takes any write");
    vec![
        ("heightmap.png", heightmap),
        ("dig.toml", include_str!("dig.toml").into()),
        ("world.toml", WORLD.into()),
    ]
}
