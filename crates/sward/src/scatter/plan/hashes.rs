//! The hashes by which a change of the rules is noticed.

use super::band::hash_land_keys;
use super::{MaskTerm, MeshPlan, OtherGroup, OtherLayer, Plan, Thinning};
use crate::base::Hash;
use crate::{FollowRule, Foot, Layer, Mesh, Rules};

/// Computes [`Plan::follow_hash`].
pub(super) fn follow_hash(rules: &Rules, layer: &Layer, meshes: &[MeshPlan]) -> u64 {
    let plain = Layer { follow: Default::default(), ..layer.clone() };
    let implied = FollowRule::default().for_layer(&plain, &Mesh::from_size("", [0.0; 3]));
    let overridden = meshes.iter().filter_map(|MeshPlan { mesh, identity, .. }| {
        let rule = rules.follow.for_layer(layer, mesh);
        (rule != implied).then(|| rule.hash(*identity).finish())
    });
    overridden.fold(0, u64::wrapping_add)
}

/// Computes [`Plan::outlines_hash`].
pub(super) fn outlines_hash(groups: &[OtherGroup], layers: &[OtherLayer]) -> u64 {
    let theirs = layers.iter().map(|other| other.plan.outlines_hash);
    groups.iter().map(OtherGroup::whole_hash).chain(theirs).fold(0, u64::wrapping_add)
}

/// Computes [`Plan::placement_hash`] from the plan's other fields.
pub(super) fn placement_hash(rules: &Rules, plan: &Plan) -> u64 {
    let Plan { layer, choices, meshes, thinnings, .. } = plan;
    let own_distance = plan.own_distance.as_ref().map(|own| own.meters);
    // This pattern has no `..`, so that whoever adds a field must decide whether it moves plants.
    let &Layer {
        name: _,
        description: _,
        enabled: _,
        key: _,
        radius: _,
        view_distance: _,
        tint: _,
        meshes: _,
        biome: _,
        fade: _,
        shadow: _,
        collision: _,
        release: _,
        follow: _,
        // `hash_land_keys` has these.
        aspect: _,
        aspect_radius: _,
        slope_radius: _,
        relief: _,
        cliff_foot: _,
        depth: _,
        from_water: _,
        floats: _,
        // These are hashed below through their effects: the masks, the other layers and the density.
        mask: _,
        masks: _,
        avoid: _,
        near: _,
        thins: _,
        soft,
        clumps,
        edge_scale,
        lean,
        pattern,
        spacing,
        density,
        jitter,
        scale,
        rotate,
        align,
        max_tilt: _,
        on: _,
        slope,
        altitude,
        ref zone,
    } = layer;
    let mut hash = Hash::new().word(rules.generator.into()).word(rules.seed).text(layer.key());
    hash = hash.word(pattern as u64).word(rotate.into()).numbers(&[spacing, density]);
    hash = hash
        .numbers(&jitter)
        .numbers(&scale)
        .range(align.then_some([0.0, layer.tilt_on_the_ground()]));
    hash = zone.hash(hash.range(slope).range(altitude));
    if let Some(band) = layer.biome_band() {
        hash = hash.numbers(&band).numbers(&[rules.biome.size]).word(rules.biome.octaves.into());
    }
    for &([start, end], index) in choices {
        let mesh @ Mesh { name, bounds, ground_points, sink, .. } = &meshes[index as usize].mesh;
        hash = hash.word(start as u64).word(end as u64).text(name).word((*ground_points).into());
        hash = hash.numbers(bounds.as_flattened()).numbers(&[*sink]);
        if let Some(Foot { center, radius, depth }) = mesh.foot() {
            hash = hash.numbers(&center).numbers(&[radius, depth]);
        }
    }
    // These are only hashed if the layer uses one, so that they do not affect the digests of other
    // layers.
    if !thinnings.is_empty() || edge_scale < 1.0 || lean > 0.0 || own_distance.is_some() {
        hash = hash.numbers(&[soft.slope, soft.altitude, soft.biome]);
        hash = hash.numbers(&[edge_scale, lean, own_distance.unwrap_or(0.0)]);
        hash = hash.range(clumps.map(|clumps| [clumps.size, clumps.cover]));
        hash = hash.unordered(thinnings.iter().map(|thinning| thinning_hash(plan, thinning)));
    }
    if plan.density < plan.full_density {
        hash = hash.word(plan.density as u64);
    }
    if let Some(on) = &plan.on_surfaces {
        hash = hash.word(on.placement_hash);
    }
    hash_land_keys(hash, layer).finish()
}

/// Hashes what a thinning depends on beyond the layer's own keys: its masks, or other layers.
fn thinning_hash(plan: &Plan, thinning: &Thinning) -> u64 {
    let others = thinning.neighbors().iter().map(|&index| {
        let OtherLayer { plan, distance } = &plan.neighbors[index];
        Hash::new().word(plan.placement_hash).numbers(&[*distance]).finish()
    });
    let others = others.chain(thinning.groups(&plan.groups).map(OtherGroup::rule_hash));
    match thinning {
        Thinning::Mask(terms) => {
            let term = |hash, MaskTerm { mask, factor }: &MaskTerm| match factor.is_plain() {
                true => mask.hash(hash),
                false => mask.hash(hash).numbers(&factor.range).word(factor.invert.into()),
            };
            terms.iter().fold(Hash::new(), term).finish()
        }
        Thinning::Avoid(_) | Thinning::AvoidGroup(_) => {
            Hash::new().word(0).unordered(others).finish()
        }
        Thinning::AvoidSurface(it) => Hash::new().text(&it.name).numbers(&[it.distance]).finish(),
        Thinning::Near(_) => Hash::new().word(1).unordered(others).finish(),
        Thinning::Band(band) => Hash::new().numbers(&band.range.map(f64::from)).finish(),
        _ => 0,
    }
}
