//! The shape of a surface, as plain arrays.

use std::sync::{Arc, OnceLock};

use crate::base::{Check, Hash};
use crate::math::{Box3, TriangleIndex, box_of, corners_of};
use crate::{Error, limits};

/// A mesh with more triangles than this is indexed when it is made. A smaller one is indexed by the
/// first worker that needs it, which is quick enough to do in a tick if there are no workers.
const MOST_INDEXED_LATER: usize = 4096;

/// A triangle mesh for plants to grow on. A clone shares the arrays, so any number of
/// [surfaces](crate::MeshSurface) can have the same one.
///
/// Plants grow on the front of a triangle, which is the side from which its corners run
/// counterclockwise, as in glTF. The mesh need not be closed, and triangles with no area are ignored.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
/// let floor = sward::Triangles::new(&corners, &[0, 1, 2, 0, 2, 3])?;
/// assert_eq!(floor.indices().len(), 6);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Triangles(Arc<TriangleArrays>);

#[derive(Default)]
struct TriangleArrays {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    colors: Vec<[u8; 4]>,
    corners: [[f32; 4]; 2],
    index: OnceLock<TriangleIndex>,
    hash: OnceLock<u64>,
}

/// Finds the first row with a number that is not within a limit of zero.
fn first_beyond<const N: usize>(rows: &[[f32; N]], limit: f32) -> Option<usize> {
    let is_within = |number: &f32| number.abs() <= limit;
    // A loop that never stops early can use SIMD.
    let all_are = rows.as_flattened().iter().fold(true, |all, number| all & is_within(number));
    if all_are { None } else { rows.iter().position(|row| !row.iter().all(is_within)) }
}

fn check_arrays(vertices: &[[f32; 3]], indices: &[u32], colors: &[[f32; 4]], check: &mut Check) {
    let (most, count) = (limits::SURFACE_TRIANGLES, vertices.len());
    if !(check.count("indices", indices.len(), 3 * most) & check.count("vertices", count, 3 * most))
    {
        return;
    }
    if !indices.len().is_multiple_of(3) {
        let cause = format!("`indices` has {} entries, but each triangle needs 3", indices.len());
        check.error("indices", cause);
    }
    // With a loop that never stops early, the check can use SIMD.
    let is_outside = |index: &u32| *index >= count as u32;
    if indices.iter().fold(false, |any, index| any | is_outside(index)) {
        let at = indices.iter().take_while(|index| !is_outside(index)).count();
        let (triangle, index) = (at / 3, indices[at]);
        let cause = format!("triangle {triangle} has vertex {index}, but there are only {count}");
        check.error("indices", cause);
    }
    if let Some(at) = first_beyond(vertices, limits::COORDINATE as f32) {
        let (vertex, most) = (vertices[at], limits::COORDINATE);
        let cause = format!("vertex {at} is {vertex:?}, but must be within {most} m of zero");
        check.error("vertices", cause);
    }
    if !colors.is_empty() && colors.len() != count {
        check.error("colors", format!("there are {} colors for {count} vertices", colors.len()));
    } else if let Some(at) = first_beyond(colors, f32::MAX) {
        check.error("colors", format!("the color of vertex {at} is {:?}", colors[at]));
    }
}

impl Triangles {
    /// Copies a mesh, in which each three `indices` are one triangle. It fails if a vertex is not
    /// finite, or an index is out of range.
    ///
    /// This takes about 40 ms for a million triangles, and any thread can do it.
    pub fn new(vertices: &[[f32; 3]], indices: &[u32]) -> Result<Self, Error> {
        Self::with_colors(vertices, indices, &[])
    }

    /// Does the same for a mesh with red, green, blue and alpha from 0 to 1 at each vertex. A layer
    /// can use those as the masks `vertex_red`, `vertex_green`, `vertex_blue` and `vertex_alpha`. A
    /// mesh with no colors counts as white.
    pub fn with_colors(
        vertices: &[[f32; 3]],
        indices: &[u32],
        colors: &[[f32; 4]],
    ) -> Result<Self, Error> {
        Check::run(|check| check_arrays(vertices, indices, colors, check))?;
        let byte = |channel: f32| (channel * 255.0 + 0.5) as u8;
        let triangles = Self(Arc::new(TriangleArrays {
            vertices: vertices.to_vec(),
            triangles: indices.as_chunks().0.to_vec(),
            colors: colors.iter().map(|color| color.map(byte)).collect(),
            corners: corners_of(vertices.iter().copied()),
            ..TriangleArrays::default()
        }));
        if triangles.0.triangles.len() > MOST_INDEXED_LATER {
            triangles.index();
        }
        Ok(triangles)
    }

    /// The positions of the vertices.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.0.vertices
    }

    /// Three indices of vertices for each triangle.
    pub fn indices(&self) -> &[u32] {
        self.0.triangles.as_flattened()
    }

    /// The color of each vertex, where 255 stands for 1. It is empty if the mesh has none.
    pub fn colors(&self) -> &[[u8; 4]] {
        &self.0.colors
    }

    /// A number that is the same for a mesh and its clones, and differs from that of every other mesh
    /// that exists at the same time. A renderer can keep its GPU buffers under it, with a clone.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// A box around the vertices, or `None` if there are no triangles.
    pub(crate) fn bounds(&self) -> Option<Box3> {
        (!self.0.triangles.is_empty()).then(|| box_of(self.0.corners))
    }

    pub(crate) fn index(&self) -> &TriangleIndex {
        let TriangleArrays { vertices, triangles, corners, index, .. } = &*self.0;
        index.get_or_init(|| TriangleIndex::new(vertices, triangles, *corners))
    }

    pub(crate) fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| {
            let pair = |hash: Hash, a: u32, b: u32| hash.word(u64::from(a) << 32 | u64::from(b));
            let triple = |hash, [a, b, c]: [u32; 3]| pair(pair(hash, a, b), c, 0);
            let vertices = self.vertices().iter().map(|vertex| vertex.map(f32::to_bits));
            let hash = vertices.chain(self.0.triangles.iter().copied()).fold(Hash::new(), triple);
            let colors = self.colors().iter().map(|&color| u32::from_le_bytes(color).into());
            colors.fold(hash, Hash::word).finish()
        })
    }
}

impl PartialEq for Triangles {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        Arc::ptr_eq(a, b)
            || (&a.vertices, &a.triangles, &a.colors) == (&b.vertices, &b.triangles, &b.colors)
    }
}

impl std::fmt::Debug for Triangles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Triangles");
        fields.field("count", &self.0.triangles.len()).finish_non_exhaustive()
    }
}
