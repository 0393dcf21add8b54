//! Finds and opens the variants of a mesh that has files.

use std::path::PathBuf;

use serde_json::{Value, json};
use sward_plants::Model;

use crate::document::{FromValue, NameOrNumber, Table};
use crate::mesh::Library;
use crate::world_file::assets::Assets;
use crate::{MeshDef, MeshFile, Variant};

/// A list of files, or one such list for each variant.
pub(super) enum Lods {
    Shared(Vec<String>),
    Each(Vec<Vec<String>>),
}

impl FromValue for Lods {
    fn expected() -> String {
        "a list of files, or one such list for each variant".to_owned()
    }

    fn schema() -> Value {
        json!({ "anyOf": [Vec::<String>::schema(), Vec::<Vec<String>>::schema()] })
    }

    fn from_value(value: &toml::de::DeValue<'_>) -> Option<Self> {
        Vec::from_value(value).map(Self::Shared).or_else(|| Vec::from_value(value).map(Self::Each))
    }
}

/// The keys of a mesh that say which shapes it has.
pub(super) struct Shapes {
    pub(super) file: Option<String>,
    pub(super) variants: Option<Vec<NameOrNumber>>,
    pub(super) lods: Option<Lods>,
    pub(super) def: MeshDef,
}

pub(super) struct Opener<'a, 'b> {
    pub(super) table: &'a Table<'a>,
    pub(super) assets: &'a mut Assets<'b>,
    pub(super) library: &'a mut Library<'b>,
}

impl Opener<'_, '_> {
    /// The file and the node of each variant.
    fn places(&mut self, shapes: &Shapes) -> Option<Vec<(PathBuf, Option<String>)>> {
        let Self { table, assets, library } = self;
        let (file, node) = (shapes.file.as_ref().map(|file| assets.path(file)), &shapes.def.node);
        let Some(names) = &shapes.variants else { return Some(vec![(file?, node.clone())]) };
        let mut places = Vec::new();
        for NameOrNumber(name) in names.iter().take(Model::MOST_VARIANTS + 1) {
            let Some(path) = &file else {
                places.push((assets.path(name), node.clone()));
                continue;
            };
            let nodes = assets.take(table, "variants", path, library.nodes_named(path, name))?;
            places.extend(nodes.into_iter().map(|node| (path.clone(), Some(node))));
        }
        if file.is_some() {
            table.refuse(
                &["node"],
                "is replaced by `variants`, which names the nodes of the `file`",
            );
        }
        if !(1..=Model::MOST_VARIANTS).contains(&places.len()) {
            let (count, most) = (places.len().max(names.len()), Model::MOST_VARIANTS);
            table.error(
                "variants",
                format!("`variants` names {count}, but a mesh needs from 1 to {most}"),
            );
            return None;
        }
        Some(places)
    }

    /// The files of each variant's levels.
    fn lods(&self, shapes: &Shapes, count: usize) -> Option<Vec<Vec<PathBuf>>> {
        let lists = match &shapes.lods {
            None => vec![Vec::new(); count],
            Some(Lods::Shared(files)) if count == 1 || shapes.file.is_some() => {
                vec![files.clone(); count]
            }
            Some(Lods::Each(lists)) if lists.len() == count => lists.clone(),
            Some(_) => {
                self.table.error(
                    "lods",
                    format!("`lods` needs a list of files for each of the {count} variants"),
                );
                return None;
            }
        };
        if lists.iter().any(|files| files.len() >= Model::MOST_LEVELS) {
            self.table
                .error("lods", format!("`lods` may have at most {} files", Model::MOST_LEVELS - 1));
            return None;
        }
        Some(
            lists
                .iter()
                .map(|files| files.iter().map(|file| self.assets.path(file)).collect())
                .collect(),
        )
    }

    /// Reports whatever keeps it from opening them all.
    pub(super) fn open(&mut self, shapes: &Shapes) -> Option<Vec<(Variant, MeshFile)>> {
        let (places, mut def) = (self.places(shapes)?, shapes.def.clone());
        let (lods, key) = (
            self.lods(shapes, places.len())?,
            if shapes.file.is_some() { "file" } else { "variants" },
        );
        let mut open_all = |def: &MeshDef| {
            let open = |((path, node), lods): (&(PathBuf, Option<String>), &Vec<PathBuf>)| {
                let def = MeshDef { node: node.clone(), ..def.clone() };
                let file =
                    self.assets.take(self.table, key, path, self.library.open(path, &def))?;
                Some((
                    Variant { path: path.clone(), def, fit: file.fit(), lods: lods.clone() },
                    file,
                ))
            };
            places.iter().zip(&lods).map(open).collect::<Option<Vec<_>>>()
        };
        let mut all = open_all(&def)?;
        // A `height` is that of the tallest, and the others keep their proportions.
        if def.height.is_some() && all.len() > 1 {
            let scale = all.iter().map(|(variant, _)| variant.fit.scale).fold(f64::MAX, f64::min);
            (def.height, def.scale) = (None, Some(scale));
            all = open_all(&def)?;
        }
        for (variant, path) in
            all.iter().flat_map(|(own, _)| own.lods.iter().map(move |path| (own, path)))
        {
            self.assets.take(self.table, "lods", path, self.library.open_level(path, variant))?;
        }
        Some(all)
    }
}
