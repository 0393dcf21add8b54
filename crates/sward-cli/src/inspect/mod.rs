//! `sward inspect`.

mod findings;
mod preview;
mod save;

use std::path::Path;

use findings::{Findings, few, names};
use serde_json::{Value, json};
use sward_io::{Contents, DataTable, Heightmap, MeshDef, MeshFile, MeshWind, Survey};

use crate::args::{HeightmapArgs, InspectArgs};
use crate::outcome::{self, Failure, Report, counted, grouped};
use crate::output;

fn heightmap(args: &InspectArgs) -> Result<Findings, Failure> {
    let mut heightmap = Heightmap::open(&args.file, args.reading.def())?;
    let (survey, [width, height], spacing) =
        (Survey::of(&mut heightmap)?, heightmap.size(), heightmap.spacing());
    let mut lines = vec![format!("{}, {width} by {height} samples", heightmap.description())];
    lines.push(match (survey.range, survey.usual_range()) {
        (Some([min, max]), [low, high]) => format!(
            "Values: {} to {}, and nearly all from {} to {}",
            min as f32, max as f32, low as f32, high as f32
        ),
        (None, _) => "Values: none".to_owned(),
    });
    if !heightmap.has_height_unit() {
        let note =
            "It does not say what they stand for: without `height`, they are taken as meters";
        lines.push(note.to_owned());
    }
    lines.push(format!("Holes: {}", grouped(survey.holes)));
    lines.push(match &spacing {
        Ok([x, z]) => format!(
            "Spacing: {x} by {z} m, so it covers {:.0} by {:.0} m",
            x * f64::from(width - 1),
            z * f64::from(height - 1)
        ),
        Err(error) => format!("Spacing: unknown: {}", error.diagnostics[0].message),
    });
    let spacing = spacing.ok();
    if let Some(path) = &args.output {
        output::file::write(path, &heightmap.files(), |file| {
            preview::draw(&survey, [width, height], spacing).write_png(file)
        })?;
        lines.push(format!("Wrote {}", path.display()));
    }
    let ([min, max], description) =
        ([0, 1].map(|end| survey.range.map(|range| range[end])), heightmap.description());
    let json = json!({ "format": description, "width": width, "height": height, "min": min, "max": max, "holes": survey.holes, "spacing": spacing });
    Ok(Findings { kind: "heightmap", lines, json, warnings: heightmap.warnings().to_vec() })
}

fn mesh(args: &InspectArgs) -> Result<Findings, Failure> {
    let mut def = MeshDef::default();
    def.node = args.node.clone();
    let file = MeshFile::open(&args.file, &def)?;
    let (summary, bounds @ [low, high]) = (file.summary()?, file.bounds());
    let spanned = |[low, high]: [[f64; 3]; 2]| {
        let [x, y, z] = [0, 1, 2].map(|axis| (high[axis] - low[axis]) as f32);
        format!("{x} by {y} by {z} m, from {low:?} to {high:?}")
    };
    let mut lines = vec![
        format!("a glTF with {}", counted(summary.triangles, "triangle", "triangles")),
        format!("Box: {}", spanned(bounds)),
    ];
    let nodes = Value::from_iter(summary.nodes.iter().map(|(index, name, depth)| {
        let is_left_out = summary.left_out.contains(index);
        json!({ "index": index, "name": name, "depth": depth, "left_out": is_left_out })
    }));
    let mut json = json!({ "bounds_min": low, "bounds_max": high, "triangles": summary.triangles, "nodes": nodes });
    if let Some((copies, triangles, bounds @ [low, high])) = summary.instanced {
        let (count, span) = (counted(copies, "copy", "copies"), spanned(bounds));
        lines.push(format!("Instanced: {count} with {} triangles, {span}", grouped(triangles)));
        (json["instances"], json["instanced_triangles"]) = (copies.into(), triangles.into());
        (json["instanced_bounds_min"], json["instanced_bounds_max"]) = (json!(low), json!(high));
    }
    lines.extend(file.wind()?.map(|wind| match wind {
        MeshWind::Named(name) => format!("Wind: the profile {name:?}"),
        _ => "Wind: a profile of its own".to_owned(),
    }));
    if !summary.lod_triangles.is_empty() {
        let counts = Vec::from_iter(summary.lod_triangles.iter().map(|&count| grouped(count)));
        lines.push(format!("Coarser levels of detail: {} triangles", counts.join(", ")));
    }
    lines.extend(file.collider().map(|solid| match solid {
        sward::Solid::Capsule { radius, .. } => {
            format!("Collision mesh: a capsule of radius {radius:.2} m")
        }
        _ => "Collision mesh: a box".to_owned(),
    }));
    if !summary.materials.is_empty() {
        lines.push("Materials:".to_owned());
        lines.extend(few(summary
            .materials
            .iter()
            .enumerate()
            .map(|(at, name)| format!("  {at} {name:?}"))));
    }
    (json["lod_triangles"], json["materials"]) =
        (json!(summary.lod_triangles), json!(summary.materials));
    lines.push("Nodes:".to_owned());
    lines.extend(few(summary.nodes.iter().map(|(index, name, depth)| {
        let note = if summary.left_out.contains(index) { " (left out)" } else { "" };
        format!("{:1$}{index} {name:?}{note}", "", 2 + 2 * depth.min(&20))
    })));
    Ok(Findings { kind: "mesh", lines, json, warnings: file.warnings().to_vec() })
}

fn table(path: &Path) -> Result<Findings, Failure> {
    let table = DataTable::read(path)?;
    let (rows, fields, role) = (table.row_names(), table.fields(), table.role());
    let which = role.map_or("not one of the HexaSpawner plugin's tables".to_owned(), |role| {
        format!("the HexaSpawner plugin's {role} table")
    });
    let count = counted(rows.len() as u64, "row", "rows");
    let lines = vec![
        format!("an Unreal DataTable with {count}, which is {which}"),
        format!("Rows: {}", names(&rows)),
        format!("Fields: {}", names(&fields)),
    ];
    let json = json!({ "rows": rows.len(), "row_names": rows, "fields": fields, "role": role });
    Ok(Findings { kind: "table", lines, json, warnings: Vec::new() })
}

fn placed(path: &Path) -> Result<Findings, Failure> {
    let read = sward_io::read_placed_csv(path)?;
    let corner = |pick: fn(f64, f64) -> f64| {
        let positions = read.transforms.iter().map(|one| one.position);
        positions.reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])))
    };
    let (count, low, high) = (read.transforms.len() as u64, corner(f64::min), corner(f64::max));
    let mut lines =
        vec![format!("a CSV with {}", counted(count, "placed instance", "placed instances"))];
    lines.extend(low.zip(high).map(|(low, high)| format!("Pivots: from {low:?} to {high:?}")));
    let json = json!({ "instances": count, "bounds_min": low, "bounds_max": high });
    Ok(Findings { kind: "placed", lines, json, warnings: read.warnings })
}

pub(crate) fn run(args: &InspectArgs) -> Result<Report, Failure> {
    let (path, has_flags) = (&args.file, args.reading != HeightmapArgs::default());
    let refuse = |cause: &str| Err(Failure::Other(format!("{} {cause}", path.display())));
    // What is of no known kind gets the heightmap reader's advice.
    let contents = Contents::of(path)?.unwrap_or(Contents::Heightmap);
    let Findings { kind, lines, json: own, warnings } = match contents {
        _ if contents != Contents::Gltf && args.node.is_some() => {
            return refuse("is not a glTF file, which --node is for");
        }
        _ if contents != Contents::Save && args.removals => {
            return refuse("is not a save, which --removals is for");
        }
        Contents::Heightmap => heightmap(args).map_err(|mut failure| {
            if let Failure::Input(error) = &mut failure {
                error.diagnostics.iter_mut().for_each(HeightmapArgs::reword);
            }
            failure
        }),
        _ if has_flags || args.output.is_some() => {
            return refuse("is not a heightmap, which those flags are for");
        }
        Contents::Gltf => mesh(args),
        Contents::Table => table(path),
        Contents::Placed => placed(path),
        Contents::Save => save::findings(path, args.removals),
        _ => return refuse("is a world file or a script; `sward check` reads a world"),
    }?;
    outcome::show(&warnings);
    let mut json = json!({ "ok": true, "kind": kind });
    own.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
    json["problems"] = outcome::to_json(&warnings);
    Ok(Report { text: format!("{} is {}\n", path.display(), lines.join("\n")), json })
}
