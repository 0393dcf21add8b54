//! Masks, keep-outs, colliders and the keys that shape a layer.

mod formats;

use png::{BitDepth, ColorType};
use sward::*;
use sward_io::WorldFile;

use crate::heightmaps::png;
use crate::write;

const HILL: &str = "format = 1
[ground]
heightmap = 'land.png'
spacing = 10
origin = [100, 200]
[meshes.pine]
size = [4, 12, 4]
[[layers]]
name = 'wood'
meshes = [{ mesh = 'pine' }]
";

/// On a ground from (100, 200) to (120, 220), with a mask's image beside the file.
fn load(more: &str, image: &[u8]) -> Result<WorldFile, String> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "land.png", png([3, 3], ColorType::Grayscale, BitDepth::Eight, &[0; 9]));
    write(&folder, "mask.png", image);
    WorldFile::load(write(&folder, "world.toml", format!("{HILL}{more}")))
        .map_err(|error| error.to_string())
}

fn values(more: &str, image: &[u8], points: &[[f64; 2]]) -> Vec<f32> {
    let world = load(&format!("mask = 'm'\n[masks]\n{more}"), image).unwrap();
    let world = world.start(WorldDef::default()).unwrap();
    points.iter().map(|&at| (world.mask_at("m", at).unwrap() * 100.0).round()).collect()
}

#[test]
fn a_mask_is_stretched_over_the_heightmap_or_lies_where_its_table_says() {
    let gray = png([2, 2], ColorType::Grayscale, BitDepth::Eight, &[0, 255, 51, 102]);
    let points = [[100.0, 200.0], [120.0, 200.0], [100.0, 220.0], [110.0, 210.0], [105.0, 200.0]];
    assert_eq!(values("m = 'mask.png'", &gray, &points), [0.0, 100.0, 20.0, 40.0, 25.0]);
    let own = "m = { file = 'mask.png', origin = [-4, 6], spacing = [2, 8], outside = 0.7 }";
    let points = [[-2.0, 6.0], [-4.0, 10.0], [50.0, 50.0]];
    assert_eq!(values(own, &gray, &points), [100.0, 10.0, 70.0]);
    assert_eq!(values("m = { value = 0.3 }", &gray, &points), [30.0; 3]);
}

#[test]
fn each_channel_of_a_splat_map_is_read_at_any_depth_and_none_is_guessed() {
    let pixel = [51u8, 102, 153, 204];
    let deep: Vec<_> = pixel.iter().flat_map(|&byte| [byte; 2]).collect();
    for (depth, pixel) in [(BitDepth::Eight, pixel.to_vec()), (BitDepth::Sixteen, deep)] {
        let splat = png([2, 2], ColorType::Rgba, depth, &pixel.repeat(4));
        let of = |channel| {
            let mask = format!("m = {{ file = 'mask.png', channel = '{channel}' }}");
            values(&mask, &splat, &[[110.0, 210.0]])[0]
        };
        assert_eq!(["r", "green", "b", "alpha"].map(of), [20.0, 40.0, 60.0, 80.0]);
        assert!(load("[masks]\nm = 'mask.png'", &splat).unwrap_err().contains("set `channel`"));
    }
    let color = png([2, 2], ColorType::Rgb, BitDepth::Eight, &[9, 90, 9].repeat(4));
    for (mask, cause) in [
        ("'mask.png'", "column 0, row 0 is a color, not a gray; set `channel`"),
        ("{ file = 'mask.png', channel = 'a' }", "has no alpha channel"),
        ("{ file = 'mask.png', channel = 'r', origin = [1, 1] }", "`origin` needs `spacing`"),
    ] {
        let error = load(&format!("[masks]\nm = {mask}"), &color).unwrap_err();
        assert!(error.contains("world.toml:12:") && error.contains(cause), "{error}");
    }
}

#[test]
fn every_key_reaches_its_field() {
    let text = "slope = [0, 30]
altitude = [-9, 9]
biome = [0.2, 0.9]
soft = { slope = 4, altitude = 5, biome = 0.1 }
clumps = { size = 20 }
edge_scale = 0.6
lean = 7
thins = true
avoid = [{ layer = 'wood', distance = 2 }]
[[layers]]
name = 'moss'
meshes = [{ mesh = 'rock' }]
near = [{ layer = 'wood', distance = 3 }]
[meshes.rock]
size = [2, 2, 2]
collider = { radius = 0.5 }
[[keep_out]]
path = [[0, 0], [9, 1]]
width = 3
feather = 2
layers = ['moss']
[[keep_out]]
circle = [1, 2, 3]";
    let Rules { layers, keep_outs, meshes, .. } = load(text, &[]).unwrap().rules;
    let Layer { soft, clumps, edge_scale, lean, thins, avoid, .. } = layers[0].clone();
    assert_eq!(
        [soft.slope, soft.altitude, soft.biome, edge_scale, lean],
        [4.0, 5.0, 0.1, 0.6, 7.0]
    );
    assert_eq!((clumps, thins), (Some(Clumps::new(20.0, 0.5)), true));
    assert_eq!([&avoid[..], &layers[1].near], [2.0, 3.0].map(|far| [Neighbor::new("wood", far)]));
    let mut road = KeepOut::new(Area::Path(vec![[0.0; 2], [9.0, 1.0]], 3.0));
    (road.feather, road.layers) = (2.0, vec!["moss".to_owned()]);
    assert_eq!(keep_outs, [road, KeepOut::new(Area::Circle([1.0, 2.0], 3.0))]);
    let rock = meshes.iter().find(|mesh| mesh.name == "rock").unwrap();
    assert_eq!(rock.collider, Some(Solid::trunk(0.5, 2.0)));
}
