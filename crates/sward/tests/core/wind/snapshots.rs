//! A client that joins late continues from a snapshot, bit for bit.

use sward_scenes::{Random, Weather, uploads};

use super::*;

#[test]
fn a_snapshot_goes_on_bit_for_bit_from_any_moment() {
    for seed in 0..40 {
        let (weather, random) = (Weather::random(seed, 60.0), &mut Random(seed));
        let (mut server, mut joiner) = (weather.planned(), weather.start());
        let joined = random.between(0.0, 30.0);
        server.advance(joined);
        // What the joiner had been doing makes no difference.
        joiner.set_strength(0.0, 1.0).and(joiner.blast(90.0, weather.center, 5.0, 5.0)).unwrap();
        joiner.advance(random.between(0.0, 80.0));
        assert_eq!(joiner.restore(&server.snapshot()), Ok(Vec::new()));
        assert!(uploads(joiner.previous_frame()) == uploads(server.frame()));
        let [here, there] = [&mut server, &mut joiner]
            .map(|wind| trace(wind, [joined, 95.0], 3.0, |wind| uploads(wind.frame())));
        assert!(here == there && server.snapshot() == joiner.snapshot());
    }
}

/// Makes a wind whose snapshot has every kind of record.
fn busy() -> Wind {
    let mut wind = Weather::random(9, 60.0).start();
    let vortex = WindSource::vortex([1.0, 2.0, 3.0], 4.0, 5.0, 6.0);
    for at in [1.0, 9.0] {
        let orders = [
            wind.set_strength(at, 0.75),
            wind.set_direction(at, [-1.0, at]),
            wind.hand_back(at, "tuft"),
            wind.set_mesh_strength(at, "tuft", 0.125),
            wind.set_mesh_direction(at, "shrub", [0.0, 1.0]),
            wind.set_profile(at, "tree", Random(1).profile(30.0)),
            wind.blast(at, [3.0, 0.0, 0.0], 20.0, 15.0),
            wind.preroll(at + 4.0),
        ];
        orders.into_iter().for_each(Result::unwrap);
        for key in [1, 2] {
            wind.set_source(at - 0.5, key, vortex)
                .and(wind.set_bender(at - 0.5, key, Bender::new([at, 0.0, 1.0], 2.0)))
                .unwrap();
        }
        wind.remove_source(at, 2).and(wind.remove_bender(at, 2)).unwrap();
    }
    wind.advance(1.25);
    wind
}

#[test]
fn a_version_1_snapshot_still_goes_on_the_same() {
    let (mut old, mut new) = (Weather::random(9, 60.0).start(), busy());
    assert_eq!(old.restore(include_bytes!("snapshot-1.bin")), Ok(Vec::new()));
    let [old, new] = [&mut old, &mut new]
        .map(|wind| trace(wind, [1.25, 50.0], 4.0, |wind| uploads(wind.frame())));
    assert!(old == new);
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused_and_changes_nothing() {
    let (bytes, mut wind) = (busy().snapshot(), Weather::random(9, 60.0).start());
    let before = wind.snapshot();
    for length in 0..bytes.len() {
        assert!(wind.restore(&bytes[..length]).is_err());
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[length] ^= 1 << bit;
            assert!(wind.restore(&damaged).is_err());
        }
    }
    assert!(
        complaint(wind.restore(&[&bytes[..], &[0]].concat())).ends_with("cut short or damaged")
    );
    assert!(
        complaint(wind.restore(b"SwWi\x02"))
            .ends_with("of version 2, but this Sward reads none after 1")
    );
    assert!(complaint(wind.restore(b"format = 1")).ends_with("not a wind snapshot of Sward's"));
    assert_eq!(wind.snapshot(), before);
}

#[test]
fn a_forged_snapshot_with_a_right_hash_is_refused_or_harmless() {
    let hash = |bytes: &[u8]| {
        bytes.iter().fold(Random(bytes.len() as u64).bits(), |hash, &byte| {
            Random(hash ^ u64::from(byte)).bits()
        })
    };
    let (mut body, weather, random) = (busy().snapshot(), Weather::random(9, 60.0), &mut Random(5));
    body.truncate(body.len() - 8);
    let mut accepted = 0;
    for (at, byte) in (5..body.len()).flat_map(|at| [0x00, 0x43, 0x7f, 0xff].map(|byte| (at, byte)))
    {
        let (mut forged, mut wind) = (body.clone(), weather.start());
        forged[at] = byte;
        forged.extend(hash(&forged).to_le_bytes());
        if wind.restore(&forged).is_ok() {
            accepted += 1;
            for seconds in [1.3, 9.1, -1e10, 1e10] {
                wind.advance(seconds);
                let (mesh, instance) =
                    (&weather.rules.meshes[random.below(3)], random.instance([0.0; 3]));
                let (position, weights) = random.vertex(mesh.bounds);
                let swayed = wind
                    .frame()
                    .sway(&mesh.name, &instance)
                    .unwrap()
                    .vertex(position, [1.0; 3], &weights, 2.0);
                assert!(swayed.position.iter().all(|part| part.is_finite()), "{byte} at {at}");
            }
        }
    }
    assert!((body.len()..4 * body.len() - 1000).contains(&accepted));
}

#[test]
fn other_rules_take_what_fits_and_hear_what_does_not() {
    let (mut weather, mut server) = (Weather::random(9, 60.0), busy());
    weather.rules.meshes[0].name = "sedge".to_owned();
    weather.rules.meshes[2].bounds[1][1] += 1.0;
    weather.def.fronts.size += 1.0;
    let mut joiner = weather.start();
    let warnings = joiner.restore(&server.snapshot()).unwrap();
    assert!(warnings.iter().all(|warning| warning.severity == Severity::Warning));
    assert_eq!(
        warnings.iter().map(|warning| &*warning.message).collect::<Vec<_>>(),
        [
            "the snapshot is of another seed, or of other fronts or air",
            "mesh \"sedge\" is not in the snapshot",
            "mesh \"tree\" had another wind profile or size in the snapshot",
            "mesh \"tuft\" is in the snapshot, but has no wind here",
        ]
    );
    [&mut server, &mut joiner].into_iter().for_each(|wind| wind.advance(12.0));
    assert_eq!(joiner.frame().state("shrub"), server.frame().state("shrub"));
    assert!(joiner.frame().state("sedge").unwrap().strength >= 0.75);
}
