//! Where the sun stands over a day or a year, sorted by compass direction and by height.

use std::f64::consts::{PI, TAU};

use libm::{atan2, sincos};

/// How many compass directions the sky is divided into.
const SECTORS: usize = 64;
/// How many heights of the horizon a sector tells apart.
const LEVELS: usize = 1024;
/// The tilt of the Earth's axis, in radians.
const TILT: f64 = 23.44 * PI / 180.0;

/// The sun's light from one compass direction.
pub(super) struct Sector {
    /// The X and Z of a unit vector toward the middle of the sector.
    pub(super) toward: [f64; 2],
    /// For each level, the sum of the vectors toward the sun where it stands higher, each times the
    /// hours a day that it stands there.
    light_above: Vec<[f32; 3]>,
}

/// The place, from 0 to `LEVELS`, of a line that rises by `rise` in each meter.
#[inline]
fn level_of(rise: f32) -> f32 {
    LEVELS as f32 * rise / (1.0 + rise)
}

impl Sector {
    /// The light from above a horizon that rises by `rise`, which is not negative. Its dot product
    /// with a surface's normal is the hours of full sun that the surface gets.
    #[inline]
    pub(super) fn light_above(&self, rise: f32) -> [f32; 3] {
        self.light_above[((level_of(rise) + 0.5) as usize).min(LEVELS)]
    }
}

/// The sun's positions above the horizon.
pub(super) struct Sky {
    /// Unit vectors. North is −Z and east is +X.
    suns: Vec<[f64; 3]>,
    /// The hours a day that each stands for.
    hours: f64,
}

impl Sky {
    /// The sky of one day of the year, from 1, or else of the whole year.
    pub(super) fn new(latitude: f64, day: Option<u32>) -> Self {
        let (days, moments) = day.map_or((1..=365, 360), |day| (day..=day, 14_400));
        let (latitude_sine, latitude_cosine) = sincos(latitude * PI / 180.0);
        let (hours, mut suns) = (24.0 / (days.clone().count() as f64 * f64::from(moments)), vec![]);
        for day in days {
            // Cooper's formula for the declination.
            let (sine, cosine) = sincos(TILT * libm::sin(TAU * f64::from(284 + day) / 365.0));
            for moment in 0..moments {
                let (west, noon) = sincos(TAU * (f64::from(moment) + 0.5) / f64::from(moments));
                let up = latitude_sine * sine + latitude_cosine * cosine * noon;
                let south = latitude_sine * cosine * noon - latitude_cosine * sine;
                if up > 1e-9 {
                    suns.push([-cosine * west, up, south]);
                }
            }
        }
        Self { suns, hours }
    }

    /// The hours of full sun a day on a slope that nothing shades, which is tilted toward the south
    /// by so many degrees.
    pub(super) fn hours_on_slope(&self, degrees: f64) -> f64 {
        let (south, up) = sincos(degrees * PI / 180.0);
        self.hours
            * self.suns.iter().map(|sun| (sun[1] * up + sun[2] * south).max(0.0)).sum::<f64>()
    }

    /// The sectors that the sun passes through.
    pub(super) fn sectors(&self) -> Vec<Sector> {
        let mut sums = vec![vec![[0.0; 3]; LEVELS + 1]; SECTORS];
        for sun @ &[x, y, z] in &self.suns {
            let sector = (atan2(x, -z) / TAU * SECTORS as f64).round() as isize;
            let level = level_of((y / (x * x + z * z).sqrt().max(1e-6)) as f32) as usize;
            let sum =
                &mut sums[sector.rem_euclid(SECTORS as isize) as usize][level.min(LEVELS - 1)];
            (0..3).for_each(|axis| sum[axis] += sun[axis] * self.hours);
        }
        let sector = |(mut sums, number): (Vec<[f64; 3]>, u32)| {
            for level in (0..LEVELS).rev() {
                sums[level] = [0, 1, 2].map(|axis| sums[level][axis] + sums[level + 1][axis]);
            }
            let (east, north) = sincos(TAU * f64::from(number) / SECTORS as f64);
            let light_above = sums.iter().map(|sum| sum.map(|hours| hours as f32)).collect();
            (sums[0][1] > 0.0).then_some(Sector { toward: [east, -north], light_above })
        };
        sums.into_iter().zip(0..).filter_map(sector).collect()
    }
}
