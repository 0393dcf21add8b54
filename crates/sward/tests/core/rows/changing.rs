//! Felling a row's instances, changing rows while running, and saving both.

use sward_scenes::{Game, Random, Scene};

use super::*;

const CORNERS: [[f64; 2]; 5] = [[0.0, 0.0], [41.0, 0.0], [41.0, 52.0], [93.0, 52.0], [93.0, 9.0]];

fn avenue() -> Row {
    let mut row = posts(&CORNERS, 3.0);
    row.meshes = vec![MeshChoice::by_weight("post", 1.0), MeshChoice::by_weight("tree", 1.0)];
    (row.offset, row.collision) = (vec![-2.0, 2.0], true);
    row
}

fn ids(all: &[Transform]) -> Vec<u64> {
    all.iter().map(|one| one.id).collect()
}

#[test]
fn an_instance_of_any_mesh_is_found_felled_and_brought_back_by_the_rows_name() {
    let mut world = start(rules_with([avenue()]), flat());
    let mut viewer = Viewer::at([41.0, 3.0, 26.0]);
    viewer.collider_range = 200.0;
    world.add_viewer(viewer).unwrap();
    settle(&mut world);
    let all = shown(&world, "row");
    assert!(
        world.colliders().all(|it| &*it.layer == "row") && world.colliders().count() == all.len()
    );
    for one in &all {
        let hit = world.nearest(one.position, 1.0, &Layers::only(["row"])).unwrap().unwrap();
        assert!(
            hit.layer == "row" && world.find("row", one.id).unwrap().unwrap().transform == *one
        );
        world.remove("row", one.id).unwrap();
        assert!(
            world.is_removed("row", one.id).unwrap()
                && world.find("row", one.id).unwrap().is_none()
        );
    }
    settle(&mut world);
    assert!(shown(&world, "row").is_empty() && world.colliders().count() == 0);
    let removed = world.removals().map(|removal| (removal.layer, removal.id, removal.position));
    assert!(removed.eq(all.iter().map(|one| ("row", one.id, on_plane(one).into()))));

    all.iter().for_each(|one| world.bring_back("row", one.id).unwrap());
    assert_eq!(shown(&world, "row"), all);
    assert_eq!(world.save(), start(rules_with([avenue()]), flat()).save());
    assert_eq!(world.remove("row", 12), Err(Error::StaleId));
}

#[test]
fn an_area_is_cleared_alike_before_and_after_the_row_stands() {
    let (all, center) = (standing(avenue(), flat()), DVec2::new(41.0, 20.0));
    for settles_first in [false, true] {
        let mut world = start(rules_with([avenue()]), flat());
        settles_first.then(|| world.settle());
        world.remove_in(&Area::Circle(center.into(), 30.0), &Layers::All).unwrap();
        world.bring_back_in(&Area::Circle(center.into(), 10.0), &Layers::only(["row"])).unwrap();
        settle(&mut world);
        let stays = |one: &&Transform| !(10.0..30.0).contains(&on_plane(one).distance(center));
        assert_eq!(shown(&world, "row"), Vec::from_iter(all.iter().filter(stays).copied()));
    }
}

#[test]
fn editing_one_stretch_neither_fells_nor_brings_back_an_instance_on_another() {
    for (seed, mut row) in (0..12).zip([avenue(), fence(&CORNERS)].into_iter().cycle()) {
        let (mut world, random) = (start(rules_with([row.clone()]), flat()), &mut Random(seed));
        settle(&mut world);
        let victims =
            [[60.0, 54.0], [80.0, 50.0], [95.0, 30.0]].map(|at| nearest(&shown(&world, "row"), at));
        victims.iter().for_each(|one| world.remove("row", one.id).unwrap());

        let points = &mut path_of(&mut row).points;
        match seed % 3 {
            0 => points[0] = random.near([0.0; 2], 20.0),
            1 => points.insert(1, random.near([20.0, 0.0], 15.0)),
            _ => _ = points.remove(1),
        }
        world.set_rules(rules_with([row.clone()])).unwrap();
        settle(&mut world);
        let (unfelled, now) = (standing(row, flat()), shown(&world, "row"));
        let missing = Vec::from_iter(unfelled.into_iter().filter(|one| !now.contains(one)));
        assert_eq!(missing.len(), 3);
        for victim in &victims {
            let gap = nearest(&missing, on_plane(victim).into());
            assert!(gap.id == victim.id && on_plane(&gap).distance(on_plane(victim)) < 3.0);
        }
    }
}

#[test]
fn a_gap_stays_at_its_stump_when_an_earlier_stretch_gets_a_little_longer_or_shorter() {
    let from = |start: f64| {
        let mut row = avenue();
        *path_of(&mut row) = Path::new([[start, 0.0], [100.0, 0.0], [200.0, 0.0]]);
        (row.spacing, row.offset) = (Some(10.0), vec![0.0]);
        row
    };
    let mut world = start(rules_with([from(0.0)]), flat());
    world.remove_in(&Area::Circle([130.0, 0.0], 1.0), &Layers::All).unwrap();
    for shift in [-0.2, 0.2, -4.0, 13.0, -27.0] {
        world.set_rules(rules_with([from(shift)])).unwrap();
        settle(&mut world);
        let (all, now) = (standing(from(shift), flat()), shown(&world, "row"));
        let gaps = Vec::from_iter(all.iter().filter(|one| !now.contains(one)));
        assert_eq!(gaps, [&nearest(&all, [130.0, 0.0])], "{shift}");
    }
}

#[test]
fn undoing_an_edit_of_a_stretch_restores_its_removals() {
    let (mut world, mut moved) = (start(rules_with([avenue()]), flat()), avenue());
    world.remove_in(&Area::Circle([20.0, 0.0], 9.0), &Layers::All).unwrap();
    settle(&mut world);
    let (before, groups) = (shown(&world, "row"), world.row_groups("row").to_vec());
    path_of(&mut moved).points[0][1] = 1.0;
    world.set_row(moved.clone()).unwrap();
    settle(&mut world);
    assert_eq!(ids(&shown(&world, "row")), ids(&standing(moved, flat())));
    assert_eq!((world.removals().count(), world.row_groups("row")), (0, &groups[..]));

    world.set_row(avenue()).unwrap();
    settle(&mut world);
    assert_eq!(shown(&world, "row"), before);
}

#[test]
fn a_row_that_is_removed_and_built_again_is_whole() {
    let mut world = start(rules_with([avenue()]), flat());
    world.remove_in(&Area::Circle([20.0, 0.0], 9.0), &Layers::All).unwrap();
    world.remove_row("row").unwrap();
    assert!(world.placed_groups().count() == 0 && world.remove_row("row").is_err());
    assert_eq!(start(rules_with([avenue()]), flat()).load(&world.save()), Ok(Vec::new()));
    world.set_row(avenue()).unwrap();
    settle(&mut world);
    assert_eq!(shown(&world, "row"), standing(avenue(), flat()));
}

#[test]
fn a_row_and_a_placed_group_cannot_share_a_name_or_each_others_calls() {
    let mut world = start(rules_with([avenue()]), flat());
    let group = world.placed_named("row").unwrap();
    let refusals = [
        world.add_placed(Placed::new("row", "post", Vec::new())).err(),
        world.remove_placed(group).err(),
        world.refresh_placed(group, Vec::new(), &Anchor::UNEDITED).err(),
        world.plant(group, &[Transform::new(0, [0.0; 3])]).err(),
    ];
    assert!(refusals.iter().all(|refusal| matches!(refusal, Some(Error::Invalid(_)))));
    world.add_placed(Placed::new("garden", "post", Vec::new())).unwrap();
    let mut twin = avenue();
    twin.name = "garden".into();
    assert!(world.set_row(twin).is_err() && world.rows().count() == 1);
}

#[test]
fn saves_and_deltas_carry_a_rows_removals() {
    let mut row = avenue();
    row.name = "the long avenue that leads up to the old manor".into();
    let (rules, name) = (rules_with([row.clone()]), &row.name);
    let mut def = WorldDef::default();
    (def.makes_deltas, def.workers) = (true, Workers::Inline);
    let mut server = World::new(rules.clone(), flat(), def).unwrap();
    let (mut client, mut loader) = (start(rules.clone(), flat()), start(rules, flat()));
    let random = &mut Random(2);
    for step in 0..30 {
        let area = Area::Circle(random.pick(&CORNERS), random.between(3.0, 30.0));
        match step % 10 {
            9 => server.bring_back_in(&Area::Circle([0.0; 2], 200.0), &Layers::All),
            2 | 5 => server.bring_back_in(&area, &Layers::All),
            _ => server.remove_in(&area, &Layers::All),
        }
        .unwrap();
        if let Some(delta) = server.take_delta().unwrap() {
            assert_eq!(client.apply_delta(&delta), Ok(Vec::new()));
        }
        assert_eq!(loader.load(&server.save()), Ok(Vec::new()));
        [&mut server, &mut client, &mut loader].into_iter().for_each(settle);
        assert!([&client, &loader].iter().all(|peer| shown(peer, name) == shown(&server, name)));
        let in_save = SaveSummary::of(&client.save()).unwrap().removed.get(name).copied();
        assert_eq!(in_save.unwrap_or(0), server.removals().count() as u64);
    }
}

fn on_the_road() -> Rules {
    let mut rules = rules_with([avenue()]);
    rules.rows[0].route = Route::Named("road".into());
    rules.paths.insert("road".into(), Path::new(CORNERS));
    rules
}

#[test]
fn a_row_moves_with_its_shared_path_and_keeps_that_from_being_removed() {
    let (mut world, mut own) = (start(on_the_road(), flat()), avenue());
    path_of(&mut own).points[2] = [30.0, 70.0];
    world.set_path("road", path_of(&mut own).clone()).unwrap();
    world.set_rules(on_the_road()).unwrap();
    settle(&mut world);
    assert_eq!(shown(&world, "row"), standing(own, flat()));
    assert!(world.remove_path("road").unwrap_err().to_string().contains("a row still lies along"));
    let too_long = Path::new([[-1e7; 2], [1e7; 2]]);
    assert!(world.set_path("road", too_long).unwrap_err().to_string().contains("the limit is 1e7"));
}

#[test]
fn a_played_row_is_saved_whole_and_waits_for_a_level_that_it_fits() {
    let (mut world, mut wall) = (start(on_the_road(), flat()), fence(&CORNERS));
    (wall.name, wall.description, wall.shadow.distance) = ("wall".into(), "Dry".into(), Some(9.0));
    wall.tint = Some(Tint::new([[1, 2, 3]], TintBy::Altitude([0.0, 5.0])));
    world.set_row(wall.clone()).unwrap();
    world.remove_row("row").unwrap();
    assert_eq!(SaveSummary::of(&world.save()).unwrap().rows, ["row", "wall"]);

    let mut patched = on_the_road();
    patched.meshes.retain(|mesh| mesh.name != "panel");
    let mut later = start(patched, flat());
    let warnings = later.load(&world.save()).unwrap();
    assert!(warnings.len() == 1 && warnings[0].message.contains("no mesh is named \"panel\""));
    assert!(later.rows().count() == 0 && SaveSummary::of(&later.save()).unwrap().rows.len() == 2);
    later.set_rules(on_the_road()).unwrap();
    assert!(later.rows().eq([&wall]));

    later.remove_row("wall").unwrap();
    later.set_row(on_the_road().rows.remove(0)).unwrap();
    assert!(SaveSummary::of(&later.save()).unwrap().rows.is_empty());
}

#[test]
fn peers_agree_on_rows_and_their_neighbors_whatever_their_schedules() {
    let seeds = std::env::var("SWARD_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let ways = [(1, Simd::scalar(), Workers::Inline), (2, Simd::best(), Workers::Threads(2))];
        let [mut one, mut other] = ways.map(|(schedule, simd, workers)| {
            Game::on(Scene::with_rows(seed), seed, 100 * schedule + seed, simd, workers)
        });
        assert_eq!(one.round(35), other.round(35), "seed {seed}");
        let save = one.peers[0].world.save();
        assert_eq!(one.round(35), other.round(35), "seed {seed}");
        one.load(&save);
        one.round(10);
    }
}
