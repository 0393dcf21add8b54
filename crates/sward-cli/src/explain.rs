//! `sward explain`.

use serde_json::json;
use sward::Explanation;

use crate::args::{ExplainArgs, Point};
use crate::outcome::{Failure, Report, to_json};

pub(crate) fn run(args: &ExplainArgs) -> Result<Report, Failure> {
    let (file, world, _) = args.inputs.play(args.world.as_deref(), args.edits.as_deref())?;
    let (layers, at) = match args.at {
        Point::FromAbove(point) => (world.explain(point)?, point.to_vec()),
        Point::InSpace(position) => (world.explain_at(position)?, position.to_vec()),
    };
    let one =
        |Explanation { layer, key, id, pivot, height, mesh, rejections, .. }: &Explanation| {
            let rejections: Vec<_> = rejections
            .iter()
            .map(|rejection| json!({ "rule": rejection.cause.key(), "message": rejection.message }))
            .collect();
            // As text, since many readers of JSON would round it.
            let mut json = json!({ "name": layer, "key": key, "id": id.to_string(), "pivot": pivot, "grows": mesh.is_some(), "mesh": mesh, "rejections": rejections });
            height.iter().for_each(|&height| json["height"] = height.into());
            json
        };
    let json = json!({ "ok": true, "at": at, "layers": layers.iter().map(one).collect::<Vec<_>>(), "problems": to_json(&file.warnings) });
    let text = layers.iter().map(|layer| format!("{layer}\n")).collect();
    let text = if layers.is_empty() { "The world has no layers.\n".to_owned() } else { text };
    Ok(Report { text, json })
}
