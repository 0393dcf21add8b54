//! Primitives with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root};
use serde_json::{Value, json};

use crate::mesh::buffers::Buffers;
use crate::mesh::extensions::DRACO;
use crate::mesh::syntax;

/// A decoded stream, and the accessors that have been made of it.
struct DracoStream<'a> {
    root: &'a mut Root,
    buffers: &'a mut Buffers,
    mesh: draco_core::Mesh,
    /// By the attribute's id in the stream, and `None` for the indices.
    made: BTreeMap<Option<u64>, Index<Accessor>>,
}

/// One value for each vertex, with no gaps.
fn values_of(attribute: &PointAttribute, count: usize) -> Option<Vec<u8>> {
    let width = attribute.data_type().byte_length() * usize::from(attribute.num_components());
    let (all, stride) = (attribute.buffer().data(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut values = Vec::with_capacity(count * width);
    for point in 0..count as u32 {
        let start = stride.checked_mul(attribute.mapped_index(PointIndex(point)).0 as usize)?;
        values.extend_from_slice(all.get(start..)?.get(..width)?);
    }
    Some(values)
}

impl DracoStream<'_> {
    fn add_accessor(&mut self, bytes: Vec<u8>, mut keys: Value) -> Result<Index<Accessor>, String> {
        keys["bufferView"] = self.root.push(self.buffers.push(bytes)?).value().into();
        let accessor: Accessor =
            serde::Deserialize::deserialize(&keys).map_err(|error| error.to_string())?;
        Ok(self.root.push(accessor))
    }

    fn indices(&mut self) -> Result<Index<Accessor>, String> {
        if !self.made.contains_key(&None) {
            let corners = self.mesh.faces().as_flattened();
            let keys = json!({ "componentType": 5125, "count": corners.len(), "type": "SCALAR" });
            let bytes = corners.iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
            let accessor = self.add_accessor(bytes, keys)?;
            self.made.insert(None, accessor);
        }
        Ok(self.made[&None])
    }

    fn attribute(&mut self, id: u64, is_normalized: bool) -> Result<Index<Accessor>, String> {
        if let Some(&known) = self.made.get(&Some(id)) {
            return Ok(known);
        }
        let attribute = u32::try_from(id).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| format!("it has no attribute {id}"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => 5120,
            DataType::Uint8 => 5121,
            DataType::Int16 => 5122,
            DataType::Uint16 => 5123,
            DataType::Int32 | DataType::Uint32 => 5125,
            DataType::Float32 => 5126,
            other => return Err(format!("its attribute {id} is of the type {other:?}")),
        };
        let (count, width) = (self.mesh.num_points(), usize::from(attribute.num_components()));
        let kinds = ["SCALAR", "VEC2", "VEC3", "VEC4"];
        let kind = kinds.get(width.wrapping_sub(1));
        let kind = kind.ok_or_else(|| format!("its attribute {id} has {width} components"))?;
        self.buffers
            .check_room(count as u64 * (width * attribute.data_type().byte_length()) as u64)?;
        let bytes = values_of(attribute, count).ok_or("its data is damaged")?;
        let is_normalized = is_normalized || attribute.normalized();
        let keys = json!({ "componentType": component, "normalized": is_normalized, "count": count, "type": kind });
        let accessor = self.add_accessor(bytes, keys)?;
        self.made.insert(Some(id), accessor);
        Ok(accessor)
    }

    /// The same primitive with accessors of what was decoded.
    fn unpacked(&mut self, mut primitive: Primitive, ids: &Value) -> Result<Primitive, String> {
        for (semantic, accessor) in &mut primitive.attributes {
            if let Checked::Valid(semantic) = semantic
                && let Some(id) = ids[Semantic::to_string(semantic)].as_u64()
            {
                let is_normalized = self.root.get(*accessor).is_some_and(|own| own.normalized);
                *accessor = self.attribute(id, is_normalized)?;
            }
        }
        // A strip is decoded as a list too.
        (primitive.indices, primitive.mode) =
            (Some(self.indices()?), Checked::Valid(Mode::Triangles));
        Ok(primitive)
    }
}

fn decode(root: &Root, buffers: &Buffers, view: Option<u64>) -> Result<draco_core::Mesh, String> {
    let view = view.and_then(|view| root.get(syntax::index(&view.into())?));
    let packed = view.and_then(|view| buffers.view(view)).ok_or("it reaches past its data")?;
    // A face, and a position, each take 12 bytes.
    let limits = DecodeLimits::default()
        .with_max_decoded_bytes(buffers.room())
        .with_max_faces(buffers.room() / 12)
        .with_max_points(buffers.room() / 12);
    let mut mesh = draco_core::Mesh::new();
    let decoded =
        MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh);
    decoded.map(|()| mesh).map_err(|error| format!("it cannot be decoded: {error}"))
}

pub(super) fn decompress(
    root: &mut Root,
    json: &Value,
    buffers: &mut Buffers,
) -> Result<(), String> {
    let keys =
        |[mesh, at]: [usize; 2]| &json["meshes"][mesh]["primitives"][at]["extensions"][DRACO];
    let has_copy = |primitive: &Primitive| {
        let mut all = primitive.attributes.values().chain(&primitive.indices);
        all.all(|&index| root.get(index).is_some_and(|accessor| accessor.buffer_view.is_some()))
    };
    // Primitives may share a stream, which is decoded once.
    let mut by_view = BTreeMap::<_, Vec<_>>::new();
    for (mesh, own) in root.meshes.iter().enumerate() {
        for (at, primitive) in own.primitives.iter().enumerate() {
            if keys([mesh, at]).is_object() && !has_copy(primitive) {
                let view = keys([mesh, at])["bufferView"].as_u64();
                by_view.entry(view).or_default().push([mesh, at]);
            }
        }
    }
    for (view, places) in by_view {
        let refuse = |cause| format!("mesh {} is compressed by {DRACO}, but {cause}", places[0][0]);
        let mesh = decode(root, buffers, view).map_err(refuse)?;
        let mut stream = DracoStream { root, buffers, mesh, made: BTreeMap::new() };
        for &[mesh, at] in &places {
            let packed = stream.root.meshes[mesh].primitives[at].clone();
            stream.root.meshes[mesh].primitives[at] =
                stream.unpacked(packed, &keys([mesh, at])["attributes"]).map_err(refuse)?;
        }
    }
    Ok(())
}
