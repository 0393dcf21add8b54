//! Flow and sun on a real heightmap, against the Python libraries fastscapelib and insolation.

use sward::Ground;
use sward_io::WorldFile;

use super::{flow, sun};

/// The Aizu basin: mountains around a plain, with pits and flats.
fn aizu(keys: &str) -> Option<Ground> {
    let path = sward_scenes::shared("data/heightmaps/aizu_basin_512_gray16.png")?;
    let text = format!("[ground]\nheightmap = {path:?}\nspacing = 10\nheight = [0, 900]\n{keys}");
    Some(WorldFile::parse(&text, "").unwrap().ground)
}

fn theirs(ground: &Ground, kind: &str, more: &[&str]) -> Option<Vec<f32>> {
    let (folder, size) = (tempfile::tempdir().unwrap(), ground.size().unwrap());
    let heights = ground.heights([0; 2], size).unwrap();
    let bytes = Vec::from_iter(heights.iter().flat_map(|height| height.to_le_bytes()));
    crate::write(&folder, "heights.r32", bytes);
    let columns = size[0].to_string();
    let args = [&[kind, &columns, "10"], more].concat();
    let bytes = sward_scenes::other_program("derive_masks.py", &args, folder.path())?;
    Some(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
}

fn mean_difference(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a - b).abs()).sum::<f64>() / a.len() as f64
}

#[test]
fn the_flow_is_fastscapelibs_wherever_no_pit_is_upstream_and_near_it_elsewhere() {
    let Some(ground) = aizu("") else { return };
    let Some(both) = theirs(&ground, "flow", &[]) else { return };
    let (ours, (areas, special)) = (flow(&ground), both.split_at(both.len() / 2));
    let ratios = ours.amounts().iter().zip(areas).map(|(ours, theirs)| ours / theirs);
    let plain = Vec::from_iter(ratios.clone().zip(special).filter(|(_, area)| **area == 0.0));
    assert!(plain.len() > areas.len() * 2 / 5, "{}", plain.len());
    assert_eq!(plain.iter().find(|(ratio, _)| (ratio - 1.0).abs() > 1e-4), None);
    // It fills a pit, where we let the water run to the bottom.
    let near = ratios.filter(|ratio| (0.5..2.0).contains(ratio)).count();
    assert!(near > areas.len() * 9 / 10, "{near} of {}", areas.len());
}

#[test]
fn the_sun_is_near_insolations_in_winter_in_summer_and_over_the_year() {
    let Some(ground) = aizu("crop = [300, 280, 499, 439]") else { return };
    let months = Vec::from_iter((0..12).map(|month| (16 + month * 365 / 12).to_string()));
    let months = Vec::from_iter(months.iter().map(String::as_str));
    for (latitude, day, days) in
        [("50", Some(355), &["355"][..]), ("-35", Some(355), &["355"]), ("45", None, &months)]
    {
        let Some(hours) = theirs(&ground, "sun", &[&[latitude], days].concat()) else { return };
        let ours = sun(&ground, latitude.parse().unwrap(), day);
        let (hours, unshaded) = hours.split_at(hours.len() / 2);
        let [error, shadows] =
            [ours.amounts(), unshaded].map(|other| mean_difference(other, hours) / ours.white());
        // The two sample a shadow's edge in different ways.
        assert!(error < 0.02 && error < shadows / 5.0, "at {latitude}: {error}, {shadows}");
    }
}
