//! Finds a mesh's own vertices again in a level.
//!
//! A level that holds the same vertices has the mesh's transforms in each of its nodes too, and they
//! must not count twice.

use glam::DVec3;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked;
use gltf::json::{Index, Mesh};

use super::MeshFile;
use super::affine::Affine;
use super::document::Document;
use super::extensions::{DRACO, MESHOPT};
use super::pose::Pose;
use super::{instancing, primitive};

/// What tells a mesh's own vertices from another's, in whatever order they come.
struct Geometry {
    /// The corners of their box, and their mean.
    marks: [DVec3; 3],
    storing: Storing,
}

/// How much a file may have changed vertices to store them, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Storing {
    Exact,
    Rounded,
    /// They are integers, and a transform of the node scales and shifts them back.
    Quantized,
}

pub(super) fn is_quantized(document: &Document, mesh: Index<Mesh>) -> bool {
    let primitives = document.root.get(mesh).into_iter().flat_map(|mesh| &mesh.primitives);
    let positions =
        primitives.filter_map(|primitive| primitive::accessor_of(primitive, "POSITION"));
    positions.filter_map(|index| document.root.get(index)).any(|accessor| {
        !matches!(accessor.component_type, Checked::Valid(GenericComponentType(ComponentType::F32)))
    })
}

impl Geometry {
    fn of(document: &Document, mesh: Index<Mesh>) -> Result<Self, String> {
        let ([mut low, mut high, mut sum], mut count) =
            ([DVec3::INFINITY, DVec3::NEG_INFINITY, DVec3::ZERO], 0.0);
        primitive::each_of(document, mesh, &Pose::default(), |all| {
            for at in primitive::drawn_positions(all)?.into_iter().map(DVec3::from) {
                (low, high, sum, count) = (low.min(at), high.max(at), sum + at, count + 1.0);
            }
            Ok(())
        })?;
        let mut used = document.root.extensions_used.iter().map(String::as_str);
        let storing = if is_quantized(document, mesh) {
            Storing::Quantized
        } else if used.any(|name| name == DRACO || MESHOPT.contains(&name)) {
            Storing::Rounded
        } else {
            Storing::Exact
        };
        Ok(Self { marks: [low, high, sum / count], storing })
    }

    /// What takes its vertices to another's, if they are the same ones.
    fn onto(&self, other: &Self) -> Option<Affine> {
        let [own_size, size] = [self, other].map(|one| one.marks[0].distance(one.marks[1]));
        let storing = if self.storing > other.storing { self.storing } else { other.storing };
        let fit = match storing {
            Storing::Quantized => {
                let factor = size / own_size;
                let shift = other.marks[0] - factor * self.marks[0];
                Affine::scaled_about([0.0; 3], factor).with_shift(shift.into())
            }
            _ => Affine::IDENTITY,
        };
        // An encoder also drops the triangles that have no area, which moves the mean.
        let slacks = if storing == Storing::Exact { [1e-4; 3] } else { [2e-3, 2e-3, 2e-2] };
        let is_near = |at: usize| {
            let moved = DVec3::from(fit.point(self.marks[at].into()));
            moved.distance(other.marks[at]) <= slacks[at] * size
        };
        (0..3).all(is_near).then_some(fit)
    }
}

/// A mesh as its file has it.
pub(crate) struct Imprint {
    shape: Geometry,
    /// Undoes the transforms that were applied to it.
    undo: Affine,
    /// Whether the mesh has instanced parts of its own, as a tree may have leaves.
    pub(super) has_copies: bool,
}

impl Imprint {
    pub(crate) fn of(file: &MeshFile) -> Option<Self> {
        let MeshFile { document, shown, .. } = file;
        let plain = shown.iter().find(|one| !instancing::is_instanced(document, one));
        let first = plain.filter(|_| file.has_copies).or(shown.first());
        let first = first.filter(|first| first.transform.linear().determinant() != 0.0)?;
        let shape = Geometry::of(document, first.mesh).ok()?;
        Some(Self { shape, undo: first.transform.inverse(), has_copies: file.has_copies })
    }

    /// If a level's mesh has the same vertices: what takes the finished mesh back to those.
    pub(super) fn undoing(
        &self,
        level: &Document,
        mesh: Index<Mesh>,
    ) -> Result<Option<Affine>, String> {
        let fit = self.shape.onto(&Geometry::of(level, mesh)?);
        Ok(fit.map(|fit| if fit == Affine::IDENTITY { self.undo } else { fit.after(&self.undo) }))
    }
}
