//! The GPU's lists, against a plain loop over every instance.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3, Quat, Vec3};
use sward::*;
use sward_plants::Species;
use sward_scenes::{Random, Scene};

use super::*;
use crate::camera::Camera;
use crate::{Error, Offscreen, View};

/// What single floats can put on either side of a plane.
const DOUBT: f64 = 0.02;

/// A position from the camera, near enough to tell instances apart, and the sign of a margin.
struct Expected {
    offset: DVec3,
    /// For each view: the meters by which it is in.
    margins: [f64; VIEWS],
    level: Option<u32>,
}

fn expected(world: &World, view: &View, size: [u32; 2], model: &Model) -> Vec<Expected> {
    let scattered = world.batches().flat_map(|(_, batch)| {
        batch.placements().map(move |on| {
            (Transform::from(on), batch.mesh(), batch.layer().fade, batch.layer().shadow)
        })
    });
    let placed = world.placed_groups().flat_map(|(_, group)| {
        group.shown().iter().map(move |&on| (on, group.mesh(), None, Shadow::default()))
    });
    let frusta =
        Frusta::new(&Camera::of(view, size), view.light().direction(), view.shadow_distance, 256);
    let ((center, radius), axes) = (model.sphere(), view.axes().map(DVec3::from));
    let tall = (view.field_of_view.to_radians() / 2.0).tan();
    let one = |(on, mesh, fade, shadow): (Transform, &Mesh, Option<Fade>, Shadow)| {
        let (offset, scale) =
            (DVec3::from(on.position) - DVec3::from(view.camera), Vec3::from(on.scale).as_dvec3());
        let rotation: DQuat = Quat::from_array(on.rotation).as_dquat().normalize();
        let (center, radius) = (
            offset + rotation * (Vec3::from(center).as_dvec3() * scale),
            f64::from(radius) * scale.abs().max_element(),
        );
        let padded = radius
            + f64::from(world.wind().unwrap().frame().bound(&mesh.name))
                * scale.abs().max_element();
        let ([x, y, depth], wide) =
            (axes.map(|axis| axis.dot(center)), tall * f64::from(size[0]) / f64::from(size[1]));
        let unfaded = fade
            .map_or(f64::MAX, |fade| fade.end - (fade.end - fade.start) / 510.0 - offset.length());
        let pixels = radius / center.length() * f64::from(size[1]) / 2.0 / tall * view.detail;
        let margins = std::array::from_fn(|index| {
            let inside = match index {
                0 => {
                    ((depth * wide - x.abs()) / wide.hypot(1.0))
                        .min((depth * tall - y.abs()) / tall.hypot(1.0))
                        .min(depth)
                        + padded
                }
                _ if !shadow.cast => -1.0,
                _ => {
                    let sides = frusta.planes[index]
                        .map(|plane| plane.as_dvec4().dot(center.extend(1.0)) + padded);
                    let shows =
                        100.0 * (radius - 0.7 * f64::from(frusta.cascade_texels[index - 1]));
                    sides
                        .into_iter()
                        .fold(shows, f64::min)
                        .min(shadow.distance.unwrap_or(f64::MAX) - offset.length())
                }
            };
            inside.min(unfaded).min(100.0 * (pixels - 0.25))
        });
        let least = model.variants[0].iter().map(|level| f64::from(level.least_pixels));
        let level = least
            .clone()
            .all(|least| (pixels - least).abs() > 0.01)
            .then(|| least.filter(|&least| pixels < least).count() as u32);
        Expected { offset, margins, level }
    };
    scattered.chain(placed).map(one).collect()
}

#[test]
fn the_gpu_culls_and_chooses_levels_as_the_cpu_does_while_the_world_streams_and_is_edited() {
    let (size, model) = ([96, 54], Species::Rock.model(1));
    let mut screen =
        match Offscreen::new(size, crate::RendererDef { shadow_size: 256, ..Default::default() }) {
            Err(Error::NoDriver) => {
                return sward_scenes::skip(
                    "a graphics driver, such as Debian's mesa-vulkan-drivers",
                );
            }
            screen => screen.unwrap(),
        };
    ["trees", "bushes", "grass"]
        .into_iter()
        .for_each(|mesh| screen.renderer.set_model(mesh, &model).unwrap());
    let (mut totals, mut between_levels) = ([0; VIEWS], 0);
    for seed in 0..3 {
        let (mut scene, mut def, random) =
            (Scene::shaped(seed), WorldDef::default(), &mut Random(seed));
        scene.rules.meshes[0].wind = Some(WindProfile::conifer().into());
        let [_, bushes, grass] = &mut scene.rules.layers[..] else { unreachable!() };
        (bushes.shadow.distance, grass.shadow.cast, grass.fade) =
            (Some(30.0), false, Some(Fade::new(15.0, 25.0)));
        def.wind = Some(WindDef::default());
        let mut world = sward_scenes::Peer::new(&scene, def).world;
        let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        screen.renderer.forget_world();
        for _ in 0..4 {
            let [[x, z], [to_x, to_z]] = [(); 2].map(|()| random.near(scene.center, 40.0));
            let mut view = View::new([x, random.between(10.0, 30.0), z], [to_x, 5.0, to_z]);
            (view.detail, view.shadow_distance, view.sun) =
                (8.0, 200.0, [random.between(0.0, 360.0), 30.0]);
            world.move_viewer(viewer, view.camera).unwrap();
            world
                .ground_mut()
                .raise([to_x, to_z], 20.0, 3.0)
                .and(world.ground_mut().hole([x, z], 9.0))
                .unwrap();
            world.remove_in(&Area::Circle([to_x, to_z], 12.0), &Layers::All).unwrap();
            world.settle();
            screen.renderer.take_events(&world).unwrap();
            screen.draw(&world, &view).unwrap();

            let (gpu, Plants { buffers, .. }) = (&screen.renderer.gpu, &screen.renderer.plants);
            // Three models of three variants, whose three levels have one part each.
            let level_count = 27;
            let records: Vec<[u32; 16]> = gpu.read_all(&buffers.records).unwrap();
            let [tallies, lists]: [Vec<u32>; 2] =
                [&buffers.tallies, &buffers.lists].map(|buffer| gpu.read_all(buffer).unwrap());
            let (draws, all) = (
                gpu.read_all::<Draw>(&buffers.draws).unwrap(),
                expected(&world, &view, size, &model),
            );
            for (index, total) in totals.iter_mut().enumerate() {
                let (mut drawn, [mut fading, mut coarser]) = (BTreeSet::new(), [vec![], vec![]]);
                for own in 0..level_count {
                    let (level, start) = (own as u32 % 3, tallies[2 + index * level_count + own]);
                    let count = draws[own * VIEWS + index].args.instance_count;
                    let list = &lists[start as usize..][..count as usize];
                    for &entry in list.iter().filter(|_| index == 0) {
                        match entry >> 31 {
                            1 => coarser.push((entry << 1 >> 1, own)),
                            _ if records[entry as usize][15] >> 15 & 255 != 0 => {
                                fading.push((entry, own + 1))
                            }
                            _ => {}
                        }
                    }
                    for record in list
                        .iter()
                        .filter(|&&entry| entry >> 31 == 0)
                        .map(|&entry| records[entry as usize])
                    {
                        let at = Vec3::from_slice(bytemuck::cast_slice(&record[..3])).as_dvec3();
                        let is_it = |&place: &usize| {
                            all[place].offset.distance_squared(at) < 1e-6 && !drawn.contains(&place)
                        };
                        let place =
                            (0..all.len()).find(is_it).expect("each that is drawn is there, once");
                        assert!(
                            all[place].margins[index] > -DOUBT
                                && (index > 0 || all[place].level.is_none_or(|own| own == level))
                        );
                        drawn.insert(place);
                    }
                }
                assert!(
                    (0..all.len())
                        .all(|place| all[place].margins[index] < DOUBT || drawn.contains(&place)),
                    "seed {seed}, view {index}"
                );
                assert_eq!(fading, coarser, "the next level's list has them, in the same order");
                between_levels += fading.len();
                *total += drawn.len();
            }
        }
    }
    assert!(between_levels > 20, "{between_levels}");
    assert!(totals[0] > 2000 && totals[2..].iter().all(|&total| total > 20), "{totals:?}");
}
