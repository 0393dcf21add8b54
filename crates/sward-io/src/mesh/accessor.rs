//! Reads a glTF accessor with every offset checked: strided, sparse or quantized.
//!
//! The `gltf` crate's own reader panics on a damaged file, and reads no quantized positions.

use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::document::Document;

/// The most elements in an accessor that has no buffer to bound them.
const MOST_IMPLIED: u64 = 1 << 24;

/// Elements of `N` components each, in a buffer view.
struct Run {
    view: Index<View>,
    offset: u64,
    count: u64,
    component: ComponentType,
    normalized: bool,
}

fn number(bytes: &[u8], component: ComponentType, normalized: bool) -> f64 {
    let (value, top): (f64, f64) = match component {
        ComponentType::I8 => ((bytes[0] as i8).into(), 127.0),
        ComponentType::U8 => (bytes[0].into(), 255.0),
        ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32_767.0),
        ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65_535.0),
        ComponentType::U32 => return u32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])).into(),
        ComponentType::F32 => return f32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])).into(),
    };
    if normalized { (value / top).max(-1.0) } else { value }
}

impl Run {
    /// `None` if it does not lie within its view, or the view within its buffer.
    fn read<const N: usize>(&self, document: &Document) -> Option<Vec<[f64; N]>> {
        let size = |bytes: u64| usize::try_from(bytes).ok();
        let view = document.root.get(self.view)?;
        let bytes = document.buffers.view(view)?.get(size(self.offset)?..)?;
        let width = self.component.size();
        let stride =
            Some(view.byte_stride.map_or(N * width, |s| s.0)).filter(|&s| s >= N * width)?;
        let element = |index: usize| {
            let bytes = bytes.get(index.checked_mul(stride)?..)?.get(..N * width)?;
            Some(std::array::from_fn(|part| {
                number(&bytes[part * width..], self.component, self.normalized)
            }))
        };
        (0..size(self.count)?).map(element).collect()
    }
}

/// How many components each element has, or 0 if that cannot be told.
pub(super) fn width(document: &Document, index: Index<Accessor>) -> usize {
    match document.root.get(index).map(|accessor| &accessor.type_) {
        Some(Checked::Valid(kind)) => kind.multiplicity(),
        _ => 0,
    }
}

/// Elements of four components, or of three and then `last`.
pub(super) fn read_padded(
    document: &Document,
    index: Index<Accessor>,
    last: f64,
) -> Result<Vec<[f64; 4]>, String> {
    match width(document, index) {
        3 => Ok(read(document, index)?.into_iter().map(|[x, y, z]| [x, y, z, last]).collect()),
        _ => read(document, index),
    }
}

pub(super) fn read<const N: usize>(
    document: &Document,
    index: Index<Accessor>,
) -> Result<Vec<[f64; N]>, String> {
    let accessor = document.get(index, "accessor")?;
    let component = match (&accessor.component_type, &accessor.type_) {
        (Checked::Valid(GenericComponentType(component)), Checked::Valid(kind))
            if kind.multiplicity() == N =>
        {
            *component
        }
        _ => return Err(format!("accessor {index} has the wrong type")),
    };
    elements(document, accessor, component)
        .ok_or_else(|| format!("accessor {index} reaches past its data"))
}

fn elements<const N: usize>(
    document: &Document,
    accessor: &Accessor,
    component: ComponentType,
) -> Option<Vec<[f64; N]>> {
    let (count, normalized) = (accessor.count.0, accessor.normalized);
    let run = |view, offset: u64, count| Run { view, offset, count, component, normalized };
    let mut elements = match accessor.buffer_view {
        Some(view) => {
            run(view, accessor.byte_offset.unwrap_or_default().0, count).read(document)?
        }
        None if count <= MOST_IMPLIED => vec![[0.0; N]; count as usize],
        None => return None,
    };
    if let Some(sparse) = &accessor.sparse {
        let Checked::Valid(index_type) = &sparse.indices.component_type else { return None };
        let places = run(sparse.indices.buffer_view, sparse.indices.byte_offset.0, sparse.count.0);
        let places = Run { component: index_type.0, normalized: false, ..places }.read(document)?;
        let values = run(sparse.values.buffer_view, sparse.values.byte_offset.0, sparse.count.0);
        for ([place], value) in places.into_iter().zip(values.read(document)?) {
            *elements.get_mut(place as usize)? = value;
        }
    }
    Some(elements)
}
