//! Loading a large heightmap: its time beside the bare decoder's, and its peak memory.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use sward_io::{HeightRange, Heightmap, HeightmapDef};

use crate::job::Job;
use crate::report::{Target, figure, heading};

/// Names the file, for the process that does nothing but load it.
const CHILD: &str = "SWARD_BENCH_LOAD";

/// The kilobytes that Linux reports under a key.
fn kilobytes(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim_end_matches("kB").trim().parse().ok())
}

/// If this process was started to load a file, does so, and prints its seconds and its peak bytes.
pub(crate) fn serve() -> bool {
    let Some(path) = std::env::var_os(CHILD) else { return false };
    let (mut def, start) = (HeightmapDef::default(), Instant::now());
    (def.spacing, def.height) = (Some([1.0; 2]), Some(HeightRange::Meters([0.0, 900.0])));
    let ground = Heightmap::open(path, def).unwrap().ground().unwrap();
    println!(
        "{} {}",
        start.elapsed().as_secs_f64(),
        1024.0 * kilobytes("VmHWM:").unwrap_or(f64::NAN)
    );
    ground.size().is_some()
}

fn write_rows(side: u32, bytes: fn(u16) -> [u8; 2], file: &mut impl Write) {
    for row in 0..side {
        let height = |column: u32| {
            ((column % 997).abs_diff(498) * 60 + (row % 701).abs_diff(350) * 80 + column * row % 23)
                as u16
        };
        file.write_all(&Vec::from_iter((0..side).map(height).flat_map(bytes))).unwrap();
    }
}

/// The seconds that the `png` crate takes to decode all rows, keeping none.
fn bare_decoding(path: &Path) -> f64 {
    let (start, mut reader) = (
        Instant::now(),
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap(),
    );
    while std::hint::black_box(reader.next_row().unwrap()).is_some() {}
    start.elapsed().as_secs_f64()
}

pub(crate) fn run(_: &Job, side: usize) {
    let (side, folder) = (side as u32, tempfile::tempdir().unwrap());
    heading(&format!(
        "Loading a 16-bit heightmap of {side} by {side} samples, in a process of its own"
    ));
    let [image, raw] = ["land.png", "land.r16"].map(|name| folder.path().join(name));
    write_rows(side, u16::to_le_bytes, &mut File::create(&raw).unwrap());
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(&image).unwrap()), side, side);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    write_rows(
        side,
        u16::to_be_bytes,
        &mut encoder.write_header().unwrap().stream_writer().unwrap(),
    );

    // The tiles overlap by a sample, so they hold a little more than this.
    let floats = 4.0 * f64::from(side) * f64::from(side);
    for (format, path) in [("PNG", &image), ("RAW", &raw)] {
        let printed = Command::new(std::env::current_exe().unwrap())
            .env(CHILD, path)
            .output()
            .unwrap()
            .stdout;
        let numbers = Vec::from_iter(
            String::from_utf8_lossy(&printed)
                .split_whitespace()
                .map(|word| word.parse::<f64>().unwrap()),
        );
        figure(
            &format!("{format}: peak memory, against 4 bytes a sample"),
            numbers[1] / floats,
            "times",
            Target::AtMost(1.5),
        );
        figure(&format!("{format}: time"), numbers[0], "s", Target::None);
        if format == "PNG" {
            figure(
                "PNG: time, against decoding it and keeping nothing",
                numbers[0] / bare_decoding(path),
                "times",
                Target::None,
            );
        }
    }
}
