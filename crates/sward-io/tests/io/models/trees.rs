//! Derived wind data on real meshes.

use glam::Vec3;
use sward::WindProfile;
use sward_plants::{Level, Model, Part};

fn real(name: &str) -> Option<Model> {
    let file = crate::open_mesh(sward_scenes::shared(&format!("data/meshes/{name}"))?).unwrap();
    Some(file.model(&WindProfile::broadleaf(), Default::default()).unwrap())
}

#[test]
fn each_real_tree_in_a_row_of_them_sways_as_it_does_alone_and_its_bark_is_calm() {
    for name in ["quaternius_pine.glb", "sketchfab_tree/scene.gltf", "kaykit/tree_single_A.gltf"] {
        let Some(alone) = real(name) else { return };
        let (level, [low, high]) = (&alone.variants[0][0], alone.bounds());
        let is_bark = |part: &&Part| alone.materials[part.material].translucency == 0.0;
        let mut bark = level.parts.iter().filter(is_bark).flat_map(|part| &part.indices).peekable();
        assert!(
            bark.peek().is_some() && bark.all(|&at| level.vertices[at as usize].wind.ripple == 0.0),
            "{name}"
        );

        let mut row = Level::new(Vec::new(), Vec::new());
        for copy in 0..5u8 {
            let first = row.vertices.len() as u32;
            let moved = |part: &Part| {
                Part::new(part.material, part.indices.iter().map(|at| first + at).collect())
            };
            row.parts.extend(level.parts.iter().map(moved));
            row.vertices.extend(level.vertices.iter().copied().map(|mut vertex| {
                vertex.position[0] += 1.05 * f32::from(copy) * (high[0] - low[0]);
                vertex
            }));
        }
        let mut row = Model::new(alone.materials.clone(), row);
        row.derive_wind(&WindProfile::broadleaf());
        for (ours, wanted) in row.variants[0][0].vertices.iter().zip(level.vertices.iter().cycle())
        {
            let [ours, wanted] = [ours.wind, wanted.wind].map(|wind| {
                (Vec3::from_slice(&wind.branch1) * wind.branch1[3]).extend(wind.ripple)
            });
            assert!(ours.abs_diff_eq(wanted, 0.01), "{name}: {ours} {wanted}");
        }
    }
}

#[test]
fn four_real_trees_on_a_tile_each_branch_from_their_own_trunk_and_the_tile_is_still() {
    let Some(model) = real("kenney/grass-trees.glb") else { return };
    // The middles of the four crowns, as Blender has them.
    let trunks = [[-0.14, 0.24], [0.28, 0.23], [-0.17, -0.135], [0.23, -0.13]]
        .map(|[x, z]| Vec3::new(x, 0.0, z));
    let mut swaying = [0; 4];
    for vertex in &model.variants[0][0].vertices {
        let (at, branch) = (Vec3::from(vertex.position), vertex.wind.branch1);
        assert!(vertex.wind.ripple == 0.0 && (at.y > 0.06 || branch[3] == 0.0), "{at}");
        if branch[3] > 0.02 {
            let way = Vec3::from_slice(&branch).with_y(0.0).normalize();
            let is_own = |&trunk: &Vec3| {
                let offset = at.with_y(0.0) - trunk;
                offset.length() < 0.22 && offset.normalize().dot(way) > 0.95
            };
            swaying[trunks.iter().position(is_own).unwrap_or_else(|| panic!("{at} {way}"))] += 1;
        }
    }
    assert!(swaying.iter().all(|&count| count > 10), "{swaying:?}");
}

#[test]
fn real_blades_of_an_opaque_texture_still_flutter() {
    let Some(model) = real("megakit/Grass_Common_Short.gltf") else { return };
    let tips = Vec::from_iter(
        model.variants[0][0].vertices.iter().filter(|vertex| vertex.position[1] > 1.0),
    );
    assert!(
        tips.len() > 5
            && tips.iter().all(|tip| tip.wind.ripple == 1.0 && tip.wind.branch1[3] > 0.9)
    );
}
