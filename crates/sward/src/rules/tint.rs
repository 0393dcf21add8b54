//! How a layer's or a row's instances are colored.

use super::keys::{Field, KeyCheck, KeyType, KeyValue, describe, keys};
use crate::base::check::Check;
use crate::{NameKind, limits};

const RANDOM: &str = "random";

keys! {
    /// Gives each instance a color along a gradient, which multiplies the color of its mesh. It moves
    /// no plant.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Tint {
        /// The gradient's sRGB colors, evenly spaced. White leaves a mesh as it is.
        pub colors: Vec<[u8; 3]> = vec![[255; 3]] => required().max_entries(limits::TINT_COLORS),
        /// What chooses an instance's place along the gradient.
        pub by: TintBy = TintBy::Random,
    }
}

impl Tint {
    /// Creates a gradient of sRGB colors.
    pub fn new(colors: impl Into<Vec<[u8; 3]>>, by: TintBy) -> Self {
        Self { colors: colors.into(), by }
    }
}

/// What chooses an instance's place along a [`Tint`]'s gradient.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TintBy {
    /// Each instance has a random place.
    Random,
    /// A noise whose patches are about this many meters across.
    Noise(f64),
    /// The instance's height. The gradient runs from the first of these heights to the second.
    Altitude([f64; 2]),
    /// The value of the mask with this name.
    Mask(String),
}

keys! {
    /// A [`TintBy`] as a table, which has at most one of these keys.
    struct TintByKeys {
        /// The width of a typical patch of one color, in meters.
        pub noise: Option<f64> => meters(limits::BIOME_SIZE).slider(1.0, 200.0),
        /// The heights at which the gradient starts and ends, in meters.
        pub altitude: Option<[f64; 2]>
            => meters([-limits::HEIGHT, limits::HEIGHT]).slider(-500.0, 5000.0),
        /// The name of a mask. The gradient runs from where that is 0 to where it is 1.
        pub mask: Option<String> => refers_to(NameKind::Mask),
    }
}

impl TintBy {
    fn as_keys(&self) -> TintByKeys {
        let mut keys = TintByKeys::blank();
        match self {
            Self::Random => {}
            Self::Noise(size) => keys.noise = Some(*size),
            Self::Altitude(range) => keys.altitude = Some(*range),
            Self::Mask(name) => keys.mask = Some(name.clone()),
        }
        keys
    }
}

impl Field for TintBy {
    fn blank() -> Self {
        Self::Random
    }
    fn key_type(&self) -> KeyType {
        KeyType::OneOf(RANDOM, describe(&TintByKeys::blank()))
    }
    fn to_value(&self) -> KeyValue {
        let (name, value) = match self {
            Self::Random => return KeyValue::Text(RANDOM.to_owned()),
            Self::Noise(size) => ("noise", size.to_value()),
            Self::Altitude(range) => ("altitude", range.to_value()),
            Self::Mask(name) => ("mask", name.to_value()),
        };
        KeyValue::Table(vec![(name.to_owned(), value)])
    }
    fn assign(&mut self, value: &KeyValue) {
        let mut keys = TintByKeys::blank();
        keys.assign(value);
        let given = keys.noise.map(Self::Noise).or(keys.altitude.map(Self::Altitude));
        *self = given.or(keys.mask.map(Self::Mask)).unwrap_or(Self::Random);
    }
    fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
        self.as_keys().check_key(key, check);
    }
}
