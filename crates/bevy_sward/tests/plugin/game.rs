//! An app with a folder of assets, stepped by hand.

use std::time::{Duration, Instant};

use bevy::app::Plugins;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sward::*;
use tempfile::TempDir;

/// Posts 4 m apart on a plain, one of them at the origin.
pub(crate) const POSTS: &str = r#"
format = 1
[ground]
flat = 0
spacing = 0.5
[wind]
strength = 0.5
[meshes]
post = { size = [0.4, 3, 0.4], sink = 0, wind = "grass" }
[[layers]]
name = "posts"
pattern = "square"
spacing = 4
radius = 8
jitter = [0, 0]
scale = [1, 1]
collision = true
meshes = [{ mesh = "post" }]
"#;

#[derive(Deref, DerefMut)]
pub(crate) struct Game {
    #[deref]
    app: App,
    folder: TempDir,
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

fn hear<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Last,
        |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned());
        },
    );
}

impl Game {
    /// It begins to load `world.toml`.
    pub(crate) fn new<M, P: Plugins<M>>(
        files: &[(&str, &str)],
        plugins: impl FnOnce(AssetPlugin) -> P,
    ) -> Self {
        let mut game = Self { app: App::new(), folder: TempDir::new().unwrap() };
        files.iter().for_each(|(name, text)| game.write(name, text));
        let assets = AssetPlugin {
            file_path: game.folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            ..default()
        };
        game.add_plugins(plugins(assets))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        hear::<WorldStarted>(&mut game);
        hear::<FollowMessage>(&mut game);
        hear::<ColliderMessage>(&mut game);
        game.finish();
        game.cleanup();
        let source = SwardSource::new(game.world().resource::<AssetServer>().load("world.toml"));
        game.insert_resource(source);
        game
    }

    pub(crate) fn server_of(files: &[(&str, &str)]) -> Self {
        Self::new(files, |assets| (MinimalPlugins, TransformPlugin, assets, SwardPlugin::default()))
    }

    /// A running one, with no viewer.
    pub(crate) fn server(world: &str) -> Self {
        let mut game = Self::server_of(&[("world.toml", world)]);
        game.settle();
        game
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while {
            self.update();
            !is_done(self)
        } {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    pub(crate) fn settle(&mut self) {
        self.until(|game| game.world().get_resource::<Sward>().is_some_and(|s| s.is_settled()));
    }

    pub(crate) fn sward(&mut self) -> Mut<'_, Sward> {
        self.world_mut().resource_mut()
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub(crate) fn part<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    /// The messages since the last call.
    pub(crate) fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    /// Raises the ground around the origin, and lets all follow.
    pub(crate) fn raise(&mut self, by: f64) {
        self.sward().ground_mut().raise([0.0; 2], 3.0, by).unwrap();
        self.settle();
    }

    pub(crate) fn cut_hole(&mut self, is_cut: bool) {
        match is_cut {
            true => self.sward().ground_mut().hole([0.0; 2], 1.5).unwrap(),
            false => self.sward().ground_mut().fill([0.0; 2], 1.5).unwrap(),
        };
        self.settle();
    }
}
