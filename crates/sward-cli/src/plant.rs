//! `sward plant`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use sward::WindProfile;
use sward_io::{Diagnostic, MeshDef, MeshFile, MeshWind, WorldFile, did_you_mean};
use sward_plants::Model;

use crate::args::{PlantArgs, PlantSource};
use crate::outcome::{self, Failure, Report, counted, grouped};
use crate::output;

struct Plant {
    name: String,
    model: Model,
    profile: Option<Arc<WindProfile>>,
    /// The files that it is read from, which must not be overwritten.
    inputs: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

fn built_in_profile(name: &str) -> Result<WindProfile, Failure> {
    WindProfile::built_in(name).ok_or_else(|| {
        let names = WindProfile::BUILT_IN;
        Failure::Other(format!(
            "no wind profile is named {name:?}; --wind takes {}",
            names.join(", ")
        ))
    })
}

fn of_gltf(path: &Path, args: &PlantArgs) -> Result<Plant, Failure> {
    let mut def = MeshDef::default();
    (def.node, def.height) = (args.node.clone(), args.height);
    let file = MeshFile::open(path, &def)?;
    let wind =
        args.wind.clone().map(MeshWind::Named).map_or_else(|| file.wind(), |own| Ok(Some(own)))?;
    let profile = match wind {
        Some(MeshWind::Named(name)) => built_in_profile(&name)?,
        Some(MeshWind::Own(profile)) => *profile,
        _ => WindProfile::broadleaf(),
    };
    Ok(Plant {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        model: file.model(&profile, Default::default())?,
        profile: Some(profile.into()),
        inputs: file.files().to_vec(),
        warnings: file.warnings().to_vec(),
    })
}

fn of_world(path: &Path, name: &str) -> Result<Plant, Failure> {
    let file = WorldFile::load(path)?;
    let Some((mesh, model)) = file.rules.mesh(name).zip(file.model(name)) else {
        let hint = did_you_mean(name, file.rules.meshes.iter().map(|mesh| &*mesh.name));
        return Err(Failure::Other(format!("{} has no mesh named {name:?}{hint}", path.display())));
    };
    let (name, profile) = (name.to_owned(), mesh.wind.clone());
    Ok(Plant { name, model: model?, profile, inputs: file.files, warnings: file.warnings })
}

fn check_index(flag: &str, index: usize, count: usize, what: [&str; 2]) -> Result<(), Failure> {
    match index < count {
        true => Ok(()),
        false => {
            let count = counted(count as u64, what[0], what[1]);
            Err(Failure::Other(format!("{flag} is {index}, but the plant has {count}, from 0")))
        }
    }
}

pub(crate) fn run(args: &PlantArgs) -> Result<Report, Failure> {
    let Plant { name, model, profile, inputs, warnings } = match &args.source {
        PlantSource::BuiltIn(name, species) => Plant {
            name: (*name).to_owned(),
            model: species.model(args.seed.unwrap_or(0)),
            profile: species.mesh(*name).wind,
            inputs: Vec::new(),
            warnings: Vec::new(),
        },
        PlantSource::Gltf(path) => of_gltf(path, args)?,
        PlantSource::World(path) => of_world(path, args.mesh.as_deref().unwrap_or_default())?,
    };
    outcome::show(&warnings);
    // The simplifier is C++, which a build for a server leaves out.
    #[cfg(feature = "graphics")]
    let model = {
        let mut model = model;
        model.add_levels();
        model
    };
    check_index("--variant", args.variant, model.variants.len(), ["variant", "variants"])?;
    let (levels, profile) = (&model.variants[args.variant][..], profile.as_deref());
    let (bytes, written) = match args.level {
        Some(level) => {
            check_index("--level", level, levels.len(), ["level", "levels"])?;
            (
                sward_io::model_to_glb(&name, &levels[level], &model.materials, profile),
                &levels[level..=level],
            )
        }
        None => (sward_io::plant_to_glb(&name, &model, args.variant, profile), levels),
    };
    output::file::write(&args.output, &inputs, |file| file.write_all(&bytes))?;

    let counts = Vec::from_iter(written.iter().map(|level| level.triangle_count() as u64));
    let has_impostor = args.level.is_none() && levels[levels.len() - 1].least_pixels > 0.0;
    let mut text =
        format!("Wrote {}, with {} triangles.\n", args.output.display(), grouped(counts[0]));
    if counts.len() > 1 {
        let coarser = Vec::from_iter(counts[1..].iter().map(|&count| grouped(count))).join(", ");
        let impostor = if has_impostor { ", and then an impostor" } else { "" };
        text += &format!("Its coarser levels of detail have {coarser}{impostor}.\n");
    }
    let json = json!({
        "ok": true,
        "triangles": counts[0],
        "vertices": written[0].vertices.len(),
        "lod_triangles": counts[1..],
        "impostor": has_impostor,
        "variants": model.variants.len(),
        "problems": outcome::to_json(&warnings),
    });
    Ok(Report { text, json })
}
