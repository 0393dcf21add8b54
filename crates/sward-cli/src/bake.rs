//! `sward bake`.

use serde_json::json;
use sward::{Region, Transform};
use sward_io::Script;

use crate::args::BakeArgs;
use crate::outcome::{Failure, Report, counted};
use crate::output::{Group, Scene};

pub(crate) fn run(args: &BakeArgs) -> Result<Report, Failure> {
    let (mut world, script) = args.run.load(args.world.as_deref(), args.edits.as_deref())?;
    script.iter().try_for_each(|script| script.apply_all(&mut world.ground))?;
    let around = args.around.or(script.as_ref().and_then(Script::last_viewer));
    let region = match args.region {
        Some(rect) => Region::Rect(rect),
        None => Region::Around(around.unwrap_or(middle(&world.ground))),
    };

    let is_inside = |&Transform { position: [x, _, z], .. }: &Transform| {
        args.region.is_none_or(|[x0, z0, x1, z1]| (x0..x1).contains(&x) && (z0..z1).contains(&z))
    };
    let mut groups = Vec::new();
    for placed in std::mem::take(&mut world.placed) {
        let mut all = placed.preview(&world.rules, &world.ground)?;
        all.retain(|followed| is_inside(&followed.transform));
        let [shown, hidden] = [false, true].map(|hidden| {
            let these = all.iter().filter(|followed| followed.hidden.is_some() == hidden);
            these.map(|followed| followed.transform).collect()
        });
        groups.push(Group::new(placed.name, placed.mesh, shown, hidden));
    }

    let summary = Scene { file: &world, region, groups, live: None }.write(&args.run)?;
    let (seconds, threads) = (summary.total.scatter_time.as_secs_f64(), args.run.threads());
    let (simd, on_threads) = (args.run.simd().name(), counted(threads as u64, "thread", "threads"));
    let json = json!({
        "cells": summary.total.cells,
        "hidden": summary.total.hidden,
        "scatter_seconds": seconds,
        "simd": simd,
        "threads": threads,
    });
    let text = format!("Scattered in {seconds:.3} s on {on_threads} ({simd}).");
    Ok(summary.report(&world, &args.run, Report { text, json }))
}

/// Where the viewer is until something says otherwise.
pub(crate) fn middle(ground: &sward::Ground) -> [f64; 2] {
    ground.extent().map_or([0.0; 2], |[a, b]| [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0))
}
