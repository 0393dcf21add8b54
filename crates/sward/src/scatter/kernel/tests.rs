use super::{Kernel, Trim};
use crate::base::Hash;
use crate::math::{Floats, Rect, rotation_rows};
use crate::scatter::{Batch, ChunkKey, Instance, MeshPlan, Overlays, Plan, Recipe};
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
    let (plan, overlays) = (Plan::of(&rules, &rules.layers[0]), Overlays::of(&rules, &ground));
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

/// A batch's bounds, from rotating the mesh's box for every instance.
fn bounds_of_all(plan: &Plan, mesh: &MeshPlan, instances: &[Instance]) -> [[f32; 3]; 2] {
    let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
    for instance in instances {
        let (packed, y) = instance.unpack();
        let [x, z] = [0, 1].map(|a| packed.steps()[a].get() as f32 * plan.lattice.step[a] as f32);
        let (scale, rows) = (packed.scale(plan.scales).get(), rotation_rows(packed.rotation()));
        let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        for (axis, pivot) in [x, y, z].into_iter().enumerate() {
            let row = rows[axis].map(Floats::get);
            let middle = pivot + dot(row, mesh.center) * scale;
            let reach = dot(row.map(f32::abs), mesh.half_size) * scale;
            (low[axis], high[axis]) =
                (low[axis].min(middle - reach), high[axis].max(middle + reach));
        }
    }
    let rounding = [0, 1, 2].map(|axis| (low[axis].abs() + high[axis].abs()) * 1e-6 + 1e-4);
    [[0, 1, 2].map(|a| low[a] - rounding[a]), [0, 1, 2].map(|a| high[a] + rounding[a])]
}

#[test]
fn bounds_have_the_same_bits_as_if_every_instance_were_rotated() {
    let mut kernel = Kernel::new();
    for (seed, simd) in (0..2000).zip(Simd::available().into_iter().cycle()) {
        let (mut between, mut rules) = (random(seed), Rules::new(seed));
        let mut one_of = |values: &[f64]| values[between(0.0, values.len() as f64) as usize];
        let mut layer = Layer::new("plants", "plant");
        (layer.density, layer.spacing) = (one_of(&[1.0, 0.3, 0.02]), one_of(&[0.01, 0.4, 1.5]));
        layer.scale = [one_of(&[0.001, 0.5, 1.0]), one_of(&[1.0, 3.0])];
        (layer.align, layer.lean) = (one_of(&[0.0, 1.0]) > 0.0, one_of(&[0.0, 0.0, 2.0, 45.0]));
        layer.rotate = one_of(&[0.0, 1.0, 1.0]) > 0.0;
        let (level, roughness) = (one_of(&[0.0, 9000.0]), one_of(&[0.0, 0.05, 3.0]));
        let size = one_of(&[0.001, 0.3, 4.0]);
        // The pivot is often outside the box.
        let min = [(); 3].map(|()| size * between(-1.0, 0.3));
        rules
            .meshes
            .push(Mesh::from_bounds("plant", [min, min.map(|low| low + size * between(0.1, 2.0))]));
        rules.layers.push(layer);
        rules.validate().unwrap();
        let heights: Vec<_> =
            (0..60 * 60).map(|_| between(level, level + roughness) as f32).collect();
        let ground = Ground::from_heights(GroundDef::default(), 60, &heights).unwrap();
        let (plan, overlays) = (Plan::of(&rules, &rules.layers[0]), Overlays::of(&rules, &ground));
        let recipe = Recipe { plan, ground, overlays, simd };

        kernel.grow(&recipe, [0, 0], None);
        let batch = Batch::new(&recipe.plan, [0, 0], &kernel.spans()[0], kernel.instances());
        let expected = bounds_of_all(&recipe.plan, &recipe.plan.meshes[0], batch.instances());
        assert_eq!(batch.bounds(), expected, "seed {seed}");
    }
}
