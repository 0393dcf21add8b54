//! What a bake says when it is done.

use std::path::Path;

use serde_json::json;
use sward::{Layer, Simd};
use sward_io::WorldFile;

use super::pipeline::Tally;
use crate::check::describe;
use crate::outcome::{Report, counted, grouped, to_json};

pub(super) fn report(
    world: &WorldFile,
    mut layers: Vec<(&Layer, Tally)>,
    simd: Simd,
    threads: usize,
    output: Option<&Path>,
) -> Report {
    layers.sort_by_key(|(layer, _)| &layer.name);
    let mut total = Tally::default();
    for (_, tally) in &layers {
        total.add(tally);
        total.scatter_time += tally.scatter_time;
    }
    let (digest, seconds, simd) =
        (total.digest.to_string(), total.scatter_time.as_secs_f64(), simd.name());

    let width = layers.iter().map(|(layer, _)| layer.name.chars().count()).fold(5, usize::max);
    let line = |name: &str, cells: &str, instances: &str| {
        format!("{name:width$} {cells:>15} {instances:>15}\n")
    };
    let row =
        |name: &str, tally: &Tally| line(name, &grouped(tally.cells), &grouped(tally.instances));
    let mut text = line("Layer", "Cells", "Instances");
    text.extend(layers.iter().map(|(layer, tally)| row(&layer.name, tally)));
    text += &row("Total", &total);
    let on_threads = counted(threads as u64, "thread", "threads");
    text += &format!("\nScattered in {seconds:.3} s on {on_threads} ({simd}). Digest: {digest}\n");
    if total.instances == 0 {
        text += &format!("Nothing grows here. The ground is {}.\n", describe(&world.ground));
    }
    text.extend(output.map(|path| format!("Wrote {}\n", path.display())));

    let layers = layers.iter().map(|(layer, tally)| {
        json!({
            "name": layer.name,
            "key": layer.key(),
            "instances": tally.instances,
            "cells": tally.cells,
            "digest": tally.digest.to_string(),
        })
    });
    let json = json!({
        "ok": true,
        "instances": total.instances,
        "cells": total.cells,
        "digest": digest,
        "scatter_seconds": seconds,
        "simd": simd,
        "threads": threads,
        "layers": layers.collect::<Vec<_>>(),
        "problems": to_json(&world.warnings),
    });
    Report { text, json }
}
