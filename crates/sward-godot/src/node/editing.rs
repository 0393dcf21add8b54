//! The methods that change the level: the editor's brushes, and importing and exporting.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;
use sward_edit::Paint;

use super::world::SwardWorld;
use crate::base::Result;
use crate::base::changes::announce;
use crate::level::{self, Edits, FINEST_PAINT, Level};
use crate::play::{Game, identify};

const SHAPES: [&str; 6] =
    ["SwardKeepOut", "SwardZone", "SwardWater", "SwardRow", "SwardPath", "SwardSurface"];

fn resource_named(all: &[(String, Gd<Resource>)], kind: &str, name: &str) -> Result<Gd<Resource>> {
    let hint = || sward_io::did_you_mean(name, all.iter().map(|(own, _)| &**own));
    let found = all.iter().find(|(own, _)| own == name).map(|(_, own)| own.clone());
    found.ok_or_else(|| format!("this scene has no {kind} named {name:?}{}", hint()).into())
}

/// The resource and the spacing of a layer, or of the one whose painted twin it is.
fn layer_named(level: &Level, name: &str) -> Result<(Gd<Resource>, f64)> {
    let layer = level
        .file
        .rules
        .layer_named(name)
        .ok_or_else(|| sward::Error::UnknownLayer(name.to_owned()))?;
    let is_painted =
        |paint: &&crate::level::Paint| layer.masks.iter().any(|factor| factor.name == paint.mask);
    let key = level
        .draft
        .paints
        .iter()
        .find(is_painted)
        .map_or(layer.key(), |paint| &level.draft.layers[paint.layer].0);
    Ok((resource_named(&level.draft.layers, "layer", key)?, layer.spacing))
}

impl SwardWorld {
    fn edit(&mut self, method: &str, work: impl FnOnce(&mut Game, &mut Edits) -> Result) -> Error {
        let mut edits = Edits(self.values.get("edits").unwrap_or_default());
        self.command(method, |game, _| work(game, &mut edits))
    }

    fn import(&mut self, path: &str) -> Result {
        let (nodes, file) = level::import(&mut self.values, path)?;
        let (mut top, mut base) = (self.node(), self.base_mut());
        let owner = top.get_owner().unwrap_or_else(|| top.clone().upcast());
        for mut old in top
            .get_children()
            .iter_shared()
            .filter(|child| SHAPES.iter().any(|class| child.is_class(*class)))
        {
            top.remove_child(&old);
            old.queue_free();
        }
        for mut node in nodes {
            top.add_child_ex(&node).force_readable_name(true).done();
            node.set_owner(&owner);
        }
        base.notify_property_list_changed();
        drop(base);
        announce();
        self.game.refresh(&top, &self.values, 0);
        if self.game.loader.terrain.is_none()
            && self.game.level()?.file.inputs_digest()? != file.inputs_digest()?
        {
            godot_warn!(
                "Sward: {path} has numbers with more digits than Godot's vectors hold, so a few plants may differ"
            );
        }
        Ok(())
    }
}

#[godot_api(secondary)]
impl SwardWorld {
    #[func]
    fn get_layer_names(&mut self) -> PackedStringArray {
        let names = self.attempt("get_layer_names", |game, _| {
            let level = game.loader.level.iter();
            let is_own = |level: &Level, key: &str| {
                level.draft.layers.is_empty() || level.draft.layers.iter().any(|own| own.0 == key)
            };
            let layers = level.flat_map(|level| {
                level.file.rules.layers.iter().filter(move |layer| is_own(level, layer.key()))
            });
            Ok(layers.map(|layer| GString::from(&layer.name)).collect())
        });
        names.unwrap_or_default()
    }

    #[func]
    fn get_mesh_names(&mut self) -> PackedStringArray {
        let names = self.attempt("get_mesh_names", |game, _| {
            Ok(game
                .loader
                .level
                .iter()
                .flat_map(|level| &level.file.rules.meshes)
                .map(|mesh| GString::from(&mesh.name))
                .collect())
        });
        names.unwrap_or_default()
    }

    #[func]
    fn paint_layer(
        &mut self,
        layer: String,
        paint: String,
        from: Vector3,
        to: Vector3,
        radius: f64,
    ) -> Error {
        self.edit("paint_layer", |game, edits| {
            let paint = match &*paint {
                "in" => Paint::In,
                "out" => Paint::Out,
                "erase" => Paint::Erase,
                _ => {
                    return Err(format!(
                        "the paint must be \"in\", \"out\" or \"erase\", not {paint:?}"
                    )
                    .into());
                }
            };
            let (layer, spacing) = layer_named(game.level()?, &layer)?;
            let [x0, z0, x1, z1] = game.world()?.ground().extent().unwrap_or_default();
            let finest =
                (spacing / 2.0).clamp(FINEST_PAINT, 2.0).max((x1 - x0).max(z1 - z0) / 4096.0);
            edits.paint(
                (&layer, finest),
                paint,
                radius,
                [from, to].map(|end| game.origin.to_plane(end)),
            )
        })
    }

    #[func]
    fn place_by_hand(
        &mut self,
        mesh: String,
        position: Vector3,
        #[opt(default = 0.0)] yaw_degrees: f64,
        #[opt(default = 1.0)] scale: f64,
    ) -> Error {
        self.edit("place_by_hand", |game, edits| {
            let (mesh, at) = (
                resource_named(&game.level()?.draft.meshes, "mesh", &mesh)?,
                game.origin.to_plane(position),
            );
            let [least, most] = sward::limits::SCALE;
            if game.world()?.ground().sample(at).is_none()
                || !yaw_degrees.is_finite()
                || !(least.max(0.001)..=most).contains(&scale)
            {
                return Err(format!(
                    "it needs ground under it, a finite yaw, and a scale from 0.001 to {most}"
                )
                .into());
            }
            edits.place(&mesh, at, yaw_degrees, scale);
            Ok(())
        })
    }

    #[func]
    fn remove_by_hand(&mut self, instance: VarDictionary) -> Error {
        self.edit("remove_by_hand", |game, edits| {
            let (layer, id) = identify(&instance)?;
            let world = game.world()?;
            let found = world.find(&layer, id)?.ok_or("that instance does not stand")?;
            let ([x, _, z], mesh) = (found.transform.position, found.mesh.name.clone());
            match world.layer(&layer).map(|own| own.on.is_empty()) {
                Some(true) => {
                    edits.remove_scattered(&layer_named(game.level()?, &layer)?.0, [x, z])
                }
                None if layer == format!("placed-{mesh}") => edits.remove_placed(
                    &resource_named(&game.level()?.draft.meshes, "mesh", &mesh)?,
                    id,
                ),
                _ => return Err(
                    "that is in a row, in a file or on a surface, so it cannot be removed by hand"
                        .into(),
                ),
            }
            Ok(())
        })
    }

    #[func]
    fn _find_to_remove(&mut self, from: Vector3, to: Vector3) -> VarDictionary {
        let Ok(world) = self.game.world() else { return VarDictionary::new() };
        let mut names =
            Vec::from_iter(world.rules().layers.iter().map(|layer| layer.key().to_owned()));
        names.extend(world.placed_groups().map(|(_, group)| group.name().to_owned()));
        let origin = self.game.origin;
        let Ok(world) = self.game.world() else { return VarDictionary::new() };
        // A layer that does not grow as far as the ray goes is not what the user sees there.
        let (start, way, reach) = (
            origin.to_sward(from),
            crate::base::numbers::wide(to - from),
            from.distance_to(to).into(),
        );
        let hits = names.into_iter().filter_map(|name| {
            world.cast_ray(start, way, reach, &sward::Layers::only([name])).ok()?
        });
        let is_low = |own: &sward::Found<'_>| {
            own.mesh.bounds[1][1] * f64::from(own.transform.scale[1]) < 1.0
        };
        let first =
            hits.min_by(|a, b| is_low(a).cmp(&is_low(b)).then(a.distance.total_cmp(&b.distance)));
        first
            .map(|own| {
                crate::play::describe(world, origin, [own.layer, &own.mesh.name], &own.transform)
            })
            .unwrap_or_default()
    }

    #[func]
    fn import_world_file(&mut self, path: String) -> Error {
        let imported = self.import(&path);
        self.conclude("import_world_file", imported).map_or(Error::FAILED, |()| Error::OK)
    }

    #[func]
    fn export_world_file(&mut self, path: String) -> Error {
        self.set_up();
        let values = self.values.clone();
        self.command("export_world_file", |game, node| {
            level::export(&mut game.loader, node, &values, &path)
        })
    }

    #[func]
    fn _notice_file(path: String) {
        crate::base::changes::announce_file(path);
    }

    #[func]
    fn get_source_files(&mut self) -> PackedStringArray {
        let (mut loader, mut values) = (level::Loader::default(), self.values.clone());
        // They do not depend on the terrain, which may need to be in the tree. Any bounded ground will do.
        if values.get::<Gd<Node3D>>("terrain").is_some() {
            values.set("terrain", Variant::nil());
            values.set("ground_image", Image::create_empty(2, 2, false, Format::RF));
            values.set("ground_spacing", Vector2::splat(1000.0));
        }
        loader.update(&self.node(), &values);
        let error = loader.notes.iter().find(|note| note.is_error && loader.level.is_none());
        self.last_error = error.map(|note| note.text.clone()).unwrap_or_default();
        loader.source_files().iter().map(GString::from).collect()
    }
}
