//! Colors as designers write them, and as glTF and USD store them.

pub(crate) fn linear(color: [u8; 3]) -> [f32; 3] {
    color.map(|byte| match f32::from(byte) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    })
}
