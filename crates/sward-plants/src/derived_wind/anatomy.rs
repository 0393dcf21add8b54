//! Tells what each piece of a mesh is: a sheet or a solid, leaf or wood, and whether it is a blade.

use glam::{Mat3, Vec3};

use crate::model::bounds_of;
use crate::pieces::{Piece, pieces, welded};
use crate::{Level, Material, Vertex};

/// A piece stands on something if it comes within this share of the mesh's height of it.
const TOUCH: f32 = 0.06;
/// With fewer on the ground than this, they are the cards of one plant, and not blades.
const FEWEST_BLADES: usize = 4;

/// A piece, and what it is.
pub(super) struct Organ {
    pub(super) piece: Piece,
    /// Of vertices that coincide, these name the first.
    pub(super) triangles: Vec<[usize; 3]>,
    /// Whether it is a card or a strip, and not a tube or a lump.
    pub(super) is_sheet: bool,
    /// Whether any of it may flutter.
    pub(super) has_leaf: bool,
    /// Whether it reaches the bottom of the mesh.
    pub(super) is_rooted: bool,
    pub(super) is_blade: bool,
}

pub(super) struct Anatomy<'a> {
    level: &'a Level,
    pub(super) organs: Vec<Organ>,
    /// For each vertex, whether it may flutter. One that wood has too may not.
    pub(super) is_leaf: Vec<bool>,
    pub(super) ground: f32,
    pub(super) height: f32,
}

/// The way that a piece's triangles face, summed by their areas.
struct Facing {
    area: f32,
    sum: Vec3,
    /// Of each normal times itself, in which a normal and its opposite count the same.
    spread: Mat3,
}

impl Facing {
    /// `size` only keeps the sums in range.
    fn of(level: &Level, triangles: &[[usize; 3]], size: f32) -> Self {
        let mut facing = Self { area: 0.0, sum: Vec3::ZERO, spread: Mat3::ZERO };
        for corners in triangles {
            let [a, b, c] = corners.map(|at| level.vertices[at].at());
            let (way, area) = (0.5 * ((b - a) / size).cross((c - a) / size)).normalize_and_length();
            facing.area += area;
            facing.sum += way * area;
            facing.spread += Mat3::from_cols(way * way.x, way * way.y, way * way.z) * area;
        }
        facing
    }

    /// A tube's normals cancel, and lie all around a circle. A sheet's do not, or have one axis.
    fn is_sheet(&self) -> bool {
        let spread = self.spread / self.area.max(1e-20);
        // The squares of its eigenvalues add up to 1 for a plane, and to a half for a tube.
        let flatness: f32 = spread.to_cols_array().iter().map(|part| part * part).sum();
        flatness > 0.65 || self.sum.length() > 0.45 * self.area
    }

    fn is_slender(&self) -> bool {
        self.area < 0.15
    }
}

/// Whether a cut-out material cuts nothing out in the middle of a triangle.
fn is_whole(level: &Level, material: &Material, corners: [usize; 3]) -> bool {
    let uv = corners.map(|at| glam::Vec2::from(level.vertices[at].uv)).iter().sum::<glam::Vec2>();
    material.texture.is_some()
        && material.cutoff > 0.0
        && material.at(material.texture.as_deref(), (uv / 3.0).into()).1
}

impl<'a> Anatomy<'a> {
    pub(super) fn of(level: &'a Level, materials: &[Material]) -> Self {
        let [low, high] = bounds_of(level.vertices.iter().map(Vertex::at));
        let (ground, height) = (low.y, (high.y - low.y).max(1e-6));
        let (pieces, firsts) = (pieces(level), welded(level));
        let (mut owners, mut faces) = (vec![0; firsts.len()], vec![Vec::new(); pieces.len()]);
        for (owner, piece) in pieces.iter().enumerate() {
            piece.vertices.iter().for_each(|&at| owners[at] = owner);
        }
        level.triangles().for_each(|face @ (_, [corner, ..])| faces[owners[corner]].push(face));

        // Where no material is a leaf's, a texture or vertex colors may still paint leaves.
        let says_leaves = materials.iter().any(|material| material.translucency > 0.0);
        let is_unknown = |&(material, corners): &(usize, [usize; 3])| {
            let is_painted = corners.iter().any(|&at| level.vertices[at].color != [1.0; 3]);
            !says_leaves && (materials[material].texture.is_some() || is_painted)
        };
        let is_rooted = |piece: &Piece| piece.bounds[0].y < ground + TOUCH * height;
        let are_all_rooted = pieces.iter().all(is_rooted);
        let (mut organs, mut is_wood) = (Vec::new(), vec![false; firsts.len()]);
        for (piece, faces) in pieces.into_iter().zip(faces) {
            let triangles = Vec::from_iter(faces.iter().map(|(_, own)| own.map(|at| firsts[at])));
            let facing = Facing::of(level, &triangles, piece.size().max(1e-20));
            let is_sheet = facing.is_sheet();
            // One cut-out material may have both the leaves and the bark in its texture.
            let is_bark = !is_sheet
                && faces.iter().all(|&(at, corners)| is_whole(level, &materials[at], corners));
            let mut has_leaf = false;
            for (face, corners) in faces.iter().zip(&triangles) {
                let is_leaf = (materials[face.0].translucency > 0.0 && !is_bark)
                    || (is_sheet && is_unknown(face));
                has_leaf |= is_leaf;
                corners.iter().for_each(|&at| is_wood[at] |= !is_leaf);
            }
            // A stalk that carries nothing bends as a blade does.
            let is_stalk =
                are_all_rooted && facing.is_slender() && (has_leaf || faces.iter().any(is_unknown));
            let is_rooted = is_rooted(&piece);
            let is_blade = is_rooted && ((is_sheet && (has_leaf || !says_leaves)) || is_stalk);
            organs.push(Organ { piece, triangles, is_sheet, has_leaf, is_rooted, is_blade });
        }
        if organs.iter().filter(|organ| organ.is_blade).count() < FEWEST_BLADES {
            organs.iter_mut().for_each(|organ| organ.is_blade = false);
        }
        let is_leaf =
            (0..firsts.len()).map(|at| organs[owners[at]].has_leaf && !is_wood[firsts[at]]);
        let is_leaf = is_leaf.collect();
        Self { level, organs, is_leaf, ground, height }
    }

    pub(super) fn at(&self, vertex: usize) -> Vec3 {
        self.level.vertices[vertex].at()
    }

    pub(super) fn points(&self, organ: &Organ) -> impl Iterator<Item = Vec3> {
        organ.piece.vertices.iter().map(|&vertex| self.at(vertex))
    }

    /// Whether a piece stands on another, as a tree does on a tile of ground.
    pub(super) fn stands_on(&self, organ: &Organ, base: &Organ) -> bool {
        let ([low, high], [from, to]) = (organ.piece.bounds, base.piece.bounds);
        let middle = low.midpoint(high).with_y(from.y);
        low.y < to.y + TOUCH * self.height && middle.cmpge(from).all() && middle.cmple(to).all()
    }
}
