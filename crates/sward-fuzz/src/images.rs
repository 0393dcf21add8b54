//! The readers of PNG, TIFF and EXR, as heightmaps and as masks.

use std::io::Cursor;

use sward::{Ground, GroundDef};
use sward_io::{Axes, HeightmapFormat, write_heightmap};

use crate::files::with_keys;

const FORMATS: [(HeightmapFormat, &str); 3] = [
    (HeightmapFormat::Png, "a.png"),
    (HeightmapFormat::Tiff, "a.tif"),
    (HeightmapFormat::Exr, "a.exr"),
];

fn written(format: HeightmapFormat) -> Vec<u8> {
    let heights = Vec::from_iter((0..20u8).map(f32::from));
    let ground = Ground::from_heights(GroundDef::default(), 5, &heights).unwrap();
    let mut file = Cursor::new(Vec::new());
    write_heightmap(&ground, None, (format, Axes::Sward), &mut file).unwrap();
    file.into_inner()
}

pub(crate) fn picture() -> Vec<u8> {
    written(HeightmapFormat::Png)
}

/// The first byte chooses the format.
pub(crate) fn read(bytes: &[u8]) -> bool {
    let Some((&choice, file)) = bytes.split_first() else { return false };
    let (format, name) = FORMATS[usize::from(choice) % FORMATS.len()];
    let height = if format == HeightmapFormat::Png { ", height = [0, 9]" } else { "" };
    let uses = [
        format!("ground = {{ heightmap = '{name}', spacing = 2{height} }}"),
        format!("ground = {{ heightmap = '{name}' }}"),
        format!("ground.flat = 0\nmasks.a = {{ file = '{name}', spacing = 2 }}"),
    ];
    uses.map(|keys| with_keys(&keys, b"", &[(name, file)])).contains(&true)
}

pub(crate) fn samples() -> Vec<Vec<u8>> {
    (0..)
        .zip(FORMATS)
        .map(|(choice, (format, _))| [vec![choice], written(format)].concat())
        .collect()
}
