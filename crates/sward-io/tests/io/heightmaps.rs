use png::{BitDepth, ColorType};
use sward::Ground;
use sward_io::{HeightRange, Heightmap, HeightmapDef, SampleType};

use crate::write;

pub(crate) fn png(size: [u32; 2], color: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_source_gamma(png::ScaledFloat::new(0.45));
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn read(bytes: &[u8], height: Option<[f64; 2]>) -> Result<Ground, String> {
    let folder = tempfile::tempdir().unwrap();
    let mut def = HeightmapDef::default();
    (def.spacing, def.height) = (Some([1.0; 2]), height.map(HeightRange::Meters));
    Heightmap::open(write(&folder, "land.png", bytes), def)
        .and_then(|mut heightmap| heightmap.ground())
        .map_err(|error| error.to_string())
}

fn heights(ground: &Ground) -> Vec<f32> {
    let [columns, rows] = ground.size().unwrap();
    let points =
        (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row].map(f64::from)));
    ground.sample_all(points).map(|sample| sample.unwrap().height).collect()
}

#[test]
fn height_spans_what_the_depth_can_hold_and_without_it_values_are_meters() {
    let gray = |depth, pixels: &[u8]| png([2, 2], ColorType::Grayscale, depth, pixels);
    let sixteen = gray(BitDepth::Sixteen, &[0, 0, 0, 1, 1, 0, 0x33, 0x33]);
    assert_eq!(heights(&read(&sixteen, None).unwrap()), [0.0, 1.0, 256.0, 13_107.0]);
    assert_eq!(heights(&read(&sixteen, Some([-10.0, 90.0])).unwrap())[3], 10.0);
    let eight = gray(BitDepth::Eight, &[0, 51, 102, 255]);
    assert_eq!(heights(&read(&eight, Some([-10.0, 90.0])).unwrap()), [-10.0, 10.0, 30.0, 90.0]);
    let two = gray(BitDepth::Two, &[0b0001_0000, 0b1011_0000]);
    assert_eq!(heights(&read(&two, None).unwrap()), [0.0, 1.0, 2.0, 3.0]);
    let with_alpha =
        png([2, 2], ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 0, 2, 9, 3, 99, 4, 255]);
    assert_eq!(heights(&read(&with_alpha, None).unwrap()), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_tall_narrow_image_keeps_its_rows_across_bands() {
    let values: Vec<u16> = (0..3 * 700).collect();
    let pixels: Vec<_> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    let ground =
        read(&png([3, 700], ColorType::Grayscale, BitDepth::Sixteen, &pixels), None).unwrap();
    assert_eq!(heights(&ground), values.into_iter().map(f32::from).collect::<Vec<_>>());
}

#[test]
fn every_16_bit_value_gets_the_nearest_float_to_its_exact_meters() {
    // Each value is there once, and the last rows repeat the first ones.
    let (size, [low, high]) = ([260, 257], [-431.7, 8848.86]);
    let values = Vec::from_iter((0..size[0] * size[1]).map(|at| at as u16));
    let meters = |value: &u16| (low + (high - low) * (f64::from(*value) / 65_535.0)) as f32;
    let bytes = |of: fn(u16) -> [u8; 2]| Vec::from_iter(values.iter().copied().flat_map(of));
    let image = png(size, ColorType::Grayscale, BitDepth::Sixteen, &bytes(u16::to_be_bytes));
    let signed = bytes(|value| ((i32::from(value) - 32_768) as i16).to_le_bytes());
    let files = [
        ("land.png", image, None),
        ("land.raw", bytes(u16::to_le_bytes), Some(SampleType::U16)),
        ("signed.raw", signed, Some(SampleType::I16)),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, sample_type) in files {
        let mut def = HeightmapDef::default();
        (def.spacing, def.height) = (Some([1.0; 2]), Some(HeightRange::Meters([low, high])));
        (def.sample_type, def.size) = (sample_type, sample_type.map(|_| size));
        // Only a few rows have this value, so the others take another path to the ground.
        def.no_data = Some(if sample_type == Some(SampleType::I16) { -2768.0 } else { 30_000.0 });
        let ground = Heightmap::open(write(&folder, name, &bytes), def).unwrap().ground().unwrap();
        let found = ground.heights([0; 2], size).unwrap().into_iter();
        let expected = values.iter().map(|value| (*value != 30_000).then(|| meters(value)));
        assert!(found.map(|height| Some(height).filter(|h| !h.is_nan())).eq(expected), "{name}");
    }
}

/// A gray 8-bit PNG with any header, around one stored deflate block.
fn handmade(size: [u32; 2], interlaced: bool, scanlines: &[u8]) -> Vec<u8> {
    let (a, b) = scanlines
        .iter()
        .fold((1u32, 0), |(a, b), &byte| (a + u32::from(byte), b + a + u32::from(byte)));
    let length = scanlines.len() as u8;
    let data =
        [&[0x78, 1, 1, length, 0, !length, 0xff], scanlines, &(b << 16 | a).to_be_bytes()].concat();
    let mut info = png::Info::with_size(size[0], size[1]);
    info.interlaced = interlaced;
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &data).unwrap();
    drop(writer);
    bytes
}

#[test]
fn an_interlaced_image_reads_like_any_other() {
    // Of Adam7's passes, a 2 by 2 image has the first, the sixth and the seventh.
    let interlaced = handmade([2, 2], true, &[0, 1, 0, 2, 0, 3, 4]);
    assert_eq!(heights(&read(&interlaced, None).unwrap()), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn what_cannot_be_ground_is_refused_with_its_cause() {
    let color =
        png([2, 2], ColorType::Rgb, BitDepth::Eight, &[5, 5, 5, 5, 6, 4, 9, 9, 9, 1, 134, 160]);
    let high = png([2, 2], ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 255, 255, 0, 0, 0, 0]);
    for (bytes, cause) in [
        (color, "column 1, row 1 is a color (1, 134, 160)"),
        (high, "column 1, row 0 is 65535, too far out to be meters; set `height`"),
        (handmade([1, 9], false, &[0; 18]), "is 1 by 9 samples"),
        (handmade([2_000_000, 2], false, &[0]), "each side must be from 1 to 1048576"),
        (handmade([30_000, 30_000], true, &[0]), "more than its"),
        (b"GIF89a".to_vec(), "is not a PNG, a TIFF"),
    ] {
        let error = read(&bytes, None).unwrap_err();
        assert!(error.contains("land.png: error: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn every_truncation_is_refused_and_no_flipped_bit_is_misread() {
    let whole = png([3, 2], ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3, 4, 5, 6]);
    for at in 0..whole.len() {
        assert!(read(&whole[..at], None).is_err(), "cut at {at}");
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << (at % 8);
        if let Ok(ground) = read(&damaged, None) {
            assert_eq!(heights(&ground), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "flipped at {at}");
        }
    }
}
