//! The generator, derived wind data, levels of detail and mips.

#[path = "plants/groves.rs"]
mod groves;
#[path = "plants/water.rs"]
mod water;

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use sward::{WindProfile, WindWeights};
use sward_plants::{Level, Model, PaintedWind, Species, Texture};

fn coinciding_vertices_agree(level: &Level) -> bool {
    let mut known = HashMap::new();
    level.vertices.iter().all(|vertex| {
        *known.entry(vertex.position.map(f32::to_bits)).or_insert(vertex.wind) == vertex.wind
    })
}

#[test]
fn what_the_rules_know_of_each_species_never_changes() {
    let facts = Species::ALL.iter().map(|&(name, species)| {
        let mesh = species.mesh(name);
        format!(
            "{name} {:?} {} {} {}",
            mesh.bounds[1],
            mesh.sink,
            mesh.ground_points,
            mesh.collider.is_some()
        )
    });
    let expected = [
        "pine [4.0, 18.0, 4.0] 0.02 1 true",
        "oak [7.0, 13.0, 7.0] 0.03 1 true",
        "bush [1.2, 1.7, 1.2] 0.06 1 false",
        "grass [0.5, 0.6, 0.5] 0.05 1 false",
        "rock [1.2, 1.5, 1.0] 0.25 4 false",
        "spruce [4.0, 20.0, 4.0] 0.02 1 true",
        "birch [3.5, 14.0, 3.5] 0.02 1 true",
        "fern [0.85, 0.8, 0.85] 0.04 1 false",
        "flowers [0.35, 0.65, 0.35] 0.04 1 false",
        "reeds [0.65, 2.2, 0.65] 0.04 1 false",
        "lily [0.7, 0.14, 0.7] 0 1 false",
        "fence [0.08, 1.2, 1.25] 0.25 1 false",
        "hut [3.0, 6.0, 4.0] 0.2 1 true",
        "willow [6.5, 11.0, 6.5] 0.03 1 true",
        "dead_tree [3.0, 11.0, 3.0] 0.02 1 true",
        "log [0.5, 0.8, 2.3] 0.1 4 false",
        "mushrooms [0.225, 0.22, 0.225] 0.05 1 false",
        "moss [0.5, 0.13, 0.5] 0.1 1 false",
        "ivy [0.7, 0.18, 0.7] 0 1 false",
    ];
    assert_eq!(Vec::from_iter(facts), expected);
}

#[test]
fn each_species_fills_its_box_and_has_variants_levels_and_wind_data() {
    for (seed, &(name, species)) in (0..).zip(Species::ALL) {
        let (model, mesh) = (species.model(seed), species.mesh(name));
        assert!(
            model.validate().is_ok()
                && model == species.model(seed)
                && model != species.model(seed + 1),
            "{name}"
        );
        assert!(model.variants.len() == 3 && model.variants[0] != model.variants[1]);
        let ([low, high], declared) =
            (model.bounds().map(Vec3::from), glam::DVec3::from(mesh.bounds[1]).as_vec3());
        assert!(
            low.y == mesh.bounds[0][1] as f32 && high.max(-low).abs_diff_eq(declared, 1e-4),
            "{name}: {low} to {high}"
        );
        for levels in &model.variants {
            assert!(
                levels.len() == 3
                    && levels.is_sorted_by(|a, b| 2 * a.triangle_count() > 3 * b.triangle_count()
                        && a.least_pixels > b.least_pixels),
                "{name}"
            );
            assert!(levels.iter().all(coinciding_vertices_agree), "{name}");
            let all = &levels[0].vertices;
            assert!(all.iter().all(|vertex| Vec3::from(vertex.normal).is_normalized()
                && (0.0..=1.0).contains(&vertex.openness)));
            let moves = |weight: fn(&WindWeights) -> f32| {
                all.iter().any(|vertex| weight(&vertex.wind) > 0.3)
            };
            let is_woody = mesh.foot().is_some() || species == Species::Bush;
            let expected = [
                mesh.wind.is_some(),
                is_woody,
                mesh.wind.is_some() && species != Species::DeadTree,
            ];
            assert_eq!(
                [
                    moves(|wind| wind.branch1[3]),
                    moves(|wind| wind.branch2[3]),
                    moves(|wind| wind.ripple)
                ],
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn the_pivots_of_the_lily_the_fence_and_the_hut_are_at_the_surface() {
    for species in [Species::Lily, Species::Fence, Species::Hut] {
        let mesh = species.mesh("");
        let [low, high] = mesh.bounds.map(|corner| corner[1]);
        assert!((low + mesh.sink * (high - low)).abs() < 1e-12, "{species:?}");
    }
}

#[test]
fn any_two_fence_pieces_have_the_same_outline_where_they_meet() {
    let model = Species::Fence.model(3);
    let outline = |level: &Level, end: f32| {
        let at_end = level.vertices.iter().filter(|vertex| vertex.position[2] * end > 1.2499);
        let millimeters = |meters: f32| (meters * 1000.0).round() as i32;
        BTreeSet::from_iter(at_end.map(|at| [at.position[0], at.position[1]].map(millimeters)))
    };
    for level in 0..3 {
        let first = outline(&model.variants[0][level], 1.0);
        assert!(first.len() >= 2, "{level}");
        for levels in &model.variants {
            assert!(
                [-1.0, 1.0].iter().all(|&end| outline(&levels[level], end) == first),
                "{level}"
            );
        }
    }
}

#[test]
fn the_huts_collider_holds_its_walls_but_not_its_eaves() {
    let (collider, model) = (Species::Hut.mesh("").collider.unwrap(), Species::Hut.model(0));
    let level = &model.variants[0][0];
    let farthest = |material: usize| {
        let part = level.parts.iter().find(|part| part.material == material).unwrap();
        let corners = part.indices.iter().map(|&index| level.vertices[index as usize].position);
        corners.map(|corner| collider.distance(corner.map(f64::from))).fold(0.0, f64::max)
    };
    assert!((0.3..0.6).contains(&farthest(3)), "the roof reaches {} m beyond it", farthest(3));
    let low = level.vertices.iter().filter(|vertex| vertex.position[1] < 2.5);
    let outside = low.map(|vertex| collider.distance(vertex.position.map(f64::from)));
    // Only the doorstep and the window sills stand out.
    assert!(outside.clone().all(|meters| meters < 0.4));
    assert!(outside.clone().filter(|&meters| meters > 0.06).count() * 50 < outside.count());
}

#[test]
fn a_branchs_vertices_all_lead_back_to_one_foot_on_the_trunk() {
    let (model, mesh) = (Species::Pine.model(4), Species::Pine.mesh(""));
    let limits = mesh.wind.unwrap().stretch_limits.map(|share| (share * mesh.bounds[1][1]) as f32);
    let (level, mut feet) = (&model.variants[0][0], HashMap::new());
    for vertex in level.parts[0].indices.iter().map(|&index| level.vertices[index as usize]) {
        let [first, second] = [vertex.wind.branch1, vertex.wind.branch2];
        let foot = Vec3::from(vertex.position)
            - Vec3::from_slice(&first) * first[3] * limits[0]
            - Vec3::from_slice(&second) * second[3] * limits[1];
        if first[3] > 0.0 && first[3].max(second[3]) < 1.0 {
            // Bark lies a branch's radius from its middle.
            assert!(
                feet.entry(vertex.wind.branch1_phase.to_bits()).or_insert(foot).distance(foot)
                    < 0.25
                    && foot.with_y(0.0).length() < 0.8
            );
        }
    }
    assert!(feet.len() > 50);
}

fn stripped(species: Species) -> Model {
    let model = species.model(0);
    let mut level =
        Level::new(model.variants[0][0].vertices.clone(), model.variants[0][0].parts.clone());
    level.vertices.iter_mut().for_each(|vertex| vertex.wind = WindWeights::default());
    Model::new(model.materials, level)
}

#[test]
fn derived_wind_data_finds_the_trunk_the_leaves_and_the_blades() {
    let (mut pine, truth) = (stripped(Species::Pine), Species::Pine.model(0));
    pine.derive_wind(&WindProfile::conifer());
    let pairs = Vec::from_iter(
        pine.variants[0][0]
            .vertices
            .iter()
            .zip(&truth.variants[0][0].vertices)
            .map(|(ours, true_one)| (ours.wind, true_one.wind, ours.position)),
    );
    assert!(
        pairs
            .iter()
            .filter(|pair| pair.2[1] < 1.0)
            .all(|(ours, ..)| ours.branch1[3] + ours.branch2[3] + ours.ripple < 0.01)
    );
    let far = Vec::from_iter(pairs.iter().filter(|pair| pair.1.branch1[3] > 0.35));
    let is_alike = |(ours, truth, _): &&&(WindWeights, WindWeights, _)| {
        ours.branch1[3] > 0.1
            && Vec3::from_slice(&ours.branch1).dot(Vec3::from_slice(&truth.branch1)) > 0.7
    };
    assert!(far.len() > 1000 && 10 * far.iter().filter(is_alike).count() > 9 * far.len());

    let mut grass = stripped(Species::Grass);
    grass.derive_wind(&WindProfile::grass());
    let level = &grass.variants[0][0];
    let phases: BTreeSet<_> =
        level.vertices.iter().map(|vertex| vertex.wind.branch1_phase.to_bits()).collect();
    assert!(
        phases.len() == 84
            && level
                .vertices
                .iter()
                .all(|vertex| (vertex.position[1] > 0.0 || vertex.wind.branch1[3] == 0.0)
                    && (vertex.position[1] < 0.4 || vertex.wind.branch1[3] > 0.6))
    );
}

#[test]
fn painted_weights_win_and_vertices_that_coincide_take_the_first_ones() {
    let mut cube = Model::from_box([[-1.0, 0.0, -1.0], [1.0; 3]], [0.5; 3]);
    cube.derive_painted_wind(&WindProfile::bush(), |index| {
        let mut painted = PaintedWind::default();
        (painted.branch2, painted.phase) = (Some(index as f32 / 8.0), Some(0.25));
        painted
    });
    let level = &cube.variants[0][0];
    assert!(
        coinciding_vertices_agree(level)
            && level.vertices[3].wind.branch2[3] == 0.375
            && level.vertices[3].wind.branch1_phase == 0.25
    );
    assert!(
        level.vertices.iter().all(|vertex| Vec3::from_slice(&vertex.wind.branch2).is_normalized())
    );
}

#[test]
fn added_levels_have_far_fewer_triangles_in_about_the_same_box() {
    for species in [Species::Rock, Species::Birch] {
        let mut model = stripped(species);
        let [low, high] = model.bounds().map(Vec3::from);
        model.add_levels();
        let [finest, _, coarsest] = &model.variants[0][..] else {
            panic!("{species:?} has no levels")
        };
        assert!(
            model.validate().is_ok()
                && 3 * coarsest.triangle_count() < finest.triangle_count()
                && 2 * coarsest.vertices.len() < finest.vertices.len()
        );
        let [from, to] =
            Model::new(model.materials.clone(), coarsest.clone()).bounds().map(Vec3::from);
        assert!((from - low).max(high - to).cmplt(0.12 * (high - low)).all(), "{species:?}");
    }
}

#[test]
fn mips_keep_the_coverage_of_thin_needles_and_average_in_linear_light() {
    let needles = Species::Pine.model(0).materials[1].texture.clone().unwrap();
    let covered = |mip: &Texture| {
        mip.pixels().iter().filter(|pixel| pixel[3] >= 128).count() as f32
            / mip.pixels().len() as f32
    };
    assert!(
        Texture::clone(&needles).into_mips(0.5)[..6].iter().all(|mip| (covered(mip)
            / covered(&needles)
            - 1.0)
            .abs()
            < 0.05)
    );
    let dot =
        |at: u32| [255, 255, 255, if at.wrapping_mul(0x9e37_79b1) >> 29 == 0 { 255 } else { 0 }];
    let dots = Texture::new([64; 2], (0..4096).map(dot).collect()).unwrap();
    assert!(
        covered(&dots.clone().into_mips(0.0)[3]) == 0.0
            && covered(&dots.clone().into_mips(0.5)[3]) >= covered(&dots)
    );

    let stripes = Texture::new([2, 1], vec![[0, 0, 0, 255], [255; 4]]).unwrap();
    assert_eq!(stripes.clone().into_mips(0.0)[1].pixels(), [[188, 188, 188, 255]]);
    assert_eq!(stripes.of_numbers().into_mips(0.0)[1].pixels(), [[128, 128, 128, 255]]);
    assert!(Texture::new([2, 2], vec![[0; 4]]).is_err());
}
