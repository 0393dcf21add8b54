//! A swaying forest on a heightmap.

use bevy::prelude::*;
use bevy_sward::{SwardPlugin, SwardSource, SwardTerrain, SwardViewer};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SwardPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.72, 0.92)))
        .insert_resource(GlobalAmbientLight { brightness: 900.0, ..default() })
        .add_systems(Startup, setup)
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(SwardSource::new(assets.load("forest.toml")));
    commands.spawn(SwardTerrain::default());
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(0.0, 12.5, 15.0).looking_at(Vec3::new(0.0, 17.0, -40.0), Vec3::Y),
        SwardViewer::default(),
    ));
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(3.0, 2.5, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}
