//! Computes what rules scatter in a region from scratch, without a world.

use std::collections::BTreeMap;

use super::surface_preview::SurfaceRegion;
use super::{
    Batch, CHUNK_CELLS, Cause, CellSet, ChunkKey, CubeKey, Digest, FieldCache, Footprint, Instance,
    Kernel, Overlays, Plan, Recipe, Region, Span, SurfaceBatch, SurfaceRecipe, SurfaceSet, Tinter,
    Trim,
};
use crate::base::Check;
use crate::math::Rect;
use crate::{Error, Ground, Layer, Rules, Simd, limits};

/// Exactly what a rule set scatters in a region, standing on the ground with its edits.
///
/// Chunks are grown on demand, one at a time, so memory use does not depend on the size of the
/// region.
///
/// ```
/// use sward::{Ground, GroundDef, Layer, Mesh, Preview, Region, Rules};
///
/// let mut rules = Rules::new(7);
/// rules.meshes.push(Mesh::from_size("tuft", [0.3, 0.4, 0.3]));
/// rules.layers.push(Layer::new("lawn", "tuft"));
/// let ground = Ground::flat(GroundDef::default(), 0.0)?;
///
/// let mut tufts = Vec::new();
/// Preview::new(&rules, &ground, Region::Around([0.0, 0.0]))?
///     .for_each_batch(|batch| tufts.extend(batch.placements()));
/// assert_eq!(tufts.len(), 3 * 32 * 33 + 1);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Preview {
    layers: Vec<LayerPreview>,
}

/// One layer of a [`Preview`], as numbered chunks that any thread may grow in any order.
#[derive(Clone)]
pub struct LayerPreview {
    recipe: Recipe,
    footprint: Option<Footprint>,
    /// Takes the place of `footprint` and `clip` for a layer on surfaces.
    on_surfaces: Option<SurfaceRegion>,
    /// If the region is a rectangle, the area in which pivots may lie. It excludes its upper edges.
    clip: Rect,
    tinter: Option<Tinter>,
}

/// One thread's working memory for growing the chunks of previews.
pub struct Grower {
    kernel: Box<Kernel>,
    /// The last chunk, if that was on surfaces.
    on_surfaces: Vec<SurfaceBatch>,
}

/// A chunk that a [`Grower`] has just grown.
pub struct GrownChunk<'a> {
    plan: &'a Plan,
    key: ChunkKey,
    spans: &'a [Span],
    instances: &'a [Instance],
    on_surfaces: &'a [SurfaceBatch],
    cells: usize,
}

impl Preview {
    /// Creates a preview, but grows nothing yet. Fails if the rules or the region are invalid, or
    /// if the region has too many cells.
    pub fn new(rules: &Rules, ground: &Ground, region: Region) -> Result<Self, Error> {
        rules.validate_on(ground)?;
        let overlays =
            Overlays { surfaces: SurfaceSet::of(&rules.surfaces), ..Overlays::of(rules, ground) };
        Self::with_overlays(rules, rules.quality, ground, &overlays, region)
    }

    /// Creates a preview that takes its zones, keep-outs, water, surfaces, paint and removals from `overlays`, and
    /// not from the rules. The rules must be valid.
    pub(crate) fn with_overlays(
        rules: &Rules,
        quality: f64,
        ground: &Ground,
        overlays: &Overlays,
        region: Region,
    ) -> Result<Self, Error> {
        region.validate()?;
        let simd = Simd::best();
        let overlays = Overlays { fields: FieldCache::for_preview(), ..overlays.clone() };
        let layers = Plan::all(rules, quality).into_iter().map(|plan| {
            let tinter = Tinter::of_layer(&plan.layer, rules, &overlays.paint);
            let recipe = Recipe { plan, ground: ground.clone(), overlays: overlays.clone(), simd };
            LayerPreview { footprint: None, on_surfaces: None, recipe, clip: region.rect(), tinter }
        });
        let mut layers: Vec<_> = layers.collect();
        layers.sort_by(|a, b| a.layer().name.cmp(&b.layer().name));
        Self { layers }.with_region(region)
    }

    fn within_limit(layers: Vec<LayerPreview>) -> Result<Self, Error> {
        let sizes = layers.iter().filter_map(|layer| Some(layer.footprint?.size()));
        let cells: f64 = sizes.map(|[columns, rows]| columns as f64 * rows as f64).sum();
        let (mut check, most) = (Check::default(), limits::PREVIEW_CELLS as f64);
        if cells > most {
            let cause =
                format!("the region holds about {cells:.1e} cells, but the limit is {most:e}");
            check.error("region", format!("{cause}: take it in parts, or raise a `spacing`"));
        }
        check.finish().map(|()| Self { layers })
    }

    /// Selects an instruction set in place of the best one. This does not change the result.
    #[must_use]
    pub fn with_simd(mut self, simd: Simd) -> Self {
        self.layers.iter_mut().for_each(|layer| layer.recipe.simd = simd);
        self
    }

    /// Keeps only the layers for which `is_wanted` is true. They grow as they do among the rest.
    #[must_use]
    pub fn with_layers(mut self, mut is_wanted: impl FnMut(&Layer) -> bool) -> Self {
        self.layers.retain(|layer| is_wanted(layer.layer()));
        self
    }

    /// Moves the preview to another region, without checking and preparing the rules again. Fails
    /// if the region is invalid, or has too many cells.
    pub fn with_region(mut self, region: Region) -> Result<Self, Error> {
        region.validate()?;
        for LayerPreview { recipe, footprint, on_surfaces, clip, .. } in &mut self.layers {
            if recipe.plan.on_surfaces.is_some() {
                *on_surfaces = Some(SurfaceRegion::new(SurfaceRecipe::of(recipe), region)?);
                continue;
            }
            *footprint = region.footprint(recipe, recipe.plan.layer.radius_in_cells() as i32);
            *clip = recipe.ground.clip(&region.rect()).unwrap_or(region.rect());
        }
        Self::within_limit(self.layers)
    }

    /// The enabled layers, sorted by name.
    pub fn layers(&self) -> &[LayerPreview] {
        &self.layers
    }

    /// Grows every chunk on this thread, and calls `visit` for each batch.
    pub fn for_each_batch(&self, mut visit: impl FnMut(Batch<'_>)) {
        let mut grower = Grower::new();
        for layer in &self.layers {
            for index in 0..layer.chunk_count() {
                grower.grow(layer, index).batches().for_each(&mut visit);
            }
        }
    }

    /// Whether all the ground that the preview depends on is loaded.
    pub(crate) fn has_ground(&self) -> bool {
        self.layers.iter().all(|LayerPreview { recipe, footprint, .. }| {
            let plan = &recipe.plan;
            let corners = footprint.iter().flat_map(|cells| cells.corners());
            let pitch = [0, 1].map(|axis| plan.lattice.pitch(axis));
            let centers = corners.map(|cell| [0, 1].map(|at| f64::from(cell[at]) * pitch[at]));
            let reach = plan.layer.spacing + plan.jitter_reach();
            footprint.is_none() || recipe.has_ground_for(&Rect::around(centers).padded(reach))
        })
    }

    /// Grows every chunk on this thread, and returns the digest of all the instances.
    pub fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        self.for_each_batch(|batch| digest.add_batch(&batch));
        digest
    }
}

impl LayerPreview {
    /// The layer's rules.
    pub fn layer(&self) -> &Layer {
        &self.recipe.plan.layer
    }

    /// What colors the layer's instances, or `None` if it has no tint.
    pub fn tinter(&self) -> Option<&Tinter> {
        self.tinter.as_ref()
    }

    /// The number of chunks. They are numbered along +X, row by row, and some may be empty.
    pub fn chunk_count(&self) -> u64 {
        let along = |cells: Footprint, axis| cells.chunks_along(axis).len() as u64;
        let on_surfaces = self.on_surfaces.as_ref().map_or(0, |region| region.keys.len() as u64);
        self.footprint.map_or(on_surfaces, |cells| along(cells, 0) * along(cells, 1))
    }

    /// The key of the chunk with an index, for a layer on surfaces.
    fn cube(&self, index: u64) -> Option<(&SurfaceRegion, SurfaceRecipe<'_>, CubeKey)> {
        let region = self.on_surfaces.as_ref()?;
        let key = region.keys.get(usize::try_from(index).ok()?)?;
        Some((region, SurfaceRecipe::of(&self.recipe), *key))
    }

    /// The key and the trim of the chunk with an index, or `None` if it has no cells in the region.
    fn chunk(&self, index: u64) -> Option<(ChunkKey, Option<Trim>)> {
        let footprint = self.footprint.filter(|_| index < self.chunk_count())?;
        let plan = &self.recipe.plan;
        let (columns, rows) = (footprint.chunks_along(0), footprint.chunks_along(1));
        let width = columns.len() as u64;
        let key = [columns.start + (index % width) as i32, rows.start + (index / width) as i32];
        let trim = match footprint {
            Footprint::Disc { center, radius } => Some(Trim::to_disc(key, center, radius)),
            Footprint::Block { .. } => {
                let Rect { min, max } = plan.pivot_rect(key);
                let whole = (0..2).all(|a| self.clip.min[a] <= min[a] && max[a] < self.clip.max[a]);
                (!whole).then(|| Trim::to_rect(&plan.lattice, key, &self.clip))
            }
        };
        footprint.touches_chunk(&plan.lattice, key).then_some((key, trim))
    }
}

impl Grower {
    /// Creates a grower, which allocates about 230 KB. Reuse it for many chunks.
    pub fn new() -> Self {
        Self { kernel: Kernel::new(), on_surfaces: Vec::new() }
    }

    /// Grows one chunk of a layer. An index of [`chunk_count`](LayerPreview::chunk_count) or more
    /// gives an empty chunk.
    pub fn grow<'a>(&'a mut self, layer: &'a LayerPreview, index: u64) -> GrownChunk<'a> {
        if let Some((region, recipe, key)) = layer.cube(index) {
            let cells;
            (self.on_surfaces, cells) = region.grow(self.kernel.on_surfaces(), recipe, key);
            return GrownChunk::on_surfaces(recipe.plan, &self.on_surfaces, cells);
        }
        let (key, cells) = match layer.chunk(index) {
            Some((key, trim)) => (key, self.kernel.grow(&layer.recipe, key, trim)),
            None => ([0; 2], 0),
        };
        GrownChunk::on_the_ground(&layer.recipe.plan, key, &self.kernel, cells)
    }

    /// For each rule, adds the number of cells that it rejects in one chunk to `counts`. A cell
    /// counts for every rule that rejects it, so this is many times slower than growing the chunk.
    pub fn count_rejections(
        &mut self,
        layer: &LayerPreview,
        index: u64,
        counts: &mut BTreeMap<Cause, u64>,
    ) {
        if let Some((region, recipe, key)) = layer.cube(index) {
            return region.count_rejections(self.kernel.on_surfaces(), recipe, key, counts);
        }
        let Some((key, trim)) = layer.chunk(index) else { return };
        let mut rejected = BTreeMap::<Cause, CellSet>::new();
        self.kernel.diagnose(&layer.recipe, key, trim, &mut |number, detail| {
            rejected.entry(detail.cause()).or_default().add(number)
        });
        for (cause, cells) in rejected {
            *counts.entry(cause).or_default() +=
                cells.0.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        }
    }

    /// Copies a chunk's batches from `resident` instead of growing them. Returns `None` if the
    /// chunk is not resident.
    pub(crate) fn copy<'a, 'w, B: Iterator<Item = Batch<'w>>>(
        &'a mut self,
        layer: &'a LayerPreview,
        index: u64,
        resident: impl FnOnce(&'a Plan, ChunkKey) -> Option<B>,
    ) -> Option<GrownChunk<'a>> {
        let Some((key, trim)) = layer.chunk(index) else { return Some(self.grow(layer, index)) };
        let plan = &layer.recipe.plan;
        let on_ground = layer.recipe.cells_in(&Rect::WORLD);
        if on_ground.is_some_and(|cells| cells.touches_chunk(&plan.lattice, key)) {
            self.kernel.copy(resident(plan, key)?, trim);
        } else {
            // A world has no chunks beyond its ground, because they would be empty.
            self.kernel.copy(std::iter::empty(), None);
        }
        Some(GrownChunk::on_the_ground(plan, key, &self.kernel, CHUNK_CELLS))
    }

    /// Does the same for a layer on surfaces.
    pub(crate) fn copy_on_surfaces<'a>(
        &'a mut self,
        layer: &'a LayerPreview,
        index: u64,
        resident: impl FnOnce(&Plan, CubeKey) -> Option<Vec<SurfaceBatch>>,
    ) -> Option<GrownChunk<'a>> {
        let Some((region, recipe, key)) = layer.cube(index) else {
            return Some(self.grow(layer, index));
        };
        self.on_surfaces = resident(recipe.plan, key)?;
        region.cut(recipe, key, &mut self.on_surfaces);
        let cells = self.on_surfaces.iter().map(|batch| batch.all().len()).sum();
        Some(GrownChunk::on_surfaces(recipe.plan, &self.on_surfaces, cells))
    }
}

impl Default for Grower {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> GrownChunk<'a> {
    fn on_the_ground(plan: &'a Plan, key: ChunkKey, kernel: &'a Kernel, cells: usize) -> Self {
        let spans = if cells > 0 { kernel.spans() } else { &[] };
        Self { plan, key, spans, instances: kernel.instances(), on_surfaces: &[], cells }
    }

    fn on_surfaces(plan: &'a Plan, on_surfaces: &'a [SurfaceBatch], cells: usize) -> Self {
        Self { plan, key: [0; 2], spans: &[], instances: &[], on_surfaces, cells }
    }

    /// How many of the chunk's cells are in the region, whether or not they grew anything. For a
    /// rectangle, those are the cells whose jittered position is inside both the rectangle and the
    /// ground's extent. On surfaces, they are the places in the region at which an instance could stand.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// One batch for each mesh that grew in the chunk.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'a>> + use<'a> {
        let Self { plan, key, spans, instances, on_surfaces, .. } = *self;
        let on_the_ground = spans.iter().map(move |span| Batch::new(plan, key, span, instances));
        on_the_ground.chain(on_surfaces.iter().map(move |batch| batch.view(plan)))
    }
}

impl std::fmt::Debug for LayerPreview {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("LayerPreview");
        fields.field("layer", &self.layer().name).finish_non_exhaustive()
    }
}
