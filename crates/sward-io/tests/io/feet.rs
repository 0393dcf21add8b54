//! Trees stand on their trunks, and all else as its box says.

use std::f32::consts::TAU;

use glam::{DQuat, DVec3, Quat};
use serde_json::json;
use sward::{Mesh, Placement, Preview, Region, Solid};
use sward_io::{Look, WorldFile};
use sward_plants::Species;

use crate::meshes::building::Gltf;
use crate::surveys::world;

type Triangles = Vec<[f32; 3]>;

/// A surface around an upright line at some X, from radii at heights.
fn lathed(x: f32, profile: &[[f32; 2]]) -> Triangles {
    let at = |[radius, y]: [f32; 2], side: u8| {
        let (sin, cos) = (f32::from(side) * TAU / 8.0).sin_cos();
        [x + radius * cos, y, radius * sin]
    };
    let quads = profile.windows(2).flat_map(|pair| (0..8).map(move |side| (pair, side)));
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    quads.flat_map(|(pair, side)| corners.map(|(end, next)| at(pair[end], side + next))).collect()
}

fn tree(x: f32) -> Triangles {
    lathed(x, &[[0.4, 0.0], [0.3, 2.0], [3.0, 2.0], [0.0, 10.0]])
}

fn mesh_of(triangles: &Triangles, keys: &str) -> Mesh {
    let mut gltf = Gltf::new();
    let positions = gltf.floats(triangles);
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    let glb = gltf.with_nodes(json!([{ "mesh": 0 }])).glb();
    let text = format!("flat = 0\n[meshes.m]\nfile = 'a.glb'\n{keys}");
    world(&text, &[("a.glb", &glb)]).unwrap().rules.meshes.remove(0)
}

fn is_near(found: f64, wanted: f64) -> bool {
    (found - wanted).abs() < 0.02
}

#[test]
fn a_tree_stands_on_its_trunk_and_collides_with_it() {
    let mesh = mesh_of(&tree(1.0), "");
    let (foot, Some(Solid::Capsule { ends: [bottom, tip], radius })) =
        (mesh.foot().unwrap(), mesh.collider)
    else {
        panic!("{:?}", mesh.collider)
    };
    let found = [foot.center[0], foot.center[1], foot.radius, bottom[0], radius, tip[1] + radius];
    let wanted = [1.0, 0.0, 0.4, 1.0, 0.385, 10.0];
    assert!(found.into_iter().zip(wanted).all(|(a, b)| is_near(a, b)), "{found:?}");
}

#[test]
fn roots_go_under_the_ground_whole() {
    let roots = [-0.6, 0.6].map(|x| lathed(x, &[[0.0, -2.0], [0.3, -0.1], [0.0, -0.1]]));
    let trunk = lathed(0.0, &[[0.0, -0.1], [0.9, -0.1], [0.4, 2.0], [3.0, 2.0], [0.0, 10.0]]);
    let foot = mesh_of(&[roots.concat(), trunk].concat(), "").foot().unwrap();
    assert!(foot.center[1] == 0.0 && is_near(foot.radius, 0.88), "{foot:?}");
}

#[test]
fn a_grove_stands_on_all_its_trunks_and_keeps_its_box() {
    let mesh = mesh_of(&[tree(-6.0), tree(6.0)].concat(), "");
    assert!(is_near(mesh.foot().unwrap().radius, 6.4) && mesh.collider.is_none());
}

#[test]
fn rocks_tufts_and_posts_have_no_foot() {
    let ball = |cut: u8| {
        let ring = |step: u8| (f32::from(step) * TAU / 48.0).sin_cos();
        lathed(0.0, &Vec::from_iter((cut..=24).map(ring).map(|(sin, cos)| [3.0 * sin, -3.0 * cos])))
    };
    let blades = [-0.05, 0.05].map(|x| lathed(x, &[[0.02, 0.0], [0.02, 0.2], [0.5, 0.7]])).concat();
    let card = vec![[-0.1, 0.0, 0.0], [0.1, 0.0, 0.0], [3.0, 9.0, 3.0]];
    let post = lathed(0.0, &[[0.2, 0.0], [0.2, 9.0]]);
    for (at, shape) in (0..6).map(ball).chain([blades, card, post]).enumerate() {
        let mesh = mesh_of(&shape, "");
        assert_eq!((mesh.foot(), mesh.collider), (None, None), "{at}");
    }
}

#[test]
fn what_is_written_wins() {
    let own = mesh_of(&tree(0.0), "");
    let found = ["sink = 0.1", "collider.radius = 2", "foot = false"].map(|keys| {
        let mesh = mesh_of(&tree(0.0), keys);
        (mesh.foot(), mesh.collider)
    });
    let written = Some(Solid::trunk(2.0, 10.0));
    assert_eq!(found, [(None, own.collider), (own.foot(), written), (None, None)]);
    let oak = world("flat = 0\n[meshes.m]\nplant = 'oak'\nsink = 0.03", &[]).unwrap();
    assert_eq!(oak.rules.meshes[0].foot(), None);
}

fn grown(file: &WorldFile, rect: [f64; 4]) -> Vec<Placement> {
    let mut all = Vec::new();
    Preview::new(&file.rules, &file.ground, Region::Rect(rect)).unwrap().for_each_batch(|batch| {
        all.extend(batch.instances().iter().map(|&one| batch.placement(one)))
    });
    all
}

#[test]
fn of_the_real_meshes_only_the_trees_have_a_foot() {
    let Some(folder) = sward_scenes::shared("data/meshes") else { return };
    for (name, height, is_tree) in [
        ("quaternius_pine.glb", 16, true),
        ("sketchfab_tree/scene.gltf", 12, true),
        ("kaykit/tree_single_A.gltf", 9, true),
        ("kaykit/rock_single_C.gltf", 3, false),
        ("kenney/grass-trees.glb", 9, false),
        ("megakit/Bush_Common.gltf", 3, false),
        ("megakit/Grass_Common_Short.gltf", 3, false),
    ] {
        let text = format!(
            "format = 1\nground.flat = 0\nmeshes.m = {{ file = '{name}', height = {height} }}\n\
             layers = [{{ name = 'l', spacing = 9, scale = [1, 1], meshes = [{{ mesh = 'm' }}] }}]"
        );
        let file = WorldFile::parse(&text, folder.join("w.toml")).unwrap();
        let mesh = &file.rules.meshes[0];
        let depth = -(grown(&file, [0.0, 0.0, 30.0, 30.0])[0].position[1] + mesh.bounds[0][1]);
        let wanted = if is_tree { 0.11 } else { 0.1 * f64::from(height) };
        assert!(is_near(depth, wanted), "{name}: {depth}");
        let is_slim = matches!(mesh.collider, Some(Solid::Capsule { radius, .. }) if radius < 1.3);
        assert_eq!(is_slim, is_tree, "{name}");
    }
}

#[test]
fn every_built_in_trees_lowest_ring_is_in_a_steep_slope_and_no_deeper_than_it_takes() {
    let rise = 35f64.to_radians().tan();
    let land = [0.0, 120.0 * rise as f32].repeat(2);
    let land = Vec::from_iter(land.into_iter().flat_map(f32::to_le_bytes));
    for &(name, species) in Species::ALL.iter().filter(|(_, one)| one.mesh("").foot().is_some()) {
        let model = species.model(0);
        let lowest = model
            .variants
            .iter()
            .flat_map(|levels| levels[0].vertices.iter().take_while(|one| one.position[1] < 1e-3));
        let ring = Vec::from_iter(lowest.map(|one| DVec3::from(one.position.map(f64::from))));
        let [first, second, boxed] = ["", "ground_points = 4", "foot = false"].map(|keys| {
            let text = format!(
                "heightmap = 'a.r32'\nspacing = 120\n[meshes.m]\nplant = '{name}'\n{keys}\n\
                 [[layers]]\nname = 'l'\nspacing = 9\nscale = [1, 1]\nmeshes = [{{ mesh = 'm' }}]"
            );
            grown(&world(&text, &[("a.r32", &land)]).unwrap(), [0.0, 0.0, 120.0, 120.0])
        });
        let places = |all: &[Placement]| {
            Vec::from_iter(all.iter().map(|one| (one.id, one.position[0], one.position[2])))
        };
        assert!(first.len() > 100 && second.len() > 50 && places(&first) == places(&boxed));
        for one in first.iter().chain(&second).filter(|one| (2.0..118.0).contains(&one.position[2]))
        {
            let turn: DQuat = Quat::from_array(one.rotation).as_dquat();
            let placed = ring.iter().map(|&at| turn * at + DVec3::from(one.position));
            let least = placed.map(|at| at.x * rise - at.y).fold(f64::INFINITY, f64::min);
            assert!((0.0..0.4).contains(&least), "{name}: {least}");
        }
    }
}

#[test]
fn a_host_can_fit_its_own_import_of_a_file() {
    let mut gltf = Gltf::new();
    gltf.pyramid(50.0);
    let glb = gltf.with_nodes(json!([{ "mesh": 0, "translation": [7, 1, 0] }])).glb();
    let text = "flat = 0\n[meshes.m]\nfile = 'a.glb'\nheight = 10\npivot = 'bottom-center'";
    let file = world(text, &[("a.glb", &glb)]).unwrap();
    let Look::File { fit, .. } = &file.looks["m"] else { panic!() };
    assert_eq!((fit.scale, fit.pivot), (0.2, [7.0, 1.0, 0.0]));
}
