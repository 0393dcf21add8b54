//! Viewers, messages, schedules and diagnostics, with no render plugins.

use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_sward::sward::{self, ColliderEvent, Grower, Preview, Reason, Region};
use bevy_sward::sward_io::WorldFile;
use bevy_sward::*;

use crate::game::{Game, POSTS};

#[test]
fn what_grows_around_a_carried_viewer_is_what_a_preview_has() {
    let text = POSTS.replace("jitter = [0, 0]", "density = 0.6");
    let mut game = Game::server(&text);
    let cart =
        game.spawn(Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::new(1.0, 1.0, 2.0)));
    game.spawn((SwardViewer::default(), Transform::from_xyz(0.0, 0.0, 400.0), ChildOf(cart)));
    game.settle();
    game.part::<Transform>(cart).translation.x = 2000.0;
    game.settle();

    let file = WorldFile::parse(&text, "world.toml").unwrap();
    let preview = Preview::new(&file.rules, &file.ground, Region::Around([2000.0, 800.0])).unwrap();
    let (layer, mut grower, mut live) = (&preview.layers()[0], Grower::new(), Vec::new());
    for index in 0..layer.chunk_count() {
        let chunk = grower.read(&game.sward(), layer, index).expect("it is resident");
        live.extend(chunk.batches().flat_map(|batch| batch.placements()));
    }
    let mut wanted = Vec::new();
    preview.for_each_batch(|batch| wanted.extend(batch.placements()));
    assert!(wanted.len() > 100);
    assert_eq!(live, wanted);

    game.world_mut().despawn(cart);
    game.settle();
    assert_eq!(game.sward().stats().instances, 0);
}

#[test]
fn a_hole_hides_a_plant_and_takes_its_collider_until_it_is_filled() {
    let mut game = Game::server(POSTS);
    game.spawn(SwardViewer::default().with_collider_range(2.0));
    game.settle();
    let [ColliderMessage(ColliderEvent::Entered(post))] = &game.heard()[..] else { panic!() };
    let subject = Subject::Instance { layer: "posts".into(), id: post.instance };

    game.cut_hole(true);
    let [FollowMessage::Hidden(hidden)] = &game.heard()[..] else { panic!() };
    assert_eq!(
        (&hidden.subject, hidden.reason, hidden.transform.translation),
        (&subject, Reason::Hole, Vec3::ZERO)
    );
    assert_eq!(game.heard::<ColliderMessage>(), [ColliderMessage(ColliderEvent::Left(post.id))]);

    game.cut_hole(false);
    let [FollowMessage::Restored(restored)] = &game.heard()[..] else { panic!() };
    assert_eq!(restored.subject, subject);
    let [ColliderMessage(ColliderEvent::Entered(post))] = &game.heard()[..] else { panic!() };

    game.world_mut().remove_resource::<SwardSource>();
    game.world_mut().remove_resource::<Sward>();
    game.update();
    assert_eq!(game.heard::<ColliderMessage>(), [ColliderMessage(ColliderEvent::Left(post.id))]);
}

#[test]
fn stats_reach_the_diagnostics() {
    let mut game = Game::server(POSTS);
    game.spawn(SwardViewer::default());
    game.settle();
    game.cut_hole(true);
    let store = game.world().resource::<DiagnosticsStore>();
    let value = |path| store.get(&path).unwrap().value().unwrap();
    // The radius reaches into four chunks.
    assert_eq!(value(diagnostics::INSTANCES), 4.0 * 1024.0 - 1.0);
    assert_eq!([value(diagnostics::HIDDEN), value(diagnostics::BATCHES)], [1.0, 4.0]);
}

#[test]
fn a_world_made_in_code_ticks_only_in_the_hosts_schedule() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;

    let file = WorldFile::parse(POSTS, "world.toml").unwrap();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SwardPlugin::in_schedule(Turn)))
        .insert_resource(Sward::new(file.start(Sward::world_def()).unwrap()));
    let dig = |mut sward: ResMut<Sward>| {
        sward.set_budget(std::time::Duration::from_secs(10));
        sward.ground_mut().raise([0.0; 2], 3.0, -1.0).unwrap();
    };
    app.add_systems(Turn, dig.after(SwardSystems::Track).before(SwardSystems::Tick));
    let barrel = app.world_mut().spawn(FollowGround::default()).id();
    let height = |app: &App| app.world().get::<Transform>(barrel).unwrap().translation.y;
    app.update();
    assert_eq!(height(&app), 0.0);
    app.world_mut().run_schedule(Turn);
    assert_eq!(height(&app), -1.0);
}

#[test]
fn the_wind_keeps_virtual_time_and_benders_push_until_they_go() {
    let mut game = Game::server(POSTS);
    let start = game.sward().seconds();
    let walker = game.spawn(SwardBender::new(1.0));
    (0..10).for_each(|_| game.update());
    let pushes = |game: &mut Game| game.sward().wind().unwrap().frame().pushes([0.0; 3]).count();
    assert!((game.sward().wind().map_or(0.0, sward::Wind::seconds) - start - 0.5).abs() < 1e-9);
    assert!(pushes(&mut game) > 0);
    game.world_mut().despawn(walker);
    (0..60).for_each(|_| game.update());
    assert_eq!(pushes(&mut game), 0);
}

#[test]
fn each_message_comes_once_wherever_the_game_settles_and_peeks() {
    fn settle_and_peek(sward: Option<ResMut<Sward>>) {
        for mut sward in sward.into_iter() {
            sward.settle();
            std::hint::black_box((sward.events(), sward.follow_events(), sward.collider_events()));
        }
    }
    let heard = |settles: u8| {
        let mut game = Game::server(POSTS);
        match settles {
            1 => game.add_systems(Update, settle_and_peek),
            2 => game.add_systems(
                PostUpdate,
                settle_and_peek.after(SwardSystems::Tick).before(SwardSystems::Apply),
            ),
            _ => &mut game,
        };
        let mut viewer = SwardViewer::default();
        viewer.collider_range = 6.0;
        game.spawn(viewer);
        for cuts in [false, true] {
            game.cut_hole(cuts);
            game.update();
        }
        (game.heard::<ColliderMessage>().len(), game.heard::<FollowMessage>().len())
    };
    assert!(heard(0).0 > 5 && heard(0).1 == 1);
    assert_eq!([heard(1), heard(2)], [heard(0); 2]);
}
