//! Worlds that are read from files: a GeoTIFF in degrees, and a glTF file used as a mesh, as
//! instances and as ground.

use sward::{Preview, Region, Simd};
use sward_io::{DerivedMask, WorldFile};

use crate::Random;

const SIDE: u32 = 24;

const LAYERS: &str = r#"
[meshes.tree]
file = "level.gltf"
node = "Tree"
height = 7.3
ground_points = 8
[[layers]]
name = "wood"
spacing = 3
slope = [0, 40]
align = true
meshes = [{ mesh = "tree" }]
[[placed]]
name = "planted"
mesh = "tree"
file = "level.gltf"
node = "Tree*"
"#;

/// A glTF file in which three nodes show the same triangle.
const LEVEL: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [
        { "name": "Tree", "mesh": 0, "rotation": [0.1, 0.2, 0.3, 0.927362], "scale": [3, 3, 3] },
        { "name": "Tree.001", "mesh": 0, "translation": [40.1, 3, 9.7], "rotation": [0, 0.6, 0, 0.8] },
        { "name": "Land", "mesh": 0, "rotation": [0, 0.28, 0, 0.96], "scale": [90, 11, 70] }
    ],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "uri": "level.bin", "byteLength": 36 }]
}"#;

/// Makes a GeoTIFF of signed 16-bit heights in meters, one arc second apart, at 47° north.
fn geo_tiff() -> Vec<u8> {
    const SHORT: u16 = 3;
    const LONG: u16 = 4;
    const DOUBLE: u16 = 12;
    let mut random = Random(7);
    let heights =
        Vec::from_iter((0..SIDE * SIDE).flat_map(|_| (random.below(30) as i16 - 9).to_le_bytes()));
    let doubles =
        |values: &[f64]| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
    let keys = [1u16, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326].map(u16::to_le_bytes).concat();
    let blocks = [
        heights,
        doubles(&[1.0 / 3600.0, 1.0 / 3600.0, 0.0]),
        doubles(&[0.0, 0.0, 0.0, 8.5, 47.3, 0.0]),
        keys,
    ];
    let start = |block: usize| 8 + blocks[..block].concat().len() as u32;
    let tags = [
        (256u16, LONG, 1u32, SIDE),
        (257, LONG, 1, SIDE),
        (258, SHORT, 1, 16),
        (262, SHORT, 1, 1),
        (273, LONG, 1, start(0)),
        (279, LONG, 1, 2 * SIDE * SIDE),
        (339, SHORT, 1, 2),
        (33_550, DOUBLE, 3, start(1)),
        (33_922, DOUBLE, 6, start(2)),
        (34_735, SHORT, 12, start(3)),
    ];
    let entries = tags.map(|(tag, kind, count, value)| {
        [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value.to_le_bytes()]
            .concat()
    });
    [
        &b"II*\0"[..],
        &start(4).to_le_bytes(),
        &blocks.concat(),
        &[tags.len() as u8, 0],
        &entries.concat(),
        &[0; 4],
    ]
    .concat()
}

/// The digests of both worlds' inputs, and of what grows in them.
pub(crate) fn digests(simd: Simd) -> impl Iterator<Item = u64> {
    let grounds = [
        "heightmap = 'land.tif'\nresample = 4",
        "mesh = 'level.gltf'\nnode = 'Land'\nspacing = 0.7",
    ];
    grounds.into_iter().flat_map(move |ground| {
        let corners =
            [0.0f32, 0.0, 0.1, 0.2, 1.0, 1.0, 1.1, 0.4, 0.0].map(f32::to_le_bytes).concat();
        let text = format!("format = 1\n[ground]\n{ground}{LAYERS}").into_bytes();
        let files = [
            ("w.toml", text),
            ("land.tif", geo_tiff()),
            ("level.gltf", LEVEL.into()),
            ("level.bin", corners),
        ];
        let world = WorldFile::from_memory("w.toml", files).unwrap();
        let preview =
            Preview::new(&world.rules, &world.ground, Region::Rect([-99.0, -99.0, 400.0, 400.0]))
                .unwrap();
        let mut count = 0;
        preview.for_each_batch(|batch| count += batch.instances().len());
        assert!(count > 50 && world.placed[0].transforms.len() == 2);
        [world.inputs_digest().unwrap(), preview.with_simd(simd).digest().to_bits()]
    })
}

/// The bytes of the masks of flow and sun on the GeoTIFF's ground, and of their amounts.
pub(crate) fn derived_masks() -> impl Iterator<Item = u8> {
    let text = b"format = 1\nground.heightmap = 'land.tif'".to_vec();
    let files = [("w.toml", text), ("land.tif", geo_tiff())];
    let ground = WorldFile::from_memory("w.toml", files).unwrap().ground;
    let flow = DerivedMask::flow(&ground, &Default::default());
    [flow, DerivedMask::sun(&ground, &Default::default())].into_iter().flatten().flat_map(|mask| {
        let mut bytes = Vec::from_iter(mask.amounts().iter().flat_map(|one| one.to_le_bytes()));
        mask.write_png(&mut bytes).unwrap();
        bytes
    })
}
