//! Digging under an orchard. The left button digs, the right one raises, and Z undoes.

use bevy::prelude::*;
use bevy_sward::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SwardPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.72, 0.92)))
        .insert_resource(GlobalAmbientLight { brightness: 900.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, (allow_undo, sculpt, report).run_if(resource_exists::<Sward>))
        .run()
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.insert_resource(SwardSource::new(assets.load("orchard.toml")));
    commands.spawn(SwardTerrain::default());
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(3.0, 13.0, 20.0).looking_at(Vec3::new(0.0, 0.0, -4.0), Vec3::Y),
        SwardViewer::default(),
    ));
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(3.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    let looks = (
        Mesh3d(meshes.add(Cuboid::from_length(1.0))),
        MeshMaterial3d(materials.add(Color::srgb(0.6, 0.35, 0.15))),
    );
    let mut follow = FollowGround::in_level();
    follow.overrides.align = Some(true);
    for x in [-9.0, -4.0, 1.5, 5.0, 10.0] {
        commands.spawn((looks.clone(), Transform::from_xyz(x, 0.5, 4.0), follow.clone()));
    }
}

fn allow_undo(mut starts: MessageReader<WorldStarted>, mut sward: ResMut<Sward>) {
    for _ in starts.read() {
        sward.ground_mut().set_undo_cap(16 << 20);
    }
}

fn sculpt(
    mut sward: ResMut<Sward>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) -> Result {
    if keys.just_pressed(KeyCode::KeyZ) {
        _ = sward.ground_mut().undo();
    }
    let ray = window.cursor_position().and_then(|at| camera.0.viewport_to_world(camera.1, at).ok());
    let Some(at) = ray.and_then(|ray| ground_along(ray, &sward)) else { return Ok(()) };
    for (button, by) in [(MouseButton::Left, -1.5), (MouseButton::Right, 1.5)] {
        if buttons.just_pressed(button) {
            sward.ground_mut().raise(at, 6.0, by)?;
        }
    }
    Ok(())
}

fn ground_along(ray: Ray3d, sward: &Sward) -> Option<[f64; 2]> {
    (0..1000).map(|step| ray.get_point(0.1 * step as f32).as_dvec3()).find_map(|point| {
        let at = [point.x, point.z];
        (point.y <= sward.ground().sample(at)?.height.into()).then_some(at)
    })
}

fn report(mut messages: MessageReader<FollowMessage>) {
    for message in messages.read() {
        let (what, tree) = match message {
            FollowMessage::Hidden(tree) => ("falls", tree),
            FollowMessage::Restored(tree) => ("stands again", tree),
            _ => continue,
        };
        if matches!(&tree.subject, Subject::Instance { layer, .. } if &**layer == "orchard") {
            info!("The tree at {:.1} {what}.", tree.transform.translation);
        }
    }
}
