//! Gathers the levels and the variants of a mesh into one model, with wind data.

use sward::WindProfile;
use sward_plants::{Level, Model, PaintedWind};

use super::colors::WindColors;
use super::document::Document;
use super::geometry::Geometry;
use super::materials::Materials;
use super::scene::Shown;

pub(super) struct Gatherer<'a> {
    pub(super) materials: Materials<'a>,
    /// Without one, no wind data is derived, and no openness.
    profile: Option<&'a WindProfile>,
    colors: WindColors,
    variants: Vec<Vec<Level>>,
    least_pixels: Vec<f32>,
    has_openness: bool,
}

/// Whether all its triangles face one way, as on a billboard that an engine would turn to the camera.
fn is_one_card(level: &Level) -> bool {
    let corners = level.parts.iter().flat_map(|part| part.indices.as_chunks::<3>().0);
    let mut faces = corners.filter_map(|corners| {
        let [a, b, c] = corners.map(|at| glam::Vec3::from(level.vertices[at as usize].position));
        (b - a).cross(c - a).try_normalize()
    });
    faces.next().is_none_or(|first| faces.all(|face| face.dot(first).abs() > 0.99))
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(
        materials: Materials<'a>,
        profile: Option<&'a WindProfile>,
        colors: WindColors,
    ) -> Self {
        let (variants, least_pixels, has_openness) = Default::default();
        Self { materials, profile, colors, variants, least_pixels, has_openness }
    }

    fn read(
        &mut self,
        document: &Document,
        shown: &[Shown],
        colors: WindColors,
    ) -> Result<Level, String> {
        let Geometry { level, paint, authored, has_openness } =
            Geometry::read(document, shown, &mut self.materials, colors)?;
        let mut model = Model::new(self.materials.all.clone(), level);
        model.validate().map_err(|cause| format!("its scene cannot be drawn: {cause}"))?;
        if let Some(profile) = self.profile.filter(|_| authored.iter().any(Option::is_none)) {
            model.derive_painted_wind(profile, |at| {
                let mut painted = PaintedWind::default();
                [painted.branch1, painted.branch2, painted.phase, painted.ripple] =
                    colors.channels().map(|channel| Some(paint[at]?[channel? as usize]));
                painted
            });
        }
        let mut level = model.variants.remove(0).remove(0);
        for (vertex, wind) in level.vertices.iter_mut().zip(authored) {
            vertex.wind = wind.unwrap_or(vertex.wind);
        }
        self.has_openness |= has_openness;
        Ok(level)
    }

    /// Starts a variant, with its finest level.
    pub(super) fn add_variant(
        &mut self,
        document: &Document,
        shown: &[Shown],
    ) -> Result<(), String> {
        let finest = self.read(document, shown, self.colors)?;
        self.variants.push(vec![finest]);
        Ok(())
    }

    /// Adds a coarser level to the last variant.
    pub(super) fn add_level(&mut self, document: &Document, shown: &[Shown]) -> Result<(), String> {
        // A billboard seldom has the paint that the finer levels have.
        let has_paint = super::colors::ColorSets::of(document, shown, self.colors).is_ok();
        let level =
            self.read(document, shown, if has_paint { self.colors } else { Default::default() })?;
        let levels = self.variants.last_mut().expect("a variant comes first");
        if !is_one_card(&level) || is_one_card(&levels[0]) {
            // Of too many, it keeps the finest ones and the coarsest.
            levels.truncate(Model::MOST_LEVELS - 1);
            levels.push(level);
        }
        Ok(())
    }

    /// Takes the artist's own thresholds, if they go from the largest to the smallest.
    pub(super) fn prefer(&mut self, least_pixels: Vec<f32>) {
        let is_valid = |pixels: &f32| (1.0..1e6).contains(pixels);
        let valid = Vec::from_iter(least_pixels.into_iter().take_while(is_valid));
        if self.least_pixels.is_empty() && valid.is_sorted_by(|a, b| a > b) {
            self.least_pixels = valid;
        }
    }

    pub(super) fn finish(self) -> Model {
        let (mut model, count) =
            (Model::default(), self.variants.iter().map(Vec::len).fold(1, usize::max));
        (model.materials, model.variants) = (self.materials.all, self.variants);
        let usual = |index: usize| Level::usual_least_pixels(index, count);
        let least_pixels = |index: usize| match &self.least_pixels[..] {
            _ if count == 1 => 0.0,
            own if own.len() + 1 < count => usual(index),
            own if index + 1 < count => own[index],
            // The file's last number is where the plant would vanish, and an impostor is coarse.
            own => {
                own.get(index).map_or(usual(index), |own| own.min(56.0)).min(0.8 * own[index - 1])
            }
        };
        for levels in &mut model.variants {
            levels.resize(count, levels[levels.len() - 1].clone());
            (0..count).for_each(|index| levels[index].least_pixels = least_pixels(index));
        }
        let is_shaded =
            model.materials.iter().any(|own| own.translucency > 0.0 && own.occlusion_map.is_some());
        if self.profile.is_some() && !self.has_openness && !is_shaded {
            model.derive_openness();
        }
        model
    }
}
