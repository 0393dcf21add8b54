use super::{Kernel, Trim};
use crate::base::Hash;
use crate::math::Rect;
use crate::scatter::{ChunkKey, Instance, Overlays, Plan, Recipe};
use crate::{
    Area, Clumps, FollowMode, Ground, GroundDef, KeepOut, Layer, Mesh, MeshChoice, Neighbor,
    Pattern, Reason, Rules, Simd, Zone, ZoneKind, ZoneShape,
};

/// Returns a function that gives random numbers in a range.
fn random(seed: u64) -> impl FnMut(f64, f64) -> f64 {
    let mut hash = Hash::new().word(seed);
    move |low, high| {
        hash = hash.word(1);
        low + (high - low) * hash.share()
    }
}

/// A layer that uses every stage, on rough ground with craters and holes.
fn recipe(seed: u64, simd: Simd) -> Recipe {
    let (mut between, mut rules) = (random(seed), Rules::new(seed));
    let heights: Vec<_> = (0..150 * 150).map(|_| between(0.0, 0.6) as f32).collect();
    let mut ground = Ground::from_heights(GroundDef::default(), 150, &heights).unwrap();
    for _ in 0..20 {
        let mut place = || [between(0.0, 120.0), between(0.0, 120.0)];
        ground.edit().raise(place(), 6.0, -5.0).unwrap();
        ground.edit().hole(place(), 2.0).unwrap();
    }
    let mut layer = Layer::new("plants", "");
    layer.meshes.clear();
    let avoids_itself = seed.is_multiple_of(3);
    for (name, points) in [("fern", 1), ("rock", 4), ("moss", 1)] {
        let mut mesh = Mesh::from_size(name, [1.5; 3]);
        mesh.ground_points = points;
        mesh.follow.mode = (name == "moss" && !avoids_itself).then_some(FollowMode::Regrow);
        rules.meshes.push(mesh);
        layer.meshes.push(MeshChoice::by_weight(name, 1.0));
    }
    layer.pattern = [Pattern::Hex, Pattern::Square][seed as usize % 2];
    (layer.spacing, layer.jitter, layer.density) = (1.5, [0.0, between(0.0, 2.5)], 0.9);
    (layer.biome, layer.clumps) = (Some([0.1, 1.0]), Some(Clumps::new(9.0, 0.8)));
    (layer.align, layer.zone.kind) = (true, Some(ZoneKind::Wall));
    layer.avoid.push(Neighbor::new("trees", 2.0));
    layer.avoid.extend(avoids_itself.then(|| Neighbor::new("plants", 1.5)));
    let mut trees = Layer::new("trees", "fern");
    trees.spacing = 7.0;
    rules.biome.size = 20.0;
    rules.zones.push(Zone::new(ZoneShape::Rect([50.0, 50.0, 60.0, 65.0])));
    rules.keep_outs.push(KeepOut::new(Area::Circle([70.0, 80.0], 5.0)));
    rules.layers = vec![layer, trees];
    rules.validate().unwrap();
    let (plan, overlays) = (Plan::of(&rules, &rules.layers[0]), Overlays::of(&rules));
    Recipe { plan, ground, overlays, simd }
}

/// Each instance of a chunk in order, with its mesh and the reason why it is hidden.
fn grown(
    kernel: &mut Kernel,
    recipe: &Recipe,
    key: ChunkKey,
    trim: Option<Trim>,
) -> Vec<(usize, Instance, Option<Reason>)> {
    kernel.grow(recipe, key, trim);
    let mut all = Vec::new();
    for span in kernel.spans() {
        for index in span.whole() {
            let instance = kernel.instances()[index];
            let reason = kernel.reason_for_hiding(instance);
            assert_eq!(reason.is_none(), span.shown().contains(&index));
            all.push((span.mesh(), instance, reason));
        }
    }
    all
}

#[test]
fn a_trimmed_chunk_has_the_whole_chunks_instances_and_reasons_inside_the_trim() {
    let (mut kernel, mut counts) = (Kernel::new(), [0; 2]);
    for (seed, simd) in (0..30).zip(Simd::available().into_iter().cycle()) {
        let (recipe, mut between) = (recipe(seed, simd), random(!seed));
        let (lattice, key) = (&recipe.plan.lattice, [1, 1]);
        let whole = grown(&mut kernel, &recipe, key, None);
        for _ in 0..20 {
            let corner = [between(30.0, 100.0), between(30.0, 100.0)];
            let rect = Rect::point(corner).padded(between(0.0, 15.0));
            let center = lattice.nearest_cell(corner);
            let disc = Trim::to_disc(key, center, between(0.0, 12.0) as i32);
            for trim in [Trim::to_rect(lattice, key, &rect), disc] {
                let mut expected = whole.clone();
                expected.retain(|(_, it, _)| trim.contains(lattice.hex, it.unpack().0).any());
                assert_eq!(grown(&mut kernel, &recipe, key, Some(trim)), expected, "seed {seed}");
                expected.iter().for_each(|(.., reason)| counts[usize::from(reason.is_some())] += 1);
            }
        }
    }
    assert!(counts[0] > 10_000 && counts[1] > 500, "{counts:?} were shown and hidden");
}
