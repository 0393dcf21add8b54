//! Loading a large heightmap: its time beside the least that any loader must do, and its peak
//! memory. Each load runs in a process of its own, so that all pay alike for fresh memory.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use sward_io::{HeightRange, Heightmap, HeightmapDef};

use crate::job::Job;
use crate::report::{Target, figure, heading};

/// Names the file, for the process that does nothing but load it.
const CHILD: &str = "SWARD_BENCH_LOAD";
/// Names the loader that this process uses. Without it, that is Sward's.
const LOADER: &str = "SWARD_BENCH_LOADER";
const TOP: f32 = 900.0;

/// The kilobytes that Linux reports under a key.
fn kilobytes(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim_end_matches("kB").trim().parse().ok())
}

fn load_with_sward(path: &Path) -> sward::Ground {
    let mut def = HeightmapDef::default();
    (def.spacing, def.height) = (Some([1.0; 2]), Some(HeightRange::Meters([0.0, TOP.into()])));
    Heightmap::open(path, def).unwrap().ground().unwrap()
}

/// Decodes all rows with the `png` crate, and hands each to `take`.
fn decode(path: &Path, mut take: impl FnMut(&[u8])) {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    while let Some(row) = reader.next_row().unwrap() {
        take(row.data());
    }
}

fn extend(heights: &mut Vec<f32>, bytes: &[u8], value: impl Fn([u8; 2]) -> u16) {
    let meters = |&two: &[u8; 2]| f32::from(value(two)) * (TOP / 65_535.0);
    heights.extend(bytes.as_chunks().0.iter().map(meters));
}

/// Reads a RAW file into floats, through a buffer that stays in the cache.
fn read_raw(path: &Path) -> Vec<f32> {
    let (mut file, mut buffer) = (File::open(path).unwrap(), vec![0; 1 << 16]);
    let length = file.metadata().unwrap().len() as usize;
    let mut heights = Vec::with_capacity(length / 2);
    for first in (0..length).step_by(buffer.len()) {
        buffer.truncate(length - first);
        file.read_exact(&mut buffer).unwrap();
        extend(&mut heights, &buffer, u16::from_le_bytes);
    }
    heights
}

/// If this process was started to load a file, does so, and prints its seconds and its peak bytes.
pub(crate) fn serve() -> bool {
    let Some(path) = std::env::var_os(CHILD) else { return false };
    let (path, start, mut heights) = (Path::new(&path), Instant::now(), Vec::new());
    let mut ground = None;
    match std::env::var(LOADER).as_deref() {
        Ok("decode") => decode(path, |row| _ = black_box(row)),
        Ok("decode into floats") => decode(path, |row| {
            heights.reserve_exact((row.len() / 2).pow(2) - heights.len());
            extend(&mut heights, row, u16::from_be_bytes);
        }),
        Ok("read into floats") => heights = read_raw(path),
        _ => ground = Some(load_with_sward(path)),
    }
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds} {}", 1024.0 * kilobytes("VmHWM:").unwrap_or(f64::NAN));
    black_box((heights, ground));
    true
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_bytes: f64,
}

/// Runs the loaders on a file in turns, and returns the fastest run of each.
fn race<const N: usize>(path: &Path, loaders: [&str; N], rounds: usize) -> [Cost; N] {
    let run = |loader: &str| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let printed = child.env(CHILD, path).env(LOADER, loader).output().unwrap().stdout;
        let printed = String::from_utf8(printed).unwrap();
        let (seconds, peak_bytes) = printed.trim().split_once(' ').unwrap();
        Cost { seconds: seconds.parse().unwrap(), peak_bytes: peak_bytes.parse().unwrap() }
    };
    let faster = |a: Cost, b: Cost| if a.seconds <= b.seconds { a } else { b };
    let all = (0..rounds).map(|_| loaders.map(run));
    all.reduce(|best, new| std::array::from_fn(|at| faster(best[at], new[at]))).unwrap()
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

fn write_png(path: &Path, side: u32, level: png::Compression, rows: impl FnOnce(&mut dyn Write)) {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path).unwrap()), side, side);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(level);
    rows(&mut encoder.write_header().unwrap().stream_writer().unwrap());
}

fn report(own: Cost, side: u32) {
    // The tiles overlap by a sample, so they take a little more than this.
    let floats = 4.0 * f64::from(side) * f64::from(side);
    let memory = own.peak_bytes / floats;
    figure("Peak memory, against 4 bytes a sample", memory, "times", Target::AtMost(1.5));
    figure("Time", 1e3 * own.seconds, "ms", Target::None);
}

fn race_png(what: &str, path: &Path, side: u32, rounds: usize) {
    heading(&format!("Loading a 16-bit PNG of {side} by {side} samples: {what}"));
    let [own, bare, kept] = race(path, ["sward", "decode", "decode into floats"], rounds);
    report(own, side);
    let [bare, kept] = [bare, kept].map(|peer| own.seconds / peer.seconds);
    figure("Against decoding it and keeping nothing", bare, "times", Target::AtMost(1.3));
    figure("Against decoding it into one array of floats", kept, "times", Target::None);
}

/// Loads the job's ground, and a pattern at the job's size and at `large` samples along a side.
pub(crate) fn run(job: &Job, large: usize) {
    let (side, folder) = (job.side as u32, tempfile::tempdir().unwrap());
    let [image, raw] = ["land.png", "land.r16"].map(|name| folder.path().join(name));
    let value = |height: &f32| (((height + 20.0) / 240.0 * 65_535.0) as u16).to_be_bytes();
    let hills = Vec::from_iter(job.heights.iter().flat_map(value));
    write_png(&image, side, png::Compression::Balanced, |file| file.write_all(&hills).unwrap());
    race_png("hills, with zlib's default compression", &image, side, 7);

    for (side, rounds) in [(side, 7), (large as u32, 1)] {
        let pattern = |mut file: &mut dyn Write| write_rows(side, u16::to_be_bytes, &mut file);
        write_png(&image, side, png::Compression::Fast, pattern);
        race_png("a pattern, with the fastest compression", &image, side, rounds);

        heading(&format!("Loading a 16-bit RAW file of {side} by {side} samples"));
        write_rows(side, u16::to_le_bytes, &mut File::create(&raw).unwrap());
        let [own, plain] = race(&raw, ["sward", "read into floats"], rounds);
        report(own, side);
        let ratio = own.seconds / plain.seconds;
        figure(
            "Against a plain loop that reads it into floats",
            ratio,
            "times",
            Target::AtMost(1.3),
        );
    }
}
