//! Loading world files.

use std::mem::MaybeUninit;

use sward_io::{Look, WorldFile};
use sward_plants::Species;

use crate::abi::{
    Outcome, SwardResult, Text, answer, array, call, dispose, intern, invalid, lines, present,
    text, write_sized,
};
use crate::handles::SwardWorldFile;
use crate::types::{SwardMemoryFile, SwardMeshSource, SwardVec3};

fn boxed(file: WorldFile) -> Box<SwardWorldFile> {
    Box::new(SwardWorldFile { warnings: lines(&file.warnings), file })
}

/// Reads a world file from disk, along with the files that it refers to. If they have errors, it
/// fails with `SWARD_ERROR_FILE`, and the message lists every problem and where it is.
/// `out` receives the loaded file. Free it with `sward_world_file_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_load(
    path: Text,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    call(|| answer(out, || Ok(boxed(WorldFile::load(named!(text, path))?))))
}

/// Reads a world file from memory. `files` must contain the world file, whose path is `path`, and
/// every file that it refers to. You can free their bytes as soon as the call returns.
/// `out` receives the loaded file. Free it with `sward_world_file_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_file_from_memory(
    path: Text,
    files: *const SwardMemoryFile,
    files_count: usize,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    let each = |file: &SwardMemoryFile| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        Ok((named!(text, file.path), unsafe { named!(array, file.bytes, file.bytes_count) }))
    };
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let files = unsafe { named!(array, files, files_count) };
        let files = files.iter().map(each).collect::<Outcome<Vec<_>>>()?;
        answer(out, || Ok(boxed(WorldFile::from_memory(named!(text, path), files)?)))
    })
}

/// Frees a world file. Worlds that were created from it are not affected. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_destroy(file: Option<Box<SwardWorldFile>>) {
    dispose(file);
}

/// Gets the warnings about settings that are valid, but probably not what the author meant.
/// `out` receives one warning per line, or "" if there are none. The text is valid until the file
/// is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_warnings(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    call(|| answer(out, || Ok(Text::borrowed(&named!(present, file).warnings))))
}

/// Hashes everything in the file that decides what grows. Compare the hashes when a player joins,
/// to check that both machines have the same level.
/// `out` receives the same hash that `sward check` prints.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_inputs_digest(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, file).file.inputs_digest()?)))
}

/// Counts the file's meshes, so that you can list them with `sward_world_file_mesh`.
/// `out` receives the count.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_mesh_count(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, file).file.rules.meshes.len())))
}

/// Describes one of the file's meshes, so that you can find or import its asset. `index` starts at
/// 0, and must be less than `sward_world_file_mesh_count`.
/// `out` receives the description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_file_mesh(
    file: Option<&SwardWorldFile>,
    index: usize,
    out: *mut SwardMeshSource,
    out_size: usize,
) -> SwardResult {
    call(|| {
        let file = &named!(present, file).file;
        let meshes = &file.rules.meshes;
        let mesh = meshes.get(index).ok_or_else(|| {
            invalid(format!("`index` is {index}, but the file has {} meshes", meshes.len()))
        })?;
        let mut source = SwardMeshSource {
            name: intern(&mesh.name),
            path: Text::NULL,
            node: Text::NULL,
            plant: Text::NULL,
            scale: 1.0,
            pivot: SwardVec3::default(),
            bounds_min: mesh.bounds[0].into(),
            bounds_max: mesh.bounds[1].into(),
        };
        match file.looks.get(&mesh.name) {
            Some(Look::File { path, def, fit, .. }) => {
                source.path = intern(&path.to_string_lossy());
                source.node = def.node.as_deref().map_or(Text::NULL, intern);
                (source.scale, source.pivot) = (fit.scale, fit.pivot.into());
            }
            Some(Look::Plant(species)) => {
                let known = Species::ALL.iter().find(|(_, known)| known == species);
                source.plant = known.map_or(Text::NULL, |(name, _)| intern(name));
            }
            _ => {}
        }
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &source) }
    })
}
