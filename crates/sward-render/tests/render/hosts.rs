//! Cameras, depth buffers, shadows and motion vectors of a game's own.

use glam::{DMat4, Mat4, Vec2, Vec3Swizzles};
use sward_render::{HostTargets, wgpu};

use super::hosting::*;
use super::materials::card;
use super::*;

/// Far from the origin, where single floats would not do.
const PLACE: DVec3 = DVec3::new(3e6, 0.0, -4e6);

/// A card 2 m square that shows only from +Z, with its middle 1 m above [`PLACE`].
fn one_card(host: &mut Host, wind: f64) -> World {
    let mut material = sward_plants::Material::default();
    material.is_double_sided = false;
    host.renderer.set_model("card", &card(material)).unwrap();
    let mut mesh = Mesh::from_size("card", [2.0; 3]);
    mesh.wind = Some(WindProfile::grass().into());
    let mut world = world_of(vec![mesh], Vec::new(), flat(), wind);
    world.add_placed(Placed::new("one", "card", vec![Transform::new(0, PLACE.into())])).unwrap();
    world
}

fn on_screen(view: DMat4, projection: Mat4, point: DVec3) -> Vec2 {
    let clip = (projection.as_dmat4() * view).project_point3(point).xy().as_vec2();
    (clip * Vec2::new(0.5, -0.5) + 0.5) * SIDE as f32
}

fn ahead() -> DMat4 {
    DMat4::look_at_rh(PLACE + DVec3::new(0.0, 1.0, 6.0), PLACE + DVec3::Y, DVec3::Y)
}

#[test]
fn any_camera_shows_a_plant_where_its_matrices_say_unless_the_depth_buffer_hides_it() {
    let Some(mut host) = Host::new() else { return };
    let (mut world, eye) = (one_card(&mut host, 0.0), PLACE + DVec3::new(2.0, 2.0, 6.0));
    let (at, rolled) = (PLACE + DVec3::new(0.5, 1.0, 0.0), DVec3::new(0.6, 0.8, 0.0));
    let (right, left) = (DMat4::look_at_rh(eye, at, rolled), DMat4::look_at_lh(eye, at, rolled));
    let off_center = Mat4::from_translation([0.3, -0.2, 0.0].into());
    let cameras = [
        (right, Mat4::perspective_infinite_reverse_rh(0.9, 1.0, 0.1), 0.0),
        (right, off_center * Mat4::perspective_rh(0.9, 1.3, 0.5, 50.0), 1.0),
        (left, Mat4::perspective_lh(0.9, 1.0, 0.5, 50.0), 1.0),
        (right, Mat4::orthographic_rh(-3.0, 3.0, -2.0, 3.0, 0.0, 20.0), 1.0),
        (right, Mat4::orthographic_rh(-3.0, 3.0, -3.0, 3.0, 20.0, -20.0), 0.0),
        (left, Mat4::orthographic_lh(-3.0, 3.0, -3.0, 3.0, 20.0, 1.0), 0.0),
    ];
    for (index, (view, projection, far)) in cameras.into_iter().enumerate() {
        (host.samples, host.depth) = (if index % 2 == 0 { 1 } else { 4 }, far);
        host.depth_format =
            [wgpu::TextureFormat::Depth32Float, wgpu::TextureFormat::Depth24PlusStencil8]
                [index / 3];
        let own = view_of(view, projection, sun([0.0, 0.0, 1.0]));
        let shot = host.shoot(&mut world, &own);
        let [a, b, c, d] = [[-1.0, 0.0], [1.0, 0.0], [1.0, 2.0], [-1.0, 2.0]]
            .map(|[x, y]| on_screen(view, projection, PLACE + DVec3::new(x, y, 0.0)));
        let (area, covered) = (0.5 * (c - a).perp_dot(d - b).abs(), shot.covered());
        let middle = covered.iter().map(|(_, at)| at).sum::<Vec2>() / covered.len() as f32;
        assert!(
            (covered.len() as f32 / area - 1.0).abs() < 0.08,
            "{index}: {} {area}",
            covered.len()
        );
        assert!(middle.distance((a + b + c + d) / 4.0) < 0.8, "{index}");
        assert!(shot.colors[covered[covered.len() / 2].0][1] > 0.45, "{index} is in shadow");

        let in_front = PLACE + DVec3::new(0.5, 1.0, 2.0);
        host.depth = (projection.as_dmat4() * view).project_point3(in_front).z as f32;
        assert_eq!(host.shoot(&mut world, &own).covered().len(), 0, "{index}");
    }
}

#[test]
fn motion_vectors_follow_the_camera_and_leave_out_its_jitter() {
    let Some(mut host) = Host::new() else { return };
    let (mut world, lens) =
        (one_card(&mut host, 0.0), Mat4::perspective_infinite_reverse_rh(0.9, 1.0, 0.1));
    let mut view = view_of(ahead(), lens, sun([0.0, 0.0, 1.0]));
    let first = host.shoot(&mut world, &view);
    view.jitter = [3.0, -2.0];
    let jittered = host.shoot(&mut world, &view);
    assert_eq!(jittered.covered()[0].1 - first.covered()[0].1, Vec2::new(3.0, -2.0));
    assert!([first, jittered].iter().flat_map(|shot| &shot.motions).all(|own| own.length() < 1e-5));

    let moved = DMat4::from_translation([0.5, -0.25, 0.0].into()) * ahead();
    let shot = host.shoot(&mut world, &view_of(moved, lens, view.light));
    let wanted = (on_screen(moved, lens, PLACE) - on_screen(ahead(), lens, PLACE)) / SIDE as f32;
    assert!(
        shot.covered().iter().all(|&(at, _)| shot.motions[at].distance(wanted) < 2e-4),
        "{wanted}"
    );
}

#[test]
fn motion_vectors_lead_back_to_where_the_wind_had_a_plant() {
    let Some(mut host) = Host::new() else { return };
    let (mut world, lens) =
        (one_card(&mut host, 0.5), Mat4::orthographic_rh(-2.5, 2.5, -2.5, 2.5, 20.0, 0.0));
    let view = view_of(ahead(), lens, sun([0.0, 0.0, 1.0]));
    let (mut last, mut moved) = (None::<Vec<(usize, Vec2)>>, 0);
    for seconds in (0..16).map(|step| 3.0 + 0.45 * f64::from(step)) {
        world.tick(seconds);
        let shot = host.shoot(&mut world, &view);
        let before = last.replace(shot.covered()).unwrap_or(shot.covered());
        let was_covered = |place: Vec2| before.iter().any(|(_, own)| own.distance(place) < 1.3);
        for (at, place) in shot.covered() {
            assert!(was_covered(place - shot.motions[at] * SIDE as f32), "{place} at {seconds}");
            moved += usize::from(!was_covered(place));
        }
    }
    assert!(moved > 40, "{moved}");
}

#[test]
fn a_games_own_casters_shade_the_plants_and_its_fog_hides_them() {
    let Some(mut host) = Host::new() else { return };
    let (mut world, lens) =
        (one_card(&mut host, 0.0), Mat4::perspective_infinite_reverse_rh(0.9, 1.0, 0.1));
    let mut view = view_of(ahead(), lens, sun([0.3, 0.4, 1.0]));
    let lit = host.shoot(&mut world, &view);
    // A wall across each whole cascade, that is 1 m to one side of the plant along the light.
    let mut behind_wall = |meters: f64| {
        let wall = PLACE + DVec3::Y + DVec3::from(view.light.toward_sun).normalize() * meters;
        let shot = host.shoot_with(&mut world, &view, |encoder, shadows| {
            for (map, matrix) in shadows.cascades.iter().zip(&shadows.clip_from_world) {
                clear_depth(
                    encoder,
                    map,
                    DMat4::from_cols_array_2d(matrix).project_point3(wall).z.max(0.0) as f32,
                );
            }
        });
        shot.middle().y / lit.middle().y
    };
    assert_eq!([behind_wall(1.0), behind_wall(-1.0)], [0.0, 1.0]);
    assert!(lit.shadows.ends.is_sorted() && lit.shadows.ends[3] == 100.0);

    (view.visibility, view.fog_color) = (6.0, [0.0, 0.0, 2.0]);
    let wanted = glam::Vec3::from(view.fog_color).lerp(lit.middle(), (-1.0f32).exp());
    assert!(host.shoot(&mut world, &view).middle().abs_diff_eq(wanted, 0.01));
    assert_eq!(host.renderer.measure().unwrap().instances, 1);
}

#[test]
fn a_view_or_a_target_that_cannot_be_drawn_is_an_error() {
    let Some(mut host) = Host::new() else { return };
    let world = one_card(&mut host, 0.0);
    let good = view_of(ahead(), Mat4::perspective_rh(0.9, 1.0, 0.5, 50.0), sun([0.0, 1.0, 0.0]));
    let [color, depth, wide] = [
        (wgpu::TextureFormat::Rgba16Float, 1),
        (wgpu::TextureFormat::Depth32Float, 1),
        (wgpu::TextureFormat::Depth32Float, 4),
    ]
    .map(|(format, samples)| host.target(format, samples));
    let mut refused = |view, targets| {
        let mut encoder = host.encoder();
        host.renderer
            .prepare_plants(&world, &view, targets, &mut encoder)
            .err()
            .unwrap()
            .to_string()
    };
    let mut targets = HostTargets::new(&color, &depth);
    assert!(refused(view_of(ahead(), Mat4::ZERO, good.light), targets).contains("inverses"));
    assert!(
        refused(view_of(ahead(), Mat4::IDENTITY, sun([0.0; 3])), targets).contains("`toward_sun`")
    );
    assert!(refused(good, HostTargets::new(&color, &wide)).contains("samples"));
    assert!(refused(good, HostTargets::new(&color, &color)).contains("a depth format"));
    targets.motion = Some(&color);
    assert!(refused(good, targets).contains("`motion`"));
}
