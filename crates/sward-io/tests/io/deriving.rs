//! Masks of flow and sun, against closed formulas.

mod against_others;

use std::f64::consts::PI;

use sward::{Ground, GroundDef};
use sward_io::{DerivedMask, FlowDef, SunDef, WorldFile, WorldGround};
use sward_scenes::Random;

/// A ground whose first sample is at the origin. A NaN is a hole.
fn ground(size: [u32; 2], spacing: [f64; 2], mut height: impl FnMut(f64, f64) -> f64) -> Ground {
    let mut def = GroundDef::default();
    def.spacing = spacing;
    let point = |index: u32| [index % size[0], index / size[0]].map(f64::from);
    let points = (0..size[0] * size[1]).map(point);
    let points = Vec::from_iter(points.map(|[x, z]| [x * spacing[0], z * spacing[1]]));
    let heights = Vec::from_iter(points.iter().map(|&[x, z]| height(x, z) as f32));
    let filled = Vec::from_iter(heights.iter().map(|&one| if one.is_nan() { 0.0 } else { one }));
    let mut ground = Ground::from_heights(def, size[0], &filled).unwrap();
    for (&point, _) in points.iter().zip(heights).filter(|(_, height)| height.is_nan()) {
        ground.edit().hole(point, 0.1).unwrap();
    }
    ground
}

fn flow(ground: &Ground) -> DerivedMask {
    DerivedMask::flow(ground, &FlowDef::default()).unwrap()
}

fn sun_def(latitude: f64, day: Option<u32>) -> SunDef {
    let mut def = SunDef::default();
    (def.latitude, def.day) = (latitude, day);
    def
}

fn sun(ground: &Ground, latitude: f64, day: Option<u32>) -> DerivedMask {
    DerivedMask::sun(ground, &sun_def(latitude, day)).unwrap()
}

fn at(mask: &DerivedMask, column: u32, row: u32) -> f64 {
    mask.amounts()[(row * mask.size()[0] + column) as usize].into()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, slack: f64) {
    assert!((found - expected).abs() <= slack, "{found} is not {expected}");
}

/// On this day Cooper's declination is zero.
const EQUINOX: Option<u32> = Some(81);

#[test]
fn on_a_tilted_plane_each_sample_drains_the_strip_above_it() {
    let south = flow(&ground([81, 30], [2.0, 3.0], |_, z| -0.25 * z));
    let west = flow(&ground([30, 81], [2.0, 3.0], |x, _| 0.25 * x - 20.0));
    for step in 0..30 {
        assert_near(at(&south, 40, step), 6.0 * f64::from(step + 1), 1e-3);
        assert_near(at(&west, 29 - step, 40), 6.0 * f64::from(step + 1), 1e-3);
    }
}

#[test]
fn on_a_cone_each_meter_of_a_contour_drains_half_the_radius() {
    let cone = flow(&ground([201; 2], [2.0; 2], |x, z| -0.4 * (x - 200.0).hypot(z - 200.0)));
    for (column, row) in (0..201).flat_map(|row| (0..201).map(move |column| (column, row))) {
        let radius = 2.0 * (f64::from(column) - 100.0).hypot(f64::from(row) - 100.0);
        if (60.0..190.0).contains(&radius) {
            assert_near(at(&cone, column, row) / 2.0 / (radius / 2.0), 1.0, 0.1);
        }
    }
}

#[test]
fn all_the_rain_of_a_basin_with_pits_and_flats_leaves_by_its_one_gap() {
    for seed in 0..40 {
        let (mut random, steps) = (Random(seed), [1, 2, 5, 1000][seed as usize % 4]);
        let basin = flow(&ground([40, 25], [1.0, 2.0], |x, z| match (x, z) {
            (17.0, 0.0) => -0.5,
            (0.0 | 39.0, _) | (_, 0.0 | 48.0) => 2000.0,
            _ => random.below(steps) as f64 - 1.0,
        }));
        assert_near(at(&basin, 17, 0), 2000.0, 0.05);
        assert!(basin.amounts().iter().all(|area| (2.0..2000.05).contains(area)));
    }
}

#[test]
fn rain_collects_at_the_bottom_of_a_bowl() {
    let bowl = flow(&ground([61; 2], [1.0; 2], |x, z| (x - 30.0).hypot(z - 30.0)));
    assert!(at(&bowl, 30, 30) > 0.6 * 61.0 * 61.0 && at(&bowl, 12, 48) < 40.0);
}

#[test]
fn water_crosses_a_terrace_toward_its_lower_edge() {
    let terrace =
        flow(&ground([141, 30], [1.0; 2], |_, z| (z - 25.0).min(0.0) + (z - 27.0).max(0.0)));
    let wide = flow(&ground([141, 30], [1.0; 2], |_, z| (z - 5.0).min(0.0) + (z - 25.0).max(0.0)));
    for row in 0..30 {
        assert_near(at(&terrace, 70, row), f64::from(30 - row), 1e-3);
        assert_near(at(&wide, 70, row), f64::from(30 - row), 0.01);
    }
}

#[test]
fn a_hole_swallows_a_stream_casts_no_shadow_and_is_black() {
    let height = |x: f64, z: f64| if z == 20.0 { f64::NAN } else { (x - 10.0).abs() - 0.1 * z };
    let gully = flow(&ground([21, 41], [1.0; 2], height));
    assert_near(at(&gully, 10, 19), 21.0 * 20.0, 0.01);
    assert_near(at(&gully, 10, 40), 21.0 * 20.0, 0.01);
    assert!(at(&gully, 10, 20).is_nan() && gully.quantile(0.0) == 0.0);

    let holed = |x: f64, z: f64| if (x + 3.0 * z) % 7.0 == 0.0 { f64::NAN } else { -50.0 };
    let plain = sun(&ground([20; 2], [1.0; 2], holed), 0.0, EQUINOX);
    let hours = plain.amounts().iter().filter(|hours| !hours.is_nan());
    assert_eq!(hours.clone().count(), 400 - 57);
    hours.for_each(|&hours| assert_near(hours.into(), 24.0 / PI, 1e-3));
}

/// The hours of full sun on an open slope that is tilted toward the south (Klein, 1977).
fn hours_on_slope(latitude: f64, tilt: f64, day: u32) -> f64 {
    let declination = 23.44f64.to_radians() * (2.0 * PI * f64::from(284 + day) / 365.0).sin();
    let [level, tilted] = [latitude, latitude - tilt].map(f64::to_radians);
    let sunset = |latitude: f64| (-latitude.tan() * declination.tan()).clamp(-1.0, 1.0).acos();
    let end = sunset(level).min(sunset(tilted));
    24.0 / PI
        * (tilted.cos() * declination.cos() * end.sin() + end * tilted.sin() * declination.sin())
}

#[test]
fn a_tilted_plane_gets_the_sun_of_the_formula_on_each_day_and_over_the_year() {
    for (latitude, tilt) in [(45.0, 0.0), (45.0, 30.0), (45.0, -35.0), (-30.0, 20.0), (70.0, 50.0)]
    {
        let rise = f64::tan(f64::to_radians(tilt));
        let plane = ground([9, 12], [3.0, 2.0], |_, z| -rise * z);
        let year = (1..=365).map(|day| hours_on_slope(latitude, tilt, day)).sum::<f64>() / 365.0;
        let days = [40, 172, 280].map(|day| (Some(day), hours_on_slope(latitude, tilt, day)));
        for (day, expected) in days.into_iter().chain([(None, year)]) {
            let found = sun(&plane, latitude, day);
            found.amounts().iter().for_each(|&hours| assert_near(hours.into(), expected, 0.02));
        }
    }
}

#[test]
fn at_the_equinox_a_wall_shades_its_height_times_the_tangent_of_the_latitude() {
    let wall =
        ground([601, 61], [1.0, 0.5], |_, z| if (z - 15.0).abs() <= 0.5 { 10.0 } else { 0.0 });
    for (latitude, toward_pole) in [(40.0f64, -1.0), (-40.0, 1.0)] {
        let (mask, open) = (sun(&wall, latitude, EQUINOX), hours_on_slope(40.0, 0.0, 81));
        let hours = |meters: f64| {
            at(&mask, 300, (30.0 + 2.0 * toward_pole * (meters + 0.5 * meters.signum())) as u32)
        };
        // The shadow ends at 8.4 m.
        assert!(hours(1.0) < 0.01 * open && hours(6.5) < 0.05 * open, "{}", hours(6.5));
        assert!(hours(10.5) > 0.95 * open, "{}", hours(10.5));
        assert_near(hours(-2.0), open, 0.02);
    }
}

#[test]
fn at_the_equator_a_wall_takes_the_sun_that_is_lower_than_its_top() {
    let wall = ground([81, 9], [1.0, 4.0], |x, _| if x == 30.0 { 12.0 } else { 0.0 });
    let mask = sun(&wall, 0.0, EQUINOX);
    for column in (0..=28).chain(32..81) {
        let top = (12.0 / (f64::from(column) - 30.0).abs()).atan();
        assert_near(at(&mask, column, 4), 12.0 / PI * (1.0 + top.cos()), 0.01);
    }
    assert_near(mask.white(), 24.0 / PI, 1e-3);
}

fn hills() -> Ground {
    let mut random = Random(3);
    ground([70, 45], [2.0, 3.0], |x, z| {
        9.0 * (x / 19.0).sin() * (z / 13.0).cos() + random.between(0.0, 2.0)
    })
}

#[test]
fn the_threads_change_no_bit_of_the_sun() {
    let [one, five] = [1, 5].map(|threads| {
        let mut def = SunDef::default();
        def.threads = threads;
        DerivedMask::sun(&hills(), &def).unwrap()
    });
    assert_eq!(one.amounts(), five.amounts());
}

#[test]
fn the_png_lies_on_the_grounds_samples_with_no_other_key() {
    let folder = tempfile::tempdir().unwrap();
    let heights = hills().heights([0; 2], [70, 45]).unwrap();
    crate::write(&folder, "land.r32", Vec::from_iter(heights.iter().flat_map(|h| h.to_le_bytes())));
    let text = "format = 1\nmasks.wet.file = 'wet.png'\n[ground]\nheightmap = 'land.r32'\n\
        size = [70, 45]\nspacing = [2, 3]\norigin = [-500, 64]";
    let path = crate::write(&folder, "world.toml", text);
    assert!(WorldFile::load(&path).is_err());

    let (wet, mut png) = (flow(&WorldGround::load(&path).unwrap().ground), Vec::new());
    wet.write_png(&mut png).unwrap();
    crate::write(&folder, "wet.png", &png);
    let read = &WorldFile::load(&path).unwrap().rules.masks[0];
    for mask in [read, &wet.to_mask("wet")] {
        assert_eq!(
            (mask.size(), mask.origin, mask.spacing),
            ([70, 45], [-500.0, 64.0], [2.0, 3.0])
        );
    }
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; 2 * 70 * 45];
    reader.next_frame(&mut bytes).unwrap();
    let texels = Vec::from_iter(bytes.chunks(2).map(|two| u16::from_be_bytes([two[0], two[1]])));
    for (&texel, &area) in texels.iter().zip(wet.amounts()) {
        let expected = (f64::from(area) / 6.0).log(wet.white() / 6.0).min(1.0);
        assert_near(f64::from(texel) / 65_535.0, expected, 1e-5);
    }
    assert_eq!(texels.iter().filter(|&&texel| texel == u16::MAX).count(), 70 * 45 / 100 + 1);
}

#[test]
fn ground_and_settings_that_give_no_mask_are_refused() {
    let endless = Ground::flat(GroundDef::default(), 3.0).unwrap();
    let [unloaded, huge] =
        [300, 16_386].map(|side| Ground::empty(GroundDef::default(), [side; 2]).unwrap());
    let holes = ground([4; 2], [1.0; 2], |_, _| f64::NAN);
    for (ground, words) in
        [(endless, "endless"), (unloaded, "not loaded"), (huge, "16385"), (holes, "but holes")]
    {
        let flow = DerivedMask::flow(&ground, &FlowDef::default());
        for error in [flow, DerivedMask::sun(&ground, &SunDef::default())].map(Result::unwrap_err) {
            assert!(error.to_string().contains(words), "{error}");
        }
    }
    let (level, mut small) = (ground([4; 2], [2.0; 2], |_, _| 5.0), FlowDef::default());
    small.white = Some(4.0);
    for (refused, words) in [
        (DerivedMask::flow(&level, &FlowDef::default()), "level everywhere"),
        (DerivedMask::flow(&level, &small), "which is 4 m²"),
        (DerivedMask::sun(&level, &sun_def(f64::NAN, None)), "`latitude` is NaN"),
        (DerivedMask::sun(&level, &sun_def(0.0, Some(366))), "`day` is 366"),
        (DerivedMask::sun(&level, &sun_def(80.0, Some(355))), "does not rise"),
    ] {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
