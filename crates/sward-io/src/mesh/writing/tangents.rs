//! The tangents that a glTF with a normal map should have. Without them, each engine makes its own.

use glam::{Vec2, Vec3};
use sward_plants::{Level, Material};

/// One for each vertex, or `None` if no part has a normal map. The fourth number says on which side of
/// the tangent the texture's top lies.
pub(super) fn of(level: &Level, materials: &[(&Material, usize)]) -> Option<Vec<[f32; 4]>> {
    let mapped = level
        .parts
        .iter()
        .filter_map(|part| Some((part, materials[part.material].0.normal_map.as_ref()?)));
    mapped.clone().next()?;
    let mut sums = vec![[Vec3::ZERO; 2]; level.vertices.len()];
    for (part, map) in mapped {
        for corners in part.indices.as_chunks::<3>().0 {
            let vertices = corners.map(|index| &level.vertices[index as usize]);
            let [a, b, c] = vertices.map(|own| Vec3::from(own.position));
            let [p, q, r] = vertices
                .map(|own| Vec2::from(if map.uses_second_uv { own.second_uv } else { own.uv }));
            let (one, other, first, second) = (b - a, c - a, q - p, r - p);
            let sign = first.perp_dot(second).signum();
            let right = (one * second.y - other * first.y) * sign;
            let up = (one * second.x - other * first.x) * sign;
            for &index in corners {
                sums[index as usize][0] += right;
                sums[index as usize][1] += up;
            }
        }
    }
    let finished = level.vertices.iter().zip(sums).map(|(vertex, [right, up])| {
        let normal = Vec3::from(vertex.normal).normalize_or(Vec3::Y);
        let tangent =
            right.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        tangent.extend(if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 }).into()
    });
    Some(finished.collect())
}

#[test]
fn a_tangent_points_to_the_textures_right_and_tells_where_its_top_is() {
    let mut model = sward_plants::Model::from_box([[0.0; 3], [1.0; 3]], [1.0; 3]);
    assert!(of(&model.variants[0][0], &[(&model.materials[0], 0)]).is_none());
    let texture = sward_plants::Texture::new([1, 1], vec![[128, 128, 255, 255]]).unwrap();
    model.materials[0].normal_map = Some(sward_plants::Map::new(texture));
    // The texture stands upright on the face toward +Z, and then it is mirrored.
    for across in [1.0, -1.0] {
        let level = &mut model.variants[0][0];
        level
            .vertices
            .iter_mut()
            .for_each(|own| own.uv = [across * own.position[0], -own.position[1]]);
        let front = level.vertices.iter().position(|own| own.normal[2] == 1.0).unwrap();
        assert_eq!(
            of(level, &[(&model.materials[0], 0)]).unwrap()[front],
            [across, 0.0, 0.0, across]
        );
    }
}
