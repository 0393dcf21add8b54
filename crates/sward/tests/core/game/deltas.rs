//! The size of deltas, and the short forms of names in them.

use sward_scenes::Random;

use super::*;

fn server_and_client(rules: &Rules) -> [World; 2] {
    let mut def = inline();
    def.makes_deltas = true;
    [def, inline()].map(|def| World::new(rules.clone(), flat(), def).unwrap())
}

/// Sends the next delta, and returns its size.
fn send(server: &mut World, client: &mut World) -> usize {
    let delta = server.take_delta().unwrap().unwrap();
    assert_eq!(client.apply_delta(&delta), Ok(Vec::new()));
    delta.len()
}

fn id_of([column, row]: [i32; 2]) -> u64 {
    u64::from(column as u32) << 32 | u64::from(row as u32)
}

/// Names from the shortest to the longest that is allowed. Some differ only in their last byte.
fn names() -> Vec<String> {
    let lengths = [0, 20, 21, 22, 23, 100, limits::NAME_BYTES - 1];
    let ascii = lengths.map(|length| ["a", "b"].map(|last| "x".repeat(length) + last));
    ascii.into_iter().flatten().chain(["森".repeat(85), "~".repeat(30)]).collect()
}

fn trees(ids: impl IntoIterator<Item = u64>) -> Vec<Transform> {
    let far = |(id, at): (u64, u32)| Transform::new(id, [-9e6 + f64::from(at), 0.0, 9e6]);
    ids.into_iter().zip(0..).map(far).collect()
}

#[test]
fn one_felling_takes_under_100_bytes_whatever_was_felled_before_and_whatever_the_key() {
    let rules = rules_of(names().iter().map(|name| layer(name, 2.0)));
    let ([mut server, mut client], random) = (server_and_client(&rules), &mut Random(1));
    for name in names() {
        let first = random.pick(&[0, -4_000_000, i32::MIN, i32::MAX - 31]);
        for _ in 0..1500 {
            let id = id_of([(); 2].map(|()| first + random.below(32) as i32));
            match server.is_removed(&name, id).unwrap() {
                true => server.bring_back(&name, id).unwrap(),
                false => server.remove(&name, id).unwrap(),
            }
            let bytes = send(&mut server, &mut client);
            assert!(bytes < 100, "{bytes} bytes for {name}");
        }
    }
    assert!(server.removals().count() > 400 * names().len() && client.save() == server.save());
}

#[test]
fn felling_a_placed_instance_takes_under_100_bytes_whatever_its_group_is_named() {
    let ids = [[0, 1, 2], [u64::MAX, 7, u64::MAX / 2]];
    for (saved, ids) in [true, false].into_iter().flat_map(|saved| ids.map(|ids| (saved, ids))) {
        let [mut server, mut client] = server_and_client(&rules_of([]));
        for name in names() {
            let mut placed = Placed::new(name, "m", trees(ids));
            placed.saved = saved;
            server.add_placed(placed.clone()).and(client.add_placed(placed)).unwrap();
        }
        // The first delta has the saved groups themselves.
        server.take_delta().unwrap().inspect(|delta| _ = client.apply_delta(delta).unwrap());
        for (name, id) in names().iter().flat_map(|name| ids.map(|id| (name, id))) {
            server.remove(name, id).unwrap();
            let bytes = send(&mut server, &mut client);
            assert!(bytes < 100, "{bytes} bytes for {name}");
            assert_eq!(client.is_removed(name, id), Ok(true));
        }
        assert!(client.save() == server.save());
    }
}

#[test]
fn a_client_keeps_the_fellings_under_a_long_name_until_it_has_that_group_or_layer() {
    let [group, wood] = ["group", "wood"].map(|word| word.repeat(20));
    let rules = rules_of([layer(&wood, 2.0)]);
    let [mut server, _] = server_and_client(&rules);
    let mut placed = Placed::new(&group, "m", trees(0..5));
    placed.saved = false;
    server.add_placed(placed.clone()).unwrap();
    let mut client = World::new(rules_of([]), flat(), inline()).unwrap();
    for id in [1, 3] {
        server.remove(&group, id).and(server.remove(&wood, id)).unwrap();
        client.apply_delta(&server.take_delta().unwrap().unwrap()).unwrap();
    }

    let mut resumed = World::new(rules.clone(), flat(), inline()).unwrap();
    resumed.add_placed(placed.clone()).and(resumed.load(&client.save())).unwrap();
    assert!(resumed.save() == server.save());
    client.set_rules(rules).and(client.add_placed(placed)).unwrap();
    for name in [&group, &wood] {
        let removed = [0, 1, 2, 3].map(|id| client.is_removed(name, id).unwrap());
        assert_eq!(removed, [false, true, false, true]);
    }
}

#[test]
fn a_group_that_play_adds_reaches_clients_under_its_whole_name() {
    let ([mut server, mut client], name) = (server_and_client(&rules_of([])), "bed".repeat(30));
    server.ground_mut().raise([0.0; 2], 2.0, 1.0).unwrap();
    server.add_placed(Placed::new(&name, "m", trees(0..3))).unwrap();
    send(&mut server, &mut client);
    server.remove(&name, 1).unwrap();
    assert!(send(&mut server, &mut client) < 100);
    assert!(client.is_removed(&name, 1) == Ok(true) && client.save() == server.save());
}

#[test]
fn two_small_digs_in_one_tile_do_not_send_the_edits_between_them() {
    let [mut server, mut client] = server_and_client(&rules_of([]));
    server.ground_mut().raise([32.0; 2], 25.0, 1.0).unwrap();
    assert!(send(&mut server, &mut client) > 7000);
    for at in [4.0, 60.0] {
        server.ground_mut().raise([at; 2], 2.0, -1.0).unwrap();
    }
    assert!(send(&mut server, &mut client) < 200 && client.save() == server.save());

    let random = &mut Random(1);
    for digs in [3, 15, 16, 17, 60] {
        for _ in 0..digs {
            server.ground_mut().raise(random.near([32.0; 2], 30.0), 1.5, -0.1).unwrap();
        }
        send(&mut server, &mut client);
        assert!(client.save() == server.save());
    }
}
