//! The world that needs no files, which is also the one that `sward init` writes out.

mod fitted;
mod guessing;
mod valley;

pub use guessing::{Guessed, to_two_digits};

use crate::WorldFile;
use crate::document::spelling::embedded;

const WORLD: &str = include_str!("world.toml");

impl WorldFile {
    /// Returns a generated valley, 2,048 m across, with several layers. It is a showcase, and may
    /// change between releases. `sward init` writes a copy that does not change.
    pub fn built_in() -> Self {
        let png = heightmap(png::Compression::NoCompression);
        let files = [("world.toml", WORLD.into()), ("heightmap.png", png)];
        let mut world =
            Self::from_memory("world.toml", files).expect("the built-in world is valid");
        (world.files, world.storage) = Default::default();
        world
    }
}

fn heightmap(compression: png::Compression) -> Vec<u8> {
    let pixels: Vec<_> = valley::samples().flat_map(u16::to_be_bytes).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, valley::SIDE, valley::SIDE);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(compression);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("the pixels fit the header, and memory takes any write");
    bytes
}

/// The names and contents of the files that make the [built-in world](WorldFile::built_in), of
/// an edit script for it, and of its schema. The last is the world file, with a comment on each key.
pub fn starter_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("heightmap.png", heightmap(png::Compression::Balanced)),
        ("dig.toml", embedded(include_str!("dig.toml")).into()),
        ("world.schema.json", crate::world_schema().into()),
        ("world.toml", embedded(WORLD).into()),
    ]
}
