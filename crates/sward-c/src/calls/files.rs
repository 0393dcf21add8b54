//! World files.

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

/// Reads a world file and the files that it names. The error lists every problem, with its place.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_load(
    path: Text,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    call(|| answer(out, || Ok(boxed(WorldFile::load(named!(text, path))?))))
}

/// The same from files in memory, among which `path` is the world file. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_file_from_memory(
    path: Text,
    files: *const SwardMemoryFile,
    files_count: usize,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    let each = |file: &SwardMemoryFile| {
        // SAFETY: the header's rule for arrays.
        Ok((named!(text, file.path), unsafe { named!(array, file.bytes, file.bytes_count) }))
    };
    call(|| {
        // SAFETY: the header's rule for arrays.
        let files = unsafe { named!(array, files, files_count) };
        let files = files.iter().map(each).collect::<Outcome<Vec<_>>>()?;
        answer(out, || Ok(boxed(WorldFile::from_memory(named!(text, path), files)?)))
    })
}

/// Frees it. Worlds that started from it go on. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_destroy(file: Option<Box<SwardWorldFile>>) {
    dispose(file);
}

/// What is accepted but probably not meant, as text that lasts as long as the file. Empty if nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_warnings(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    call(|| answer(out, || Ok(Text::borrowed(&named!(present, file).warnings))))
}

/// A digest of all that decides what grows, as `sward check` prints it: for peers to compare at a join.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_inputs_digest(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, file).file.inputs_digest()?)))
}

/// How many meshes it has.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_mesh_count(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, file).file.rules.meshes.len())))
}

/// One of its meshes, counted from 0.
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
        // SAFETY: the header's rule for sized structs.
        unsafe { write_sized(out, out_size, &source) }
    })
}
