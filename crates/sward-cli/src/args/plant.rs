//! The flags of `plant`.

use std::path::PathBuf;

use clap::Args;
use sward_plants::Species;

use super::values::{extension, within};

#[derive(Clone)]
pub(crate) enum PlantSource {
    BuiltIn(&'static str, Species),
    Gltf(PathBuf),
    World(PathBuf),
}

#[derive(Args)]
pub(crate) struct PlantArgs {
    /// A built-in plant such as oak, a glTF file, or a world file with --mesh
    #[arg(value_name = "PLANT", value_parser = source)]
    pub(crate) source: PlantSource,
    /// The mesh of the world file to write, with all its keys
    #[arg(long, value_name = "NAME")]
    pub(crate) mesh: Option<String>,
    /// The node of the glTF file, by name or number [default: its whole scene]
    #[arg(long, value_name = "NODE")]
    pub(crate) node: Option<String>,
    /// Scale the glTF file to this height
    #[arg(long, value_name = "METERS", allow_hyphen_values = true, value_parser = within([0.001, sward::limits::MESH_REACH]))]
    pub(crate) height: Option<f64>,
    /// The glTF file's wind: broadleaf, conifer, bush or grass [default: its own, or broadleaf]
    #[arg(long, value_name = "PROFILE")]
    pub(crate) wind: Option<String>,
    /// The seed of a built-in plant. A world's plants come from its own [default: 0]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub(crate) seed: Option<u64>,
    /// Which of its shapes, from 0. A built-in plant has three
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) variant: usize,
    /// Write only this level of detail, where 0 is the finest [default: all, and an impostor]
    #[arg(long, value_name = "N")]
    pub(crate) level: Option<usize>,
    /// The file to write (.glb)
    #[arg(short, long, value_name = "FILE", value_parser = glb)]
    pub(crate) output: PathBuf,
}

impl PlantArgs {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        let is_for_gltf = self.node.is_some() || self.height.is_some() || self.wind.is_some();
        match self.source {
            PlantSource::World(_) if self.mesh.is_none() => Some("a world file needs --mesh NAME"),
            PlantSource::BuiltIn(..) | PlantSource::Gltf(_) if self.mesh.is_some() => {
                Some("--mesh is for a world file")
            }
            PlantSource::BuiltIn(..) | PlantSource::World(_) if is_for_gltf => {
                Some("--node, --height and --wind are for a glTF file")
            }
            PlantSource::Gltf(_) | PlantSource::World(_) if self.seed.is_some() => {
                Some("--seed is for a built-in plant")
            }
            PlantSource::BuiltIn(..) if self.variant.max(self.level.unwrap_or(0)) > 2 => {
                Some("a built-in plant's --variant and --level go from 0 to 2")
            }
            _ => None,
        }
    }
}

fn source(text: &str) -> Result<PlantSource, String> {
    let species = Species::ALL.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    match (species, &*extension(text)) {
        (Some(&(name, species)), _) => Ok(PlantSource::BuiltIn(name, species)),
        (_, "glb" | "gltf") => Ok(PlantSource::Gltf(text.into())),
        (_, "toml") => Ok(PlantSource::World(text.into())),
        _ => {
            let names = Vec::from_iter(Species::ALL.iter().map(|(name, _)| *name));
            Err(format!(
                "it is no .glb, .gltf or .toml file, and the plants are {}",
                names.join(", ")
            ))
        }
    }
}

fn glb(text: &str) -> Result<PathBuf, String> {
    (extension(text) == "glb")
        .then(|| text.into())
        .ok_or_else(|| "the extension must be .glb".to_owned())
}
