//! The quick form: seeded changes of each sample, and every input that once found a fault.

use std::path::Path;

use sward_fuzz::TARGETS;
use sward_scenes::Random;

fn changed(sample: &[u8], random: &mut Random) -> Vec<u8> {
    const PIECES: [&[u8]; 12] = [
        b"",
        b"0",
        b"-",
        b"e30",
        b"e-300",
        b"nan",
        b"\"",
        b"(",
        b"\n",
        b"\0",
        b"\x7f",
        b"\xff\xff",
    ];
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(2) {
        let (at, piece) = (random.below(bytes.len()), random.pick(&PIECES));
        let replaced = random.pick(&[0, 1, piece.len(), piece.len()]);
        bytes.splice(at..(at + replaced).min(bytes.len()), piece.iter().copied());
    }
    bytes
}

#[test]
fn each_reader_accepts_its_samples_and_survives_changes_of_them() {
    for target in &TARGETS {
        let (samples, random) = ((target.samples)(), &mut Random(1));
        assert!(samples.iter().all(|sample| (target.accepts)(sample)), "{}", target.name);
        let tried = samples.iter().cycle().take(1500).map(|sample| changed(sample, random));
        let accepted = tried.filter(|bytes| (target.accepts)(bytes)).count();
        assert!((50..1400).contains(&accepted), "{}: {accepted}", target.name);
    }
}

#[test]
fn what_once_found_a_fault_finds_none() {
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("findings").read_dir().unwrap();
    for path in findings.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let target = TARGETS.iter().find(|target| name.starts_with(target.name)).unwrap();
        println!("{name}");
        (target.accepts)(&std::fs::read(&path).unwrap());
    }
}
