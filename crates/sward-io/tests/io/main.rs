//! The readers, through their public API.

mod deriving;
mod feet;
mod following;
mod frozen;
mod heightmaps;
mod levels;
mod meshes;
mod models;
mod placed_csv;
mod resuming;
mod shaping;
mod surfaces;
mod surveys;
mod unreal;
mod wind;
mod world_files;

use std::path::PathBuf;

use tempfile::TempDir;

fn write(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, contents).unwrap();
    path
}

fn open_mesh(path: impl AsRef<std::path::Path>) -> Result<sward_io::MeshFile, sward_io::Error> {
    sward_io::MeshFile::open(path, &Default::default())
}

/// Each file of a folder of real data, with what independent readers found in it.
fn expected(folder: &str) -> Option<Vec<(PathBuf, serde_json::Value)>> {
    let folder = sward_scenes::shared(folder)?;
    let text = std::fs::read(folder.join("expected.json")).unwrap();
    let all: serde_json::Value = serde_json::from_slice(&text).unwrap();
    Some(
        all["files"]
            .as_object()?
            .iter()
            .map(|(name, facts)| (folder.join(name), facts.clone()))
            .collect(),
    )
}
