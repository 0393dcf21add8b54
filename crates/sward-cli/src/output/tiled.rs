//! Writes a scene as one file for each tile. Only one tile's instances are in memory at a time.

use std::io;
use std::path::PathBuf;

use serde_json::json;
use sward::Region;

use super::pass::Pass;
use super::scene::Textures;
use super::summary::Summary;
use super::tile_files::TileFiles;
use super::tiling::Tiling;
use super::{Progress, Scene};
use crate::args::{Output, RunArgs};
use crate::extent::describe;
use crate::outcome::Failure;

impl Scene<'_> {
    pub(super) fn write_tiles(
        &self,
        tiling: Tiling,
        Output { path, format }: &Output,
        args: &RunArgs,
        inputs: &[PathBuf],
    ) -> Result<Summary, Failure> {
        let tiles = tiling.tiles(self.world, &self.groups)?;
        if tiles.is_empty() {
            let ground = describe(&self.file.ground);
            return Err(Failure::Other(format!("the region has no tiles: the ground is {ground}")));
        }
        let (mut files, mut textures) = (TileFiles::new(path, inputs)?, Textures::of(path, inputs));
        tiles
            .iter()
            .filter(|(_, tile)| tile.has_ground)
            .try_for_each(|(&key, _)| files.check(key))?;

        let (csv, unseen) = (self.csv(args.axes), Progress::unseen());
        let mut summary = Summary::of(Vec::new(), self.source);
        Progress::during("Growing", tiles.len() as u64, |progress| {
            for (key, tile) in tiles {
                let rect = tiling.rect(key);
                let scene = self.within(Region::Rect(rect), tile.placed)?;
                let counted = (!tile.has_ground).then(|| Pass::new(&scene, args, &unseen).count());
                match counted.transpose().map_err(|error| Failure::writing(path, error))? {
                    Some(part) if part.total.instances == 0 => summary.add(&part),
                    _ => files.add(key, |file| {
                        scene.check_size(args, &unseen)?;
                        let pass = Pass::new(&scene, args, &unseen);
                        let part = pass.write(*format, csv, &mut textures, file)?;
                        summary.add(&part);
                        let (instances, digest) = (part.total.instances, part.total.digest);
                        let digest = digest.to_string();
                        io::Result::Ok(
                            json!({ "region": rect, "instances": instances, "digest": digest }),
                        )
                    })?,
                }
                progress.advance(1);
            }
            Ok::<_, Failure>(())
        })?;

        summary.tiles = Some(files.commit(json!({
            "meters": tiling.meters,
            "instances": summary.total.instances,
            "digest": summary.total.digest.to_string(),
        }))?);
        Ok(summary)
    }
}
