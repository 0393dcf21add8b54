//! Converts sRGB bytes to linear light, with the same bits on every CPU.

/// Newton's method needs only the four basic operations, which a `powf` would not keep to.
const fn fifth_root(value: f64) -> f64 {
    let (mut root, mut step) = (1.0, 0);
    while step < 20 {
        root = (4.0 * root + value / (root * root * root * root)) / 5.0;
        step += 1;
    }
    root
}

const LINEAR: [f32; 256] = {
    let (mut table, mut byte) = ([0.0; 256], 0);
    while byte < 256 {
        let share = byte as f64 / 255.0;
        let base = (share + 0.055) / 1.055;
        let curve = base * base * fifth_root(base * base);
        table[byte] = if share <= 0.04045 { share / 12.92 } else { curve } as f32;
        byte += 1;
    }
    table
};

#[inline]
pub(crate) fn linear_of(color: [u8; 3]) -> [f32; 3] {
    color.map(|byte| LINEAR[usize::from(byte)])
}

#[test]
fn the_table_follows_the_standards_formula() {
    for byte in 11..=255u8 {
        let expected = ((f64::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
        assert!((f64::from(linear_of([byte; 3])[0]) / expected - 1.0).abs() < 1e-7, "{byte}");
    }
    assert_eq!(linear_of([0, 10, 255]), [0.0, (10.0 / 255.0 / 12.92f64) as f32, 1.0]);
}
