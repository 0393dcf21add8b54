use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};
use sward::{Ground, GroundDef, Surface};
use sward_scenes::Random;

use super::*;

#[test]
fn each_edge_has_two_triangles_unless_it_is_the_grounds_own_and_they_cover_it_once() {
    for (seed, surface) in (0..).zip([
        Surface::Triangles,
        Surface::TrianglesFlipped,
        Surface::TrianglesAlternating,
        Surface::Bilinear,
    ]) {
        let (mut def, random, size) = (GroundDef::default(), &mut Random(seed), [700.0, 431.0]);
        (def.surface, def.spacing) = (surface, [1.0, 1.5]);
        // It gets finer nodes than its distance would give it.
        let cliff = |at: i32| if at % 701 + at / 701 > 900 { 40.0 } else { 0.0 };
        let ground = Ground::from_heights(
            def,
            701,
            &Vec::from_iter((0..701 * 432).map(|at| cliff(at) + random.between(0.0, 0.5) as f32)),
        )
        .unwrap();
        let land = Land::from(ground);
        let cameras =
            [(); 2].map(|()| [random.between(0.0, 200.0), 12.0, random.between(0.0, 600.0)]);
        let (leaves, mut edges, mut area) = (
            Quadtree::default().nodes_around(&land, &cameras[..1 + seed as usize % 2]),
            BTreeMap::new(),
            0.0,
        );
        assert!(
            leaves.iter().any(|leaf| leaf.0.level == 2)
                && leaves.iter().any(|leaf| leaf.1.contains(&true))
        );
        for (key, is_coarser) in leaves {
            let vertices = key.vertices(&land);
            for corners in key.indices(&vertices, surface, is_coarser).as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| {
                    let [x, y, z] = vertices[usize::from(index)].position.map(f64::from);
                    DVec3::new(x + key.corners()[0].x, y, z + key.corners()[0].y)
                });
                area += (c - a).xz().perp_dot((b - a).xz()) / 2.0;
                // An edge cancels against its twin, which runs the other way.
                for ends in [[a, b], [b, c], [c, a]]
                    .map(|ends| ends.map(|end| end.to_array().map(f64::to_bits)))
                {
                    *edges.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_insert(0) +=
                        ends[0].cmp(&ends[1]) as i32;
                }
            }
        }
        assert_eq!(area, size[0] * size[1]);
        let is_on_the_rim = |[a, b]: [[u64; 3]; 2]| {
            [(0, 0.0), (0, size[0]), (2, 0.0), (2, size[1])]
                .iter()
                .any(|&(axis, rim)| [a[axis], b[axis]] == [f64::to_bits(rim); 2])
        };
        assert!(
            edges.into_iter().all(|(ends, count)| count == 0 || is_on_the_rim(ends)),
            "{surface:?}"
        );
    }
}
