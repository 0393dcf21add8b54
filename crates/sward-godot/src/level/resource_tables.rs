//! Writes layers, meshes, masks and wind profiles into a draft.

use godot::prelude::*;
use sward::{Anchor, Mask, Placed};
use sward_edit::unused_name;
use toml::{Table, Value};

use super::describer::{Describer, first_of, put};
use super::draft::{Entry, Look, Paint};
use super::edits::{Edits, Tiles, UNPAINTED};
use super::masks;
use super::sources::{SourceFile, state_of};
use crate::base::changes::{Watch, fingerprint, revision};
use crate::base::files::IN_MEMORY;
use crate::base::{Result, is_in_editor};
use crate::keys::{Values, pair};
use crate::scene::{SwardLayer, SwardMask, SwardMesh, SwardWindProfile};

/// The radius of the keep-out that removes one scattered instance, in meters.
const DOT: f64 = 0.002;
/// The masks that a surface has by itself.
const VERTEX_COLORS: [&str; 4] = ["vertex_red", "vertex_green", "vertex_blue", "vertex_alpha"];

fn stem_of(resource: &Gd<Resource>) -> String {
    let path = resource.get_path();
    if path.contains("::") { String::new() } else { path.get_file().get_basename().to_string() }
}

impl Describer<'_> {
    pub(super) fn profile(&mut self, value: &Variant) -> Option<String> {
        let (profile, values) = self.read::<SwardWindProfile>(value)?;
        if let Some(name) = self.names.get(&profile.instance_id()) {
            return Some(name.clone());
        }
        let wanted =
            first_of([values.text("name"), stem_of(&profile.clone().upcast()), "profile".into()]);
        let name = self.name(profile.instance_id(), "wind.profiles", &wanted);
        self.draft.entries.push(Entry::named(
            "wind.profiles",
            "Wind profile",
            &name,
            values.table(),
        ));
        Some(name)
    }

    pub(super) fn mask(&mut self, value: &Variant) -> Option<String> {
        let (mask, values) = self.read::<SwardMask>(value)?;
        if let Some(name) = self.names.get(&mask.instance_id()) {
            return Some(name.clone());
        }
        let wanted =
            first_of([values.text("name"), stem_of(&mask.clone().upcast()), "mask".into()]);
        let (name, mut table) = (self.name(mask.instance_id(), "masks", &wanted), values.table());
        let (image, texture) =
            (values.get::<Gd<Resource>>("image"), values.get::<u32>("terrain_texture"));
        if image.is_none() && texture.is_none() {
            if table.is_empty() && VERTEX_COLORS.contains(&&*name) {
                return Some(name);
            }
            if !table.contains_key("file") {
                table.entry("value").or_insert(1.0.into());
            }
            self.draft.entries.push(Entry::named("masks", "Mask", &name, table));
            return Some(name);
        }
        let terrain = self.terrain.map(|terrain| {
            (terrain.source.identity(), terrain.generation, texture.map(|_| terrain.repaints))
        });
        let version =
            fingerprint((image.as_ref().map(Gd::instance_id), texture, table.to_string(), terrain));
        if self
            .cache
            .masks
            .get(&name)
            .is_none_or(|(known, _, watch)| *known != version || watch.has_fired())
        {
            let (mut watch, extent) =
                (Watch::default(), self.terrain.and_then(|it| it.ground.as_ref().ok()?.extent()));
            image.iter().for_each(|image| watch.add(image, "changed", true));
            let made = match (&image, self.terrain.zip(texture)) {
                (Some(image), _) => masks::from_image(&name, image, &values, extent),
                (None, Some((terrain, texture))) => terrain.mask(&name, texture),
                (None, None) => {
                    Err("`terrain_texture` needs a Terrain3D as the world's `terrain`".into())
                }
            };
            let Ok(made) = made.map_err(|fault| {
                self.warn(None, format!("Mask {name:?}: {}, so nothing grows by it", fault.0))
            }) else {
                image.iter().for_each(|image| self.watch.add(image, "changed", true));
                self.draft.masks.push(Mask::blank(&name, 0.0));
                return Some(name);
            };
            self.cache.mask_changes +=
                u64::from(self.cache.masks.insert(name.clone(), (version, made, watch)).is_some());
        }
        self.draft.masks.push(self.cache.masks[&name].1.clone());
        self.draft
            .terrain_masks
            .extend(texture.filter(|_| image.is_none()).map(|texture| (name.clone(), texture)));
        Some(name)
    }

    /// With a number that changes when the file does.
    fn source(&mut self, source: &Gd<Resource>) -> Result<&(u64, SourceFile)> {
        let is_stale = |(_, own): &(u64, SourceFile)| {
            own.watch.has_fired()
                || (is_in_editor() && own.state != state_of(source, &own.materials))
        };
        if self.cache.sources.get(&source.instance_id()).is_none_or(is_stale) {
            let file = SourceFile::new(source, self.is_for_export)
                .inspect_err(|_| self.watch.add(source, "changed", true))?;
            self.cache.sources.insert(
                source.instance_id(),
                (fingerprint((&file.bytes, file.state, revision())), file),
            );
        }
        Ok(&self.cache.sources[&source.instance_id()])
    }

    pub(super) fn mesh(&mut self, value: &Variant) -> Option<String> {
        let (mesh, values) = self.read::<SwardMesh>(value)?;
        let (mesh, source, mut table) =
            (mesh.upcast::<Resource>(), values.get::<Gd<Resource>>("source"), values.table());
        if let Some((name, _)) = self.draft.meshes.iter().find(|(_, known)| *known == mesh) {
            return Some(name.clone());
        }
        let own = source.as_ref().map_or_else(|| values.text("plant"), stem_of);
        let wanted = first_of([values.text("name"), own, stem_of(&mesh), "mesh".into()]);
        let name = self.name(mesh.instance_id(), "meshes", &wanted);
        let mut look = Look { has_impostor: values.flag("impostor"), ..Look::default() };
        if let Some(profile) = self.profile(&values.get("wind_profile").unwrap_or_default()) {
            put(&mut table, "wind", profile);
        }
        if let Some(source) = source {
            let found = self.source(&source).map(|(version, own)| {
                (*version, own.bytes.clone(), own.materials.clone(), own.height)
            });
            let (version, bytes, materials, height) = found
                .map_err(|fault| self.warn(None, format!("Mesh {name:?}: {}", fault.0)))
                .ok()?;
            let path =
                format!("{IN_MEMORY}{version:x}/{}.glb", GString::from(&name).validate_filename());
            ["plant", "size"].iter().for_each(|key| _ = table.remove(*key));
            put(&mut table, "file", &*path);
            self.draft.files.insert(path, bytes);
            let height = values
                .get("height")
                .unwrap_or(f64::from(height) * values.get("scale").unwrap_or(1.0));
            table.entry("wind").or_insert(
                if height < 1.2 {
                    "grass"
                } else if height < 3.5 {
                    "bush"
                } else {
                    "broadleaf"
                }
                .into(),
            );
            if !values.flag("sways") {
                table.remove("wind");
            }
            if is_in_editor() {
                let materials = materials.clone();
                self.probes.add(move || state_of(&source, &materials));
            }
            look.materials = materials;
        } else if !["plant", "file", "size", "variants"].iter().any(|key| table.contains_key(*key))
        {
            self.warn(None, format!("Mesh {name:?}: choose its `plant`, or give it a `source`"));
            return None;
        }
        self.draft.entries.push(Entry::named("meshes", "Mesh", &name, table));
        self.draft.looks.insert(name.clone(), look);
        self.draft.meshes.push((name.clone(), mesh));
        Some(name)
    }

    /// The `meshes` of a layer or a row. Those that are not complete yet are left out.
    pub(super) fn choices(&mut self, values: &Values) -> Vec<Table> {
        let (weights, ranges, meshes) =
            (values.list("mesh_weights"), values.list("mesh_ranges"), values.list("meshes"));
        let choice = |(index, mesh): (usize, &Variant)| {
            let mut table = Table::from_iter([("mesh".to_owned(), self.mesh(mesh)?.into())]);
            match ranges.get(index) {
                Some(range) => put(&mut table, "range", pair(range.to::<Vector2>().to_array())),
                None if !ranges.is_empty() || (weights.is_empty() && meshes.len() == 1) => {}
                None => {
                    put(&mut table, "weight", weights.get(index).map_or(1.0, Variant::to::<f64>))
                }
            }
            Some(table)
        };
        meshes.iter().enumerate().filter_map(choice).collect()
    }

    fn factors(&mut self, values: &Values) -> Vec<Table> {
        let (ranges, inverted) = (values.list("mask_ranges"), values.list("masks_inverted"));
        let factor = |(index, mask): (usize, &Variant)| {
            let mut table = Table::from_iter([("name".to_owned(), self.mask(mask)?.into())]);
            ranges
                .get(index)
                .into_iter()
                .for_each(|range| put(&mut table, "range", pair(range.to::<Vector2>().to_array())));
            inverted
                .get(index)
                .into_iter()
                .for_each(|own| put(&mut table, "invert", own.booleanize()));
            Some(table)
        };
        values.list("masks").iter().enumerate().filter_map(factor).collect()
    }

    pub(super) fn layer(&mut self, value: &Variant, edits: &Edits) -> Option<()> {
        let (layer, values) = self.read::<SwardLayer>(value)?;
        let (layer, choices, mut table) =
            (layer.upcast::<Resource>(), self.choices(&values), values.table());
        let Some(first) = choices.first().and_then(|choice| choice["mesh"].as_str()) else {
            self.warn(
                None,
                format!(
                    "Layer {:?}: it has no mesh yet. Add one to its `meshes`",
                    values.text("name")
                ),
            );
            return None;
        };
        let name = first_of([
            values.text("name"),
            unused_name(first, |name| self.draft.layers.iter().any(|own| own.0 == name)),
        ]);
        let key = first_of([values.text("key"), name.clone()]);
        put(&mut table, "name", &*name);
        put(&mut table, "meshes", choices);
        table.extend(
            Some(self.factors(&values))
                .filter(|all| !all.is_empty())
                .map(|all| ("mask".to_owned(), all.into())),
        );
        if table.contains_key("view_distance") {
            table.remove("radius");
        }
        self.draft.entries.push(Entry::new("layers", format!("Layer {name:?}"), table));
        for [x, z] in edits.removed(&layer) {
            let dot = [
                ("name", "removed".into()),
                ("circle", vec![x, z, DOT].into()),
                ("layers", vec![&*key].into()),
            ];
            self.draft.entries.push(Entry::new(
                "keep_out",
                "",
                dot.into_iter().map(|(key, own)| (key.to_owned(), own)).collect(),
            ));
        }
        if let Err(fault) = self.paint(&key, &layer, edits) {
            self.warn(None, format!("Layer {name:?}: {}", fault.0));
        }
        self.draft.layers.push((key, layer));
        Some(())
    }

    fn paint(&mut self, key: &str, layer: &Gd<Resource>, edits: &Edits) -> Result {
        let Some((now, spacing)) = edits.paint_of(layer) else { return Ok(()) };
        let mask =
            unused_name(&format!("{key}-paint"), |name| self.names.values().any(|own| own == name));
        // In a game, strokes would count as play, so the image has them all.
        let is_stale = |(image, _, tiles): &(Mask, _, Tiles)| {
            image.spacing[0] != spacing || !(is_in_editor() || now.changes_from(tiles).is_empty())
        };
        if self.cache.paints.get(&mask).is_none_or(is_stale) {
            let (image, start) = now.to_mask(&mask, spacing)?;
            let had_one =
                self.cache.paints.insert(mask.clone(), (image, start, now.clone())).is_some();
            self.cache.mask_changes += u64::from(had_one && is_in_editor());
            self.cache.paint_changes += 1;
        }
        let (image, image_start, in_image) = self.cache.paints[&mask].clone();
        let is_painted_in =
            now.0.values().any(|tile| tile.as_slice().iter().any(|&texel| texel > UNPAINTED));
        let (layer, removed) = (self.draft.layers.len(), edits.removed(layer));
        self.draft.masks.push(image);
        self.draft.paints.push(Paint {
            mask,
            in_image,
            image_start,
            now,
            layer,
            is_painted_in,
            removed,
        });
        Ok(())
    }

    pub(super) fn placed_by_hand(&mut self, owner: &Variant, edits: &Edits) -> Option<()> {
        let rows = Some(edits.placed(&owner.try_to().ok()?)).filter(|rows| !rows.is_empty())?;
        let mesh = self.mesh(owner)?;
        let is_solid = |entry: &Entry| {
            let choices = entry.table.get("meshes").and_then(Value::as_array);
            choices
                .is_some_and(|all| all.iter().any(|choice| choice["mesh"].as_str() == Some(&mesh)))
                .then(|| entry.table.contains_key("collision"))
        };
        let mut group = Placed::new(
            format!("placed-{mesh}"),
            &mesh,
            rows.into_iter().map(Edits::transform).collect(),
        );
        (group.saved, group.anchor, group.stable_ids, group.on_ground) =
            (false, Anchor::UNEDITED, Some(true), true);
        group.collision =
            self.draft.entries.iter().filter_map(is_solid).reduce(|a, b| a || b).unwrap_or(true);
        self.draft.placed.push(group);
        Some(())
    }
}
