//! What Bevy's passes draw, on any driver. A pixel is 5 cm.

use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::diagnostic::DiagnosticsStore;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_sward::sward::{self, Fade, Placed};
use bevy_sward::*;

use crate::game::POSTS;
use crate::screen::{Picture, SIDE, SKY, Screen};

/// The ground is at row 140, and X = 0 at column 80.
fn from_the_side() -> Transform {
    Transform::from_xyz(0.0, 3.0, 10.0)
}

fn one_post() -> String {
    POSTS
        .replace("spacing = 4", "spacing = 5000")
        .replace("radius = 8", "radius = 1\nrotate = false")
}

fn calm_post() -> String {
    one_post().replace("[wind]\nstrength = 0.5\n", "")
}

fn corners(places: &[UVec2]) -> [[u32; 2]; 2] {
    [UVec2::min, UVec2::max].map(|end| places.iter().copied().reduce(end).unwrap().into())
}

fn restyle(screen: &mut Screen, change: impl FnOnce(&mut sward::Layer)) {
    let mut layer = screen.sward().layer("posts").unwrap().clone();
    change(&mut layer);
    screen.sward().set_layer(layer).unwrap();
}

#[test]
fn scattered_and_placed_plants_stand_where_the_world_has_them() {
    let Some(mut screen) = Screen::new(&calm_post(), from_the_side()) else { return };
    assert_eq!(corners(&screen.picture().outline()), [[76, 80], [83, 139]]);
    screen.raise(1.0);
    assert_eq!(corners(&screen.picture().outline()), [[76, 60], [83, 119]]);

    // Halfway through its fade, it has half its size.
    let meters = f64::from(from_the_side().translation.distance(Vec3::Y));
    restyle(&mut screen, |layer| layer.fade = Some(Fade::new(meters - 1.0, meters + 1.0)));
    assert_eq!(corners(&screen.picture().outline()), [[78, 90], [81, 119]]);
    restyle(&mut screen, |layer| layer.fade = Some(Fade::new(1.0, 2.0)));
    assert_eq!(screen.picture().outline(), []);

    let mut wide = sward::Transform::new(7, [0.0; 3]);
    wide.scale = [5.0, 0.5, 1.0];
    screen.sward().add_placed(Placed::new("walls", "post", vec![wide])).unwrap();
    assert_eq!(corners(&screen.picture().outline()), [[60, 90], [99, 119]]);
    screen.raise(-1.0);
    assert_eq!(corners(&screen.picture().outline()), [[60, 110], [99, 139]]);
    screen.sward().remove("walls", 7).unwrap();
    assert_eq!(screen.picture().outline(), []);
    screen.sward().bring_back("walls", 7).unwrap();
    assert_eq!(screen.picture().outline().len(), 40 * 30);

    let slab = sward_plants::Model::from_box([[-0.1, 0.0, -0.1], [0.1, 1.0, 0.1]], [1.0; 3]);
    screen.world_mut().resource_mut::<SwardModels>().set("post", &slab).unwrap();
    assert_eq!(corners(&screen.picture().outline()), [[70, 130], [89, 139]]);
    screen.world_mut().remove_resource::<Sward>();
    assert_eq!(screen.next_picture().outline(), []);
}

#[test]
fn a_rows_plant_has_half_its_size_halfway_through_its_fade() {
    let Some(mut screen) = Screen::new(&calm_post(), from_the_side()) else { return };
    screen.sward().remove_layer("posts").unwrap();
    let path = sward::Path::new([[0.0, 0.0], [0.0, -1.0]]);
    let mut row = sward::Row::new("row", "post", sward::Route::Own(path));
    let meters = f64::from(from_the_side().translation.length());
    (row.spacing, row.fade) = (Some(9.0), Some(Fade::new(meters - 1.0, meters + 1.0)));
    screen.sward().set_row(row).unwrap();
    screen.sward().settle();
    assert_eq!(corners(&screen.picture().outline()), [[78, 110], [81, 139]]);
}

#[test]
fn a_still_frame_uploads_nothing_and_a_felled_plant_one_slot() {
    let Some(mut screen) = Screen::new(POSTS, from_the_side()) else { return };
    let row = (0..3000).map(|id| sward::Transform::new(id, [id as f64 / 2.0 - 700.0, 0.0, 3.0]));
    screen.sward().add_placed(Placed::new("row", "post", row.collect())).unwrap();
    let uploaded = |screen: &mut Screen| {
        let frames = (0..6).map(|_| {
            screen.sward().settle();
            screen.update();
            let diagnostics = screen.world().resource::<DiagnosticsStore>();
            diagnostics.get(&diagnostics::UPLOADED_BYTES).unwrap().value().unwrap()
        });
        frames.sum::<f64>()
    };
    assert!(uploaded(&mut screen) >= 64.0 * 3000.0);
    let before = screen.picture().outline().len();
    assert_eq!(uploaded(&mut screen), 0.0);

    screen.sward().remove("row", 1403).unwrap();
    assert_eq!(uploaded(&mut screen), 64.0);
    assert!(screen.picture().outline().len() < before);
    let layers = sward::Layers::only(["posts"]);
    let post = screen.sward().nearest([9.0, 0.0, 9.0], 9.0, &layers).unwrap().unwrap().transform.id;
    screen.sward().remove("posts", post).unwrap();
    assert_eq!(uploaded(&mut screen), 16.0);
}

#[test]
fn a_tint_multiplies_a_plants_color_and_follows_its_mask() {
    let world = calm_post().replace("[meshes]", "[masks]\ndry = { value = 0 }\n[meshes]");
    let Some(mut screen) = Screen::new(&world, from_the_side()) else { return };
    let white = sward_plants::Model::from_box([[-0.2, 0.0, -0.2], [0.2, 3.0, 0.2]], [1.0; 3]);
    screen.world_mut().resource_mut::<SwardModels>().set("post", &white).unwrap();
    screen.insert_resource(GlobalAmbientLight { brightness: 600.0, ..default() });
    let color = |screen: &mut Screen| {
        let [red, green, blue] = screen.picture().0[(80, 110)].0;
        Color::srgb_u8(red, green, blue).to_linear().to_vec3()
    };
    let plain = color(&mut screen);
    assert!(plain.cmpgt(Vec3::splat(0.2)).all() && plain.cmplt(Vec3::ONE).all(), "{plain}");
    let expect = |screen: &mut Screen, factors: [f32; 3]| {
        let found = color(screen) / plain;
        // A twenty-fifth of the light is the highlight, which no tint colors.
        let wanted = Vec3::from(factors).lerp(Vec3::ONE, 0.04);
        assert!(found.abs_diff_eq(wanted, 0.03), "{found} is not {factors:?}");
    };

    let tint = sward::Tint::new([[255, 188, 0], [0, 255, 188]], sward::TintBy::Mask("dry".into()));
    restyle(&mut screen, |layer| layer.tint = Some(tint));
    expect(&mut screen, [1.0, 0.5, 0.0]);
    screen.sward().paint("dry", [0.0; 2], 5.0, 1.0).unwrap();
    expect(&mut screen, [0.0, 1.0, 0.5]);
    restyle(&mut screen, |layer| layer.tint = None);
    expect(&mut screen, [1.0; 3]);
}

/// Where the CPU has the middle of the post's top.
fn tip(screen: &mut Screen) -> Vec3 {
    let sward = screen.sward();
    let sway = sward.wind().unwrap().frame().sway("post", &sward::Transform::new(0, [0.0; 3]));
    bevy::math::DVec3::from(sway.unwrap().point([0.0, 3.0, 0.0])).as_vec3()
}

#[test]
fn wind_moves_a_plant_as_on_the_cpu_and_the_prepass_agrees() {
    let Some(mut screen) = Screen::new(&one_post(), from_the_side()) else { return };
    let mut outlines = Vec::new();
    for _ in 0..3 {
        screen.wait(3.3);
        let (outline, tip) = (screen.picture().outline(), tip(&mut screen));
        let [[_, _], [right, bottom]] = corners(&outline);
        assert!(
            tip.x > 0.3 && (right as f32 - 80.0 - 20.0 * tip.x - 2.5).abs() < 2.5,
            "{right} {tip}"
        );
        let root = Vec::from_iter(outline.iter().copied().filter(|place| place.y == bottom));
        assert_eq!(corners(&root), [[76, 139], [83, 139]]);
        assert!(!outlines.contains(&outline));
        outlines.push(outline);
    }
    // A prepass that stood elsewhere would cut holes into the wall behind it.
    let wall = (
        Mesh3d(screen.world_mut().add_asset(Rectangle::from_length(20.0))),
        MeshMaterial3d(screen.world_mut().add_asset::<StandardMaterial>(Color::WHITE)),
        Transform::from_xyz(0.0, 0.0, -5.0),
    );
    screen.spawn(wall);
    let (alone, camera) = (screen.picture(), screen.camera);
    let prepass = (DepthPrepass, NormalPrepass, MotionVectorPrepass);
    screen.world_mut().entity_mut(camera).insert(prepass);
    let after_prepass = screen.picture();
    assert_eq!(after_prepass.outline().len() as u32, SIDE * SIDE);
    assert!(after_prepass == alone);
}

#[test]
fn motion_vectors_are_the_winds_step() {
    let Some(mut screen) = Screen::new(&one_post(), from_the_side()) else { return };
    let camera = screen.camera;
    screen.world_mut().entity_mut(camera).insert((DepthPrepass, MotionVectorPrepass));
    crate::motion::show_on_a_pane(&mut screen);
    screen.wait(3.3);
    assert_eq!(screen.picture().places(|[right, left, _]| right > 0 || left > 0), []);

    let before = tip(&mut screen);
    screen.sward().wind_mut().unwrap().set_direction(3.3, [-1.0, 0.0]).unwrap();
    screen.wait(20.0);
    let (picture, after) = (screen.next_picture(), tip(&mut screen));
    picture.keep("motion");
    let most = picture.0.pixels().map(|pixel| pixel[1]).max().unwrap();
    let meters = 8.0 * Color::srgb_u8(0, most, 0).to_linear().green;
    assert!(
        meters > 0.5 && (meters - (before.x - after.x)).abs() < 0.15,
        "{meters} {before} {after}"
    );
}

#[test]
fn shadows_sway_and_keep_to_their_layers_settings() {
    let above = Transform::from_xyz(0.0, 10.0, -2.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z);
    let Some(mut screen) = Screen::new(&one_post(), above) else { return };
    let white = screen.world_mut().add_asset(Color::WHITE);
    screen.spawn(SwardTerrain::new(white));
    screen.insert_resource(GlobalAmbientLight::NONE);
    screen.spawn((
        DirectionalLight { shadow_maps_enabled: true, illuminance: 3000.0, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 20.0, ..default() }.build(),
        Transform::from_xyz(0.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    // Beyond the post itself, whose root is at row 120.
    let shadow = |picture: Picture| {
        Vec::from_iter(picture.places(|pixel| pixel[0] < 60).into_iter().filter(|at| at.y < 100))
    };
    for (at, direction) in [(0.0, 1.0), (20.0, -1.0)] {
        screen.sward().wind_mut().unwrap().set_direction(at, [direction, 0.0]).unwrap();
        screen.wait(20.0);
        let (picture, tip) = (screen.picture(), tip(&mut screen));
        picture.keep("shadow");
        let wanted = Vec2::new(80.0 + 20.0 * tip.x, 120.0 + 20.0 * (tip.z - tip.y));
        assert!(tip.x * direction as f32 > 0.5);
        assert!(shadow(picture).iter().any(|at| at.as_vec2().distance(wanted) < 2.0), "{wanted}");
    }
    for (cast, distance, is_seen) in
        [(false, None, false), (true, Some(9.0), false), (true, Some(11.0), true)]
    {
        restyle(&mut screen, |layer| (layer.shadow.cast, layer.shadow.distance) = (cast, distance));
        assert_eq!(!shadow(screen.picture()).is_empty(), is_seen, "{cast} {distance:?}");
    }
}

#[test]
fn the_terrain_follows_mounds_and_holes() {
    let Some(mut screen) = Screen::new(&calm_post(), from_the_side()) else { return };
    screen.sward().remove_layer("posts").unwrap();
    let (terrain, camera) = (screen.spawn(SwardTerrain::default()), screen.camera);
    screen.picture();
    screen.raise(2.0);
    let outline = screen.picture().outline();
    for column in [30, 55, 79, 100, 125] {
        let x = (f64::from(column) + 0.5 - 80.0) / 20.0;
        let height = screen.sward().ground().sample([x, 0.0]).unwrap().height;
        let drawn = outline.iter().filter(|at| at.x == column).count();
        assert!((drawn as f32 - 20.0 * height).abs() <= 1.0, "{column}: {drawn} {height}");
    }

    *screen.part(camera) = Transform::from_xyz(0.0, 10.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z);
    screen.cut_hole(true);
    for (x, z, pixel) in screen.picture().0.enumerate_pixels() {
        let at = [x, z].map(|place| (f64::from(place) + 0.5 - 80.0) / 20.0);
        assert_eq!(pixel.0 == SKY, screen.sward().ground().sample(at).is_none(), "{at:?}");
    }
    screen.world_mut().despawn(terrain);
    assert_eq!(screen.picture().outline(), []);
}

#[test]
fn the_terrain_draws_water_up_to_its_shore_and_follows_its_changes() {
    let above = Transform::from_xyz(0.0, 10.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z);
    let Some(mut screen) = Screen::new(&calm_post(), above) else { return };
    screen.sward().remove_layer("posts").unwrap();
    screen.sward().ground_mut().raise([0.0; 2], 3.5, -2.0).unwrap();
    let terrain = screen.spawn(SwardTerrain::default());
    screen.spawn((DirectionalLight::default(), above.with_rotation(Quat::from_rotation_x(-0.8))));
    let dry = screen.picture();
    let expect_level = |screen: &mut Screen, level: f32| {
        let picture = screen.picture();
        for (x, z, pixel) in picture.0.enumerate_pixels() {
            let at = [x, z].map(|place| (f64::from(place) + 0.5 - 80.0) / 20.0);
            let depth = level - screen.sward().ground().sample(at).unwrap().height;
            assert!(depth.abs() < 0.01 || (*pixel != dry.0[(x, z)]) == (depth > 0.0), "{at:?}");
        }
        picture
    };
    let sea = screen.sward().add_water(sward::Water::sea(-0.3)).unwrap();
    expect_level(&mut screen, -0.3).keep("water");
    screen.sward().set_water(sea, sward::Water::sea(-1.2)).unwrap();
    expect_level(&mut screen, -1.2);
    screen.part::<SwardTerrain>(terrain).draws_water = false;
    expect_level(&mut screen, -9.0);
}

#[test]
fn a_meadow_has_no_entity_for_each_tuft() {
    let meadow = POSTS
        .replace("spacing = 4", "spacing = 0.3")
        .replace("radius = 8", "radius = 40")
        .replace(r#"size = [0.4, 3, 0.4]"#, r#"plant = "grass""#);
    let eye = Transform::from_xyz(0.0, 5.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y);
    let Some(mut screen) = Screen::new(&meadow, eye) else { return };
    screen.spawn((DirectionalLight::default(), eye));
    let picture = screen.picture();
    picture.keep("meadow");
    assert!(
        picture.places(|[red, green, blue]| green > red.max(blue)).len() as u32 > SIDE * SIDE / 4
    );
    assert!(screen.sward().stats().instances > 5000);
    assert!(screen.world_mut().query::<&Mesh3d>().iter(screen.world()).count() <= 2);
}

/// A card 2 m square that faces +Z, with one material for each level.
fn card(materials: Vec<sward_plants::Material>, least_pixels: &[f32]) -> sward_plants::Model {
    use sward_plants::{Level, Part, Vertex};
    let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|uv @ [u, v]| {
        let mut vertex = Vertex::new([2.0 * u - 1.0, 2.0 - 2.0 * v, 0.0], [0.0, 0.0, 1.0]);
        vertex.uv = uv;
        vertex
    });
    let level = |(index, &least_pixels): (usize, &f32)| {
        let mut level = Level::new(corners.into(), vec![Part::new(index, vec![0, 1, 2, 0, 2, 3])]);
        level.least_pixels = least_pixels;
        level
    };
    let mut model = sward_plants::Model::default();
    (model.materials, model.variants) =
        (materials, vec![least_pixels.iter().enumerate().map(level).collect()]);
    model
}

#[test]
fn an_artists_levels_fade_into_each_other_and_leave_no_gap() {
    let Some(mut screen) = Screen::new(&calm_post(), from_the_side()) else { return };
    screen.insert_resource(GlobalAmbientLight { brightness: 600.0, ..default() });
    let materials = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|color| {
        let mut material = sward_plants::Material::default();
        material.color = color;
        material
    });
    // Its radius is 28.3 pixels, and a level turns into the next over 15% of its least pixels.
    let reds = [20.0, 25.4, 26.3, 27.3, 29.0].map(|least| {
        let model = card(materials.to_vec(), &[least, 0.0]);
        screen.world_mut().resource_mut::<SwardModels>().set("post", &model).unwrap();
        let picture = screen.picture();
        assert_eq!(picture.outline().len(), 40 * 40);
        picture.places(|[red, green, _]| red > green).len() as f32 / 1600.0
    });
    let wanted = [1.0, 0.75, 0.5, 0.25, 0.0];
    assert!(reds.iter().zip(wanted).all(|(own, wanted)| (own - wanted).abs() < 0.08), "{reds:?}");
}

#[test]
fn an_artists_normal_map_and_sides_are_honored() {
    use sward_plants::{Filter, Map, Material, Texture};
    let Some(mut screen) = Screen::new(&calm_post(), from_the_side()) else { return };
    screen.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(Vec3::new(-1.0, 0.0, -0.6), Vec3::Y),
    ));
    let mut material = Material::default();
    // Its left half faces away from the light, and its right half toward it.
    let normals = Texture::new([2, 1], vec![[40, 128, 220, 255], [215, 128, 220, 255]]).unwrap();
    material.normal_map = Some(Map::new(normals.with_filter(Filter::Nearest)));
    (material.color, material.is_double_sided) = ([0.2; 3], false);
    screen
        .world_mut()
        .resource_mut::<SwardModels>()
        .set("post", &card(vec![material], &[0.0]))
        .unwrap();
    let picture = screen.picture();
    let [left, right] = [70, 90].map(|x| picture.0[(x, 120)].0[1]);
    assert!(right > left + 80, "{left} {right}");

    let (camera, behind) =
        (screen.camera, Transform::from_xyz(0.0, 3.0, -10.0).looking_to(Vec3::Z, Vec3::Y));
    screen.world_mut().entity_mut(camera).insert(behind);
    assert_eq!(screen.picture().outline(), []);
}
