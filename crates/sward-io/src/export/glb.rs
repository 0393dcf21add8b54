//! A scene as a GLB.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use super::gathering::{Export, Square};
use crate::mesh::Glb;
use crate::{Look, MeshFile};

impl Export<'_> {
    /// Writes a `.glb` file with `EXT_mesh_gpu_instancing`. Each layer or group is a node, with
    /// children named as in "forest: pine".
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

    /// Adds each variant of a mesh.
    fn add_mesh(&self, glb: &mut Glb, name: &str) -> io::Result<Vec<usize>> {
        if let Some(Look::File { path, def, colors, .. }) = self.world.looks.get(name) {
            let file = MeshFile::open_in(&self.world.storage, path, def);
            let copied = file.and_then(|file| glb.transplant(name, &file, *colors));
            return Ok(vec![copied.map_err(|error| io::Error::other(error.summary()))?]);
        }
        let model = self.model(name)?;
        let materials = glb.materials(name, &model.materials);
        let finest = model.variants.iter().map(|levels| &levels[0]);
        Ok(finest.map(|level| glb.level(name, level, &materials, false)).collect())
    }

    fn glb(&self, is_plain: bool, file: &mut dyn Write) -> io::Result<()> {
        let (mut glb, mut meshes, mut top) = (Glb::default(), BTreeMap::new(), Vec::new());
        for name in self.meshes() {
            meshes.insert(name, self.add_mesh(&mut glb, name)?);
        }
        for (layer, squares) in self.squares(|mesh| meshes[mesh].len()) {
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
