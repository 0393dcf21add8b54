//! A scene as a GLB.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;
use sward_plants::Level;

use super::gathering::{Export, Square};
use crate::mesh::{Glb, Library};
use crate::{Look, Variant};

impl Export<'_> {
    /// Writes a `.glb` file with `EXT_mesh_gpu_instancing`. Each layer or group is a node, with
    /// children named as in "forest: pine". There is one for each variant in each square of the ground,
    /// and a square has at most about 500,000 triangles.
    pub fn write_glb(&self, file: &mut dyn Write) -> io::Result<()> {
        self.glb(false, file)
    }

    /// Writes a `.glb` file with a node for each instance, for importers that lack
    /// `EXT_mesh_gpu_instancing`. Each node has its id as `sward_id` in its `extras`. The limit is
    /// 2 million instances.
    pub fn write_plain_glb(&self, file: &mut dyn Write) -> io::Result<()> {
        Self::check_count(self.count as u64, true)?;
        self.glb(true, file)
    }

    /// Adds the finest level of each variant of a mesh, and returns their indices and their triangles.
    fn add_mesh(&self, glb: &mut Glb, name: &str) -> io::Result<(Vec<usize>, Vec<u64>)> {
        let profile = self.profile(name);
        let added: (Vec<usize>, _) = match self.world.looks.get(name) {
            // Unchanged materials are copied as they are, with all that Sward does not read.
            Some(Look::File { variants, colors, materials, .. }) if materials.is_empty() => {
                let mut library = Library::new(&self.world.storage);
                let copy = |Variant { path, def, .. }: &Variant| {
                    let file = library.open(path, def)?;
                    Ok((glb.transplant(name, &file, profile, *colors)?, file.triangle_count()?))
                };
                let copied = variants.iter().map(copy).collect::<Result<_, crate::Error>>();
                copied.map_err(|error| io::Error::other(error.summary()))?
            }
            _ => {
                let model = self.model(name)?;
                let materials = glb.materials(name, &model.materials);
                let add = |levels: &Vec<Level>| {
                    let mesh = glb.level(name, &levels[0], &materials, profile.is_some());
                    (mesh, levels[0].triangle_count() as u64)
                };
                model.variants.iter().map(add).collect()
            }
        };
        if let Some(profile) = profile {
            added.0.iter().for_each(|&mesh| glb.set_profile(mesh, profile));
        }
        Ok(added)
    }

    fn glb(&self, is_plain: bool, file: &mut dyn Write) -> io::Result<()> {
        let (mut glb, mut top) = (Glb::default(), Vec::new());
        let (mut meshes, mut triangles) = (BTreeMap::new(), BTreeMap::new());
        for name in self.meshes() {
            let (indices, counts) = self.add_mesh(&mut glb, name)?;
            meshes.insert(name, indices);
            triangles.insert(name, counts);
        }
        for (layer, squares) in self.squares(&triangles) {
            let mut children = Vec::new();
            for Square { origin, kinds } in squares {
                for ((mesh, variant), all) in kinds {
                    let (name, mesh) = (format!("{layer}: {mesh}"), meshes[mesh][variant]);
                    match is_plain {
                        true => children.extend(all.iter().map(|one| glb.plain(&name, mesh, one))),
                        false => children.push(glb.instanced(&name, mesh, origin, &all)),
                    }
                }
            }
            top.push(glb.node(&json!({ "name": layer, "children": children })));
        }
        if let Some((model, origin)) = &self.terrain {
            let materials = glb.materials("terrain", &model.materials);
            let mesh = glb.level("terrain", &model.variants[0][0], &materials, false);
            top.push(glb.node(&json!({ "name": "terrain", "mesh": mesh, "translation": origin })));
        }
        glb.write(&top, file)
    }
}
