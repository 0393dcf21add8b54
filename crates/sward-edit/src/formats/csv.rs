//! The CSV of a placed group, written so that it reads back with the same bits.

use std::fmt::Write;

use glam::Quat;
use sward::{Transform, limits};

use crate::document::rounded;

const COLUMNS: [&str; 13] =
    ["id", "x", "y", "z", "yaw", "qx", "qy", "qz", "qw", "scale", "sx", "sy", "sz"];

/// Whether a file has a header and a row for each instance and nothing else, so that rewriting it
/// loses no title, no total, no column of its own, and no spreadsheet's way of writing numbers.
pub(crate) fn is_plain(file: &[u8], instances: usize) -> bool {
    let Ok(text) = std::str::from_utf8(file) else { return false };
    let mut lines =
        text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let is_known = |name: &str| COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(name.trim()));
    let has_plain_header = lines.next().is_some_and(|header| header.split(',').all(is_known));
    has_plain_header && !text.contains('"') && lines.count() == instances
}

/// Changes a transform by the least that lets it survive a CSV. One that came from a CSV stays.
pub(crate) fn as_it_reads_back(mut transform: Transform) -> Transform {
    let length = transform.rotation.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
    if (length - 1.0).abs() > 9e-6 {
        transform.rotation = Quat::from_array(transform.rotation).normalize().to_array();
    }
    Transform {
        position: transform.position.map(|meters| meters + 0.0),
        rotation: transform.rotation.map(|part| part + 0.0),
        scale: transform.scale.map(|factor| factor + 0.0),
        custom: 0,
        ..transform
    }
}

pub(crate) fn is_identical(a: &Transform, b: &Transform) -> bool {
    let bits = |one: &Transform| {
        (
            one.position.map(f64::to_bits),
            one.rotation.map(f32::to_bits),
            one.scale.map(f32::to_bits),
        )
    };
    a.id == b.id && bits(a) == bits(b)
}

/// The degrees by which an upright instance is turned.
pub(crate) fn rough_yaw(transform: &Transform) -> Option<f64> {
    let [x, y, z, w] = transform.rotation.map(f64::from);
    (x == 0.0 && z == 0.0).then(|| (2.0 * y.atan2(w).to_degrees()).rem_euclid(360.0))
}

/// The shortest `yaw` that gives exactly this rotation, if there is one.
fn exact_yaw(transform: &Transform) -> Option<f64> {
    let rough = rough_yaw(transform)?;
    let mut tries = (0..=7).map(|decimals| rounded(rough, decimals));
    tries.find(|&yaw| is_identical(&transform.with_yaw(yaw), transform))
}

/// Writes the instances with their ids, so that deleting one renumbers no other.
pub(crate) fn encode(transforms: &[Transform], has_heights: bool) -> Vec<u8> {
    let yaws: Option<Vec<_>> = transforms.iter().map(exact_yaw).collect();
    let is_even = transforms.iter().all(|&Transform { scale: [x, y, z], .. }| {
        x == y && y == z && f64::from(x) >= limits::SCALE[0]
    });
    let mut text = format!(
        "id,{},{},{}\n",
        if has_heights { "x,y,z" } else { "x,z" },
        if yaws.is_some() { "yaw" } else { "qx,qy,qz,qw" },
        if is_even { "scale" } else { "sx,sy,sz" },
    );
    for (index, Transform { id, position: [x, y, z], rotation, scale, .. }) in
        transforms.iter().enumerate()
    {
        _ = if has_heights {
            write!(text, "{id},{x},{y},{z}")
        } else {
            write!(text, "{id},{x},{z}")
        };
        match &yaws {
            Some(yaws) => _ = write!(text, ",{}", yaws[index]),
            None => rotation.iter().for_each(|part| _ = write!(text, ",{part}")),
        }
        scale.iter().take(if is_even { 1 } else { 3 }).for_each(|one| _ = write!(text, ",{one}"));
        text.push('\n');
    }
    text.into_bytes()
}
