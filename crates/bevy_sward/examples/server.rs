//! A server with no window and no GPU. A player walks into the forest, and fells each tree that
//! comes within reach.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_sward::sward::{ColliderEvent, Layers, Region};
use bevy_sward::*;

fn main() -> AppExit {
    let runner = ScheduleRunnerPlugin::run_loop(Duration::from_secs_f64(1.0 / 60.0));
    App::new()
        .add_plugins((MinimalPlugins.set(runner), AssetPlugin::default(), LogPlugin::default()))
        .add_plugins(SwardPlugin::default())
        .add_systems(Startup, setup)
        .add_systems(Update, (fell, walk).chain().run_if(resource_exists::<Sward>))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(SwardSource::new(assets.load("forest.toml")));
    commands.spawn(SwardViewer::default().with_layers(Layers::Colliding).with_collider_range(5.0));
}

/// A real server would hand these to its physics.
fn fell(mut colliders: MessageReader<ColliderMessage>, mut sward: ResMut<Sward>) -> Result {
    for message in colliders.read() {
        if let ColliderEvent::Entered(tree) = &message.0 {
            sward.remove(&tree.layer, tree.instance)?;
            println!("Felled {:x}.", tree.instance);
        }
    }
    Ok(())
}

fn walk(
    mut player: Single<&mut Transform, With<SwardViewer>>,
    sward: Res<Sward>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let x = player.translation.x + 0.5;
    let ground = sward.ground().sample([x.into(), 0.0]).ok_or("the player has left the map")?;
    player.translation = Vec3::new(x, ground.height + 1.0, 0.0);
    if x == 80.0 {
        let digest = sward.digest(Region::Around([0.0, 0.0]))?;
        println!("The save has {} bytes. Clients should have {digest}.", sward.save().len());
        exit.write(AppExit::Success);
    }
    Ok(())
}
