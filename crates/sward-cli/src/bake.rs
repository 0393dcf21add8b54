//! `sward bake`.

use std::collections::BTreeSet;

use serde_json::json;
use sward::{Region, World, limits};
use sward_io::{Script, did_you_mean};

use crate::args::BakeArgs;
use crate::extent::{is_groundless, middle};
use crate::outcome::{Failure, Report, counted};
use crate::output::{Group, Scene, Source};

pub(crate) fn run(args: &BakeArgs) -> Result<Report, Failure> {
    let (mut file, world, script) =
        args.run.inputs.play(args.world.as_deref(), args.edits.as_deref())?;
    let around = args.around.or(script.as_ref().and_then(Script::last_viewer));
    let around = Region::Around(around.unwrap_or(middle(&world)));
    let region = match (args.region, args.tiles) {
        (Some(rect), _) => Region::Rect(rect),
        (None, None) => around,
        (None, Some(_)) if world.ground().extent().is_none() && !is_groundless(world.ground()) => {
            return Err(Failure::Other("on endless ground, --tiles needs a --region".to_owned()));
        }
        (None, Some(_)) => Region::Rect([-1.0, -1.0, 1.0, 1.0].map(|to| to * limits::COORDINATE)),
    };
    let chosen = chosen(&args.layers, &world)?;
    let is_chosen = |name: &str| chosen.is_empty() || chosen.contains(name);

    let mut groups = Vec::new();
    for (id, group) in world.placed_groups().filter(|(_, group)| is_chosen(group.name())) {
        let all = world.preview_placed(id, region)?;
        let [shown, hidden] = [false, true].map(|hidden| {
            let these = all.iter().filter(|followed| followed.hidden.is_some() == hidden);
            these.map(|followed| followed.transform).collect()
        });
        groups.push(Group::new(&group, shown, hidden));
    }

    (file.rules, file.ground) = (world.rules(), world.ground().clone());
    let source = if args.rejections { Source::GrownWithRejections } else { Source::Grown };
    // The limit on cells is for the chosen layers, and for one tile.
    let preview = world.preview(&file.rules, around)?.with_simd(args.run.simd());
    let preview = preview.with_layers(|layer| is_chosen(&layer.name));
    let preview = if args.tiles.is_some() { preview } else { preview.with_region(region)? };
    let scene = Scene { file: &file, world: &world, region, preview, groups, source };
    let summary = scene.write(&args.run, args.tiles)?;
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

/// The names of the layers and groups that `--layers` lists, by name or by key.
fn chosen(lists: &[String], world: &World) -> Result<BTreeSet<String>, Failure> {
    let rules = world.rules();
    let groups = Vec::from_iter(world.placed_groups().map(|(_, group)| group.name().to_owned()));
    let names = || rules.layers.iter().map(|layer| &layer.name).chain(&groups).map(String::as_str);
    let find = |word: &str| {
        let by_key = || rules.layers.iter().find(|layer| layer.key() == word);
        names().find(|&name| name == word).or_else(|| by_key().map(|layer| &*layer.name))
    };
    let mut chosen = BTreeSet::new();
    for list in lists {
        // A name may itself have a comma.
        let words = if find(list).is_some() { vec![&**list] } else { list.split(',').collect() };
        for word in words {
            let Some(name) = find(word).or_else(|| find(word.trim())) else {
                let hint = did_you_mean(word, names());
                let cause = format!("the world has no layer, placed group or row named {word:?}");
                return Err(Failure::Other(format!("--layers: {cause}{hint}")));
            };
            if rules.layers.iter().any(|layer| layer.name == name && !layer.enabled) {
                return Err(Failure::Other(format!("--layers: the layer {name:?} is not enabled")));
            }
            chosen.insert(name.to_owned());
        }
    }
    Ok(chosen)
}
