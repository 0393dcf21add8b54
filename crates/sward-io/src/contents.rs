//! Tells what a file holds.

use std::io::Read;
use std::path::Path;

use crate::Error;
use crate::files::storage::{Storage, extension};
use crate::heightmap::Format;

/// The kind of a file, which says what reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// For [`Heightmap`](crate::Heightmap).
    Heightmap,
    /// For [`MeshFile`](crate::MeshFile).
    Gltf,
    /// For [`DataTable`](crate::DataTable).
    Table,
    /// For [`read_placed_csv`](crate::read_placed_csv).
    Placed,
    /// For [`load_save`](crate::load_save).
    Save,
    /// For [`WorldFile`](crate::WorldFile) or [`Script`](crate::Script).
    Toml,
}

impl Contents {
    /// By its first bytes and its name, if either tells. A pattern of tiles is a heightmap.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let (path, mut start) = (path.as_ref(), Vec::new());
        if !path.exists() && path.to_string_lossy().contains(['*', '{']) {
            return Ok(Some(Self::Heightmap));
        }
        let read = Storage::Disk.open(path)?.file.take(1 << 16).read_to_end(&mut start);
        read.map_err(|error| Error::unreadable(path, error))?;
        let (extension, (text, ..)) = (extension(path), encoding_rs::UTF_8.decode(&start));
        let is_table = text.trim_start_matches('"').starts_with("---");
        Ok(Some(match &*extension {
            _ if Format::of(&extension, &start).is_some() => Self::Heightmap,
            _ if start.starts_with(b"SwSv") => Self::Save,
            _ if start.starts_with(b"glTF") || crate::mesh::is_gltf(path) => Self::Gltf,
            "toml" => Self::Toml,
            _ if !is_table && crate::placed_csv::has_header(&text) => Self::Placed,
            "json" | "csv" | "tsv" => Self::Table,
            _ => return Ok(None),
        }))
    }
}
