//! The meshes and materials with which each layer draws each of its models, and the wind that they get.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::{
    ArrayMesh, BaseMaterial3D, Material, RenderingServer, ShaderMaterial, StandardMaterial3D,
};
use godot::prelude::*;
use sward::World;
use sward::draw::{Lods, Part};
use sward::plugins::nearest_pushes;
use sward::shader::OriginBlock;

use super::materials::{Shaders, doubt_about, standard_of};
use super::models::{Prepared, prepare};
use crate::base::job::Job;
use crate::base::numbers::Origin;
use crate::level::{Level, Look};

/// The length of `sward_pushes` in `sward.gdshaderinc`. The nearest to the camera are kept.
const MOST_PUSHES: usize = 48;
/// Where each block starts in `sward_wind`, in words.
const GIVE: usize = 48;
const FRONTS: usize = 60;
const ORIGIN: usize = 100;
const LENS: usize = 108;

struct Model {
    prepared: Prepared,
    /// The impostor's comes last.
    materials: Vec<Gd<ShaderMaterial>>,
    /// For each material, whether it reads vertex colors, and whether it needs tangents.
    needs: Vec<(bool, bool)>,
}

/// A layer has its own copies of a model's materials, since those hold its fade.
struct Style {
    materials: Vec<(Gd<ShaderMaterial>, Rid)>,
    /// By variant and level. Each is made when it is first needed.
    meshes: BTreeMap<(usize, usize), Gd<ArrayMesh>>,
    /// Whether one of those uses each material.
    is_used: Vec<bool>,
    fade: Vector4,
}

#[derive(Default)]
struct Entry {
    /// Of the look that has last been tried, and what is wrong with it.
    tried: Option<(u64, Vec<String>)>,
    model: Option<Model>,
    styles: BTreeMap<String, Style>,
    /// Whether its materials were last given no wind.
    is_still: bool,
}

/// What a worker has made of one version of a mesh's look.
struct Loaded {
    name: String,
    version: u64,
    prepared: Result<Prepared, String>,
}

#[derive(Default)]
pub(super) struct Styles {
    pub(super) has_news: bool,
    shaders: Shaders,
    entries: BTreeMap<String, Entry>,
    job: Option<Job<Loaded>>,
}

impl Model {
    fn new(prepared: Prepared, look: &Look, shaders: &mut Shaders) -> Self {
        let (mut materials, mut needs) = (Vec::new(), Vec::new());
        for (index, own) in prepared.materials.iter().enumerate() {
            let number = own.name.split(' ').next().and_then(|number| number.parse::<usize>().ok());
            let (real, more) = match prepared.textures.get(index) {
                Some(textures) => {
                    let normals =
                        if prepared.has_face_normals[index] { "" } else { "#define BENT_NORMALS" };
                    (
                        standard_of(own, textures).upcast(),
                        format!("#define SHADED_AS_A_PLANT\n{normals}"),
                    )
                }
                None => {
                    let real = number.and_then(|number| look.materials.get(number).cloned()?);
                    (real.unwrap_or_else(|| StandardMaterial3D::new_gd().upcast()), String::new())
                }
            };
            let real: Gd<Material> = real;
            match real.try_cast::<BaseMaterial3D>() {
                Ok(base) => {
                    needs.push((
                        base.get("vertex_color_use_as_albedo").booleanize(),
                        base.get("normal_enabled").booleanize(),
                    ));
                    materials.push(shaders.with_wind(&base, &more));
                    materials[index]
                        .set_shader_parameter("translucency", &own.translucency.to_variant());
                }
                Err(other) => {
                    needs.push((true, true));
                    materials.push(other.try_cast().unwrap_or_else(|_| {
                        shaders.with_wind(&StandardMaterial3D::new_gd().upcast(), "")
                    }));
                }
            }
        }
        let is_shaded = look.materials.is_empty();
        materials.extend(
            prepared
                .impostors
                .as_ref()
                .map(|own| shaders.impostor(own, prepared.lods.variants, is_shaded)),
        );
        needs.push((false, false));
        Self {
            prepared: Prepared { textures: Vec::new(), impostors: None, ..prepared },
            materials,
            needs,
        }
    }

    fn style(&self) -> Style {
        let Lods { least_pixels, radius, .. } = &self.prepared.lods;
        let least = |level: usize| least_pixels.get(level).copied().unwrap_or(0.0);
        let copy = |material: &Gd<ShaderMaterial>| {
            let mut own = material.duplicate_resource();
            own.set_shader_parameter(
                "sward_lods",
                &Vector4::new(least(0), least(1), least(2), radius.unwrap_or(0.0)).to_variant(),
            );
            (own.clone(), own.get_rid())
        };
        let (materials, is_used) =
            (self.materials.iter().map(copy).collect(), vec![false; self.materials.len()]);
        Style { materials, meshes: BTreeMap::new(), is_used, fade: Vector4::ZERO }
    }

    fn mesh(&self, style: &mut Style, variant: usize, level: usize) -> Gd<ArrayMesh> {
        let levels = &self.prepared.variants[variant % self.prepared.variants.len()];
        let Style { materials, meshes, is_used, .. } = style;
        let make = || {
            let mut mesh = ArrayMesh::new_gd();
            for (material, surface) in &levels[level.min(levels.len() - 1)] {
                surface.add_to(
                    &mut mesh,
                    &materials[*material].0.clone().upcast(),
                    self.needs[*material],
                );
                is_used[*material] = true;
            }
            mesh
        };
        meshes.entry((variant, level)).or_insert_with(make).clone()
    }
}

impl Styles {
    /// Starts to make the next model that is needed. Returns the name and the levels of one that has
    /// just become ready, whose parts must be drawn anew.
    pub(super) fn prepare(
        &mut self,
        level: &Level,
        needed: &[String],
        waits: bool,
    ) -> Option<(String, Lods)> {
        let mut ready = None;
        if let Some(Loaded { name, version, prepared }) = Job::take(&mut self.job, waits)
            && let Some(look) = level.draft.looks.get(&name).filter(|look| look.version == version)
        {
            let entry = self.entries.entry(name.clone()).or_default();
            let mut doubts =
                Vec::from_iter(look.materials.iter().flatten().filter_map(doubt_about));
            match prepared {
                Ok(prepared) => {
                    ready = Some((name, prepared.lods.clone()));
                    (entry.model, entry.styles) =
                        (Some(Model::new(prepared, look, &mut self.shaders)), BTreeMap::new());
                }
                Err(cause) => doubts.push(format!("it cannot be drawn: {cause}")),
            }
            (entry.tried, self.has_news) = (Some((version, doubts)), true);
        }
        if self.job.is_none()
            && let Some((name, look)) = self.missing(level, needed)
        {
            let (file, name, version) = (Arc::clone(&level.file), name.clone(), look.version);
            let (has_impostor, needs_textures) = (look.has_impostor, look.materials.is_empty());
            self.job = Some(Job::start(move || {
                let prepared = prepare(&file, &name, has_impostor, needs_textures);
                Loaded { name, version, prepared }
            }));
        }
        ready
    }

    fn missing<'a>(&self, level: &'a Level, needed: &[String]) -> Option<(&'a String, &'a Look)> {
        let tried = |name: &str| Some(self.entries.get(name)?.tried.as_ref()?.0);
        needed
            .iter()
            .filter_map(|name| level.draft.looks.get_key_value(name))
            .find(|(name, look)| tried(name) != Some(look.version))
    }

    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Frees the models of meshes that the level no longer has.
    pub(super) fn retain(&mut self, level: &Level) {
        self.entries.retain(|name, _| level.draft.looks.contains_key(name));
    }

    pub(super) fn doubts(&self) -> impl Iterator<Item = String> {
        let of_one = |(name, entry): (&String, &Entry)| {
            Vec::from_iter(
                entry
                    .tried
                    .iter()
                    .flat_map(|own| &own.1)
                    .map(|doubt| format!("Mesh {name:?}: {doubt}")),
            )
        };
        self.entries.iter().flat_map(of_one)
    }

    /// It is `None` until the model is ready, and while the part is too far away to be seen.
    pub(super) fn mesh_of(&mut self, part: &Part<'_>) -> Option<Gd<ArrayMesh>> {
        let (entry, level) = (self.entries.get_mut(&part.mesh().name)?, part.lod()?);
        let model = entry.model.as_ref()?;
        if !entry.styles.contains_key(part.layer()) {
            entry.styles.insert(part.layer().to_owned(), model.style());
        }
        let style = entry.styles.get_mut(part.layer())?;
        let [start, end] =
            part.fade().map_or([1e18, 2e18], |fade| [fade.start as f32, fade.end as f32]);
        let fade = Vector4::new(
            start,
            end,
            part.shadow().distance.map_or(1e18, |own| own as f32),
            part.is_on_surfaces().into(),
        );
        if std::mem::replace(&mut style.fade, fade) != fade {
            style
                .materials
                .iter_mut()
                .for_each(|(own, _)| own.set_shader_parameter("sward_range", &fade.to_variant()));
        }
        Some(model.mesh(style, part.variant() as usize, level as usize))
    }

    /// Its mesh's levels, if a part is at the last of them and that is an impostor.
    pub(super) fn shared_lods(&self, part: &Part<'_>) -> Option<&Lods> {
        let lods = &self.entries.get(&part.mesh().name)?.model.as_ref()?.prepared.lods;
        (lods.last_is_shared && part.lod()? as usize == lods.least_pixels.len()).then_some(lods)
    }

    /// The finest level of one instance's variant, with materials of its own that neither sway nor fade.
    pub(super) fn still_mesh(&self, mesh: &str, variation: f32) -> Option<Gd<ArrayMesh>> {
        let model = self.entries.get(mesh)?.model.as_ref()?;
        let mut style = model.style();
        for (material, _) in &mut style.materials {
            material.set_shader_parameter("sward_only_variation", &variation.to_variant());
        }
        Some(model.mesh(&mut style, model.prepared.lods.variant(variation) as usize, 0))
    }

    /// Gives every material this frame's wind. `focal_length` is the camera's.
    pub(super) fn blow(&mut self, world: &World, origin: Origin, eye: [f64; 3], focal_length: f64) {
        let (frame, zero) = (world.wind().map(|wind| wind.frame()), origin.0.map(|own| -own));
        let mut words = [0i32; LENS + 4];
        let pushes = nearest_pushes(world, zero, origin.to_godot(eye).to_array(), MOST_PUSHES);
        let pushed = (!pushes.is_empty())
            .then(|| PackedInt32Array::from(bytemuck::cast_slice::<_, i32>(&pushes)).to_variant());
        frame.iter().for_each(|frame| {
            words[FRONTS..ORIGIN]
                .copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(frame.fronts())))
        });
        words[ORIGIN..LENS].copy_from_slice(bytemuck::cast_slice(&[OriginBlock::new(zero)]));
        (words[LENS], words[LENS + 1]) =
            ((focal_length.min(1e9) as f32).to_bits() as i32, pushes.len() as i32);

        let (mut server, names) =
            (RenderingServer::singleton(), ["sward_wind", "sward_pushes"].map(StringName::from));
        for (mesh, entry) in self.entries.iter_mut().filter(|(_, entry)| !entry.styles.is_empty()) {
            match frame.as_ref().and_then(|frame| frame.state(mesh).zip(frame.give(mesh))) {
                Some((state, give)) => {
                    words[..GIVE]
                        .copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(state)));
                    words[GIVE..FRONTS]
                        .copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(give)));
                }
                None if entry.is_still => continue,
                None => words[..FRONTS].fill(0),
            }
            entry.is_still = words[..FRONTS] == [0; FRONTS];
            let wind = PackedInt32Array::from(&words[..]).to_variant();
            let all =
                entry.styles.values().flat_map(|style| style.materials.iter().zip(&style.is_used));
            for ((_, material), _) in all.filter(|(_, is_used)| **is_used) {
                server.material_set_param(*material, &names[0], &wind);
                pushed
                    .iter()
                    .for_each(|pushed| server.material_set_param(*material, &names[1], pushed));
            }
        }
    }
}
