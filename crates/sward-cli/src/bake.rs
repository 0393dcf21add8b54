//! `sward bake`.

use serde_json::json;
use sward::Region;
use sward_io::Script;

use crate::args::BakeArgs;
use crate::outcome::{Failure, Report, counted};
use crate::output::{Group, Scene, Source};

pub(crate) fn run(args: &BakeArgs) -> Result<Report, Failure> {
    let (mut file, world, script) =
        args.run.inputs.play(args.world.as_deref(), args.edits.as_deref())?;
    let around = args.around.or(script.as_ref().and_then(Script::last_viewer));
    let region = match args.region {
        Some(rect) => Region::Rect(rect),
        None => Region::Around(around.unwrap_or(middle(world.ground()))),
    };

    let mut groups = Vec::new();
    for (id, group) in world.placed_groups() {
        let all = world.preview_placed(id, region)?;
        let [shown, hidden] = [false, true].map(|hidden| {
            let these = all.iter().filter(|followed| followed.hidden.is_some() == hidden);
            these.map(|followed| followed.transform).collect()
        });
        groups.push(Group::new(&group, shown, hidden));
    }

    (file.rules, file.ground) = (world.rules(), world.ground().clone());
    let source = if args.rejections { Source::GrownWithRejections } else { Source::Grown };
    let summary = Scene { file: &file, world: &world, region, groups, source }.write(&args.run)?;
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
    Ok(summary.report(&file, &args.run, Report { text, json }))
}

/// Where the viewer is until something says otherwise.
pub(crate) fn middle(ground: &sward::Ground) -> [f64; 2] {
    ground.extent().map_or([0.0; 2], |[x0, z0, x1, z1]| [(x0 + x1) / 2.0, (z0 + z1) / 2.0])
}
