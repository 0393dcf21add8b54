//! Writes the nodes under a world into a draft.

use godot::classes::{MeshInstance3D, Path3D};
use godot::prelude::*;
use toml::Table;

use super::describer::{Describer, ExportedSurface, first_of, put};
use super::draft::{Entry, SurfaceNode};
use super::outlines::{self, Line};
use crate::base::changes::{Watch, fingerprint};
use crate::base::files::IN_MEMORY;
use crate::base::numbers::decimal;
use crate::base::tree::{all_under, pose_in};
use crate::base::{Result, is_in_editor};
use crate::keys::Values;
use crate::scene::{SwardKeepOut, SwardRow, SwardSurface, SwardWater, SwardZone};
use crate::terrain::MergedMesh;

impl Describer<'_> {
    fn line(&mut self, path: &Gd<Path3D>) -> Line {
        path.get_curve().iter().for_each(|curve| self.watch.add(curve, "changed", true));
        let (ids, pose) = (
            [self.world.instance_id(), path.instance_id()],
            pose_in(self.world, &path.clone().upcast()),
        );
        self.probes.add(move || {
            let [Ok(world), Ok(path)] = ids.map(Gd::<Node3D>::try_from_instance_id) else {
                return 0;
            };
            fingerprint((
                pose_in(&world, &path).to_variant().hash_u32(),
                path.get("curve").object_id(),
            ))
        });
        Line::of(path, pose)
    }

    /// The name of a path that shapes can share, unless it has too few points.
    fn path(&mut self, path: &Gd<Path3D>) -> Option<String> {
        if let Some(name) = self.names.get(&path.instance_id()) {
            return Some(name.clone());
        }
        let (line, mut table) =
            (Some(self.line(path)).filter(|line| line.points.len() > 1)?, Table::new());
        put(&mut table, "points", line.corners());
        put(&mut table, "closed", line.is_closed);
        put(&mut table, "smooth", path.get("smooth").booleanize());
        let name = self.name(
            path.instance_id(),
            "paths",
            &first_of([
                path.get("label").try_to().unwrap_or_default(),
                path.get_name().to_string(),
            ]),
        );
        self.draft.entries.push(Entry {
            node: Some(path.instance_id()),
            ..Entry::named("paths", "Path", &name, table)
        });
        Some(name)
    }

    fn outline(&mut self, node: &Gd<Path3D>, section: &str, values: &Values) -> Result<Table> {
        let (mut table, pose) = (values.table(), pose_in(self.world, &node.clone().upcast()));
        let shape = if section == "rows" { "path".to_owned() } else { values.text("shape") };
        let along = values.get::<Gd<Path3D>>("along");
        let line = self.line(along.as_ref().unwrap_or(node));
        let (least, can_turn) =
            (if shape == "polygon" { 3 } else { 2 }, ["rows", "water"].contains(&section));
        if shape != "path" || along.is_some() {
            table.remove("smooth");
        }
        if section == "water" && shape != "path" {
            table.remove("levels");
            put(&mut table, "level", decimal(pose.origin.y));
        }
        match (&*shape, &along) {
            ("path" | "polygon", _) if line.points.len() < least => {
                return Err(format!(
                    "its curve needs {least} points. Add them with the tools above the 3D view"
                )
                .into());
            }
            ("polygon", _) => put(&mut table, "polygon", line.corners()),
            ("path", Some(along)) if section != "zones" => {
                put(&mut table, "path", self.path(along).unwrap_or_default())
            }
            ("path", _) if can_turn => table.extend([
                ("path".to_owned(), line.corners()),
                ("closed".to_owned(), line.is_closed.into()),
            ]),
            ("path", _) => put(&mut table, "path", line.course()),
            _ => {
                table.extend(outlines::simple(values, pose).map(|(key, own)| (key.to_owned(), own)))
            }
        }
        match section {
            "rows" => put(
                &mut table,
                "meshes",
                Some(self.choices(values))
                    .filter(|all| !all.is_empty())
                    .ok_or("it has no mesh yet. Add one to its `meshes`")?,
            ),
            _ if shape == "path" => put(&mut table, "width", values.number("width")),
            _ => {}
        }
        if section == "zones" {
            put(&mut table, "kind", if shape == "path" { "corridor" } else { "room" });
        }
        Ok(table)
    }

    /// In a game, a surface keeps its first pose for as long as it keeps its scale.
    fn rest_pose(&mut self, top: &Gd<Node3D>) -> Transform3D {
        let (now, poses) = (pose_in(self.world, top), &mut self.cache.at_rest.poses);
        let known = poses.entry(top.instance_id()).or_insert(now);
        let change = known.basis.get_scale().distance_to(now.basis.get_scale());
        if is_in_editor() || change > 1e-3 * now.basis.get_scale().length() {
            *known = now;
        }
        *known
    }

    fn surface(&mut self, node: &Gd<Node3D>, values: &Values, name: &str) -> Table {
        let (mut table, top) =
            (values.table(), values.get::<Gd<Node3D>>("source").unwrap_or(node.clone()));
        let ids = [self.world.instance_id(), top.instance_id()];
        let version = self.probes.add(move || {
            let [Ok(world), Ok(top)] = ids.map(Gd::<Node3D>::try_from_instance_id) else {
                return 0;
            };
            let all = all_under::<MeshInstance3D>(&top.upcast());
            let pose = |own: &Gd<_>| {
                let own: Gd<Node3D> = Gd::upcast(Gd::clone(own));
                is_in_editor().then(|| {
                    (pose_in(&world, &own).to_variant().hash_u32(), own.is_visible_in_tree())
                })
            };
            fingerprint(Vec::from_iter(
                all.iter().map(|own| (own.get("mesh").object_id(), pose(own))),
            ))
        });
        let is_current =
            |known: &ExportedSurface| known.version == version && !known.watch.has_fired();
        if !self.cache.surfaces.get(&top.instance_id()).is_some_and(is_current) {
            let (pose, mut watch) = (self.rest_pose(&top), Watch::default());
            let counted = self.cache.at_rest.meshes.under(&top);
            let bytes = MergedMesh::of(&counted, &top, Transform3D::new(pose.basis, Vector3::ZERO))
                .to_glb();
            let all = all_under::<MeshInstance3D>(&top.clone().upcast());
            all.iter()
                .filter_map(|own| own.get_mesh())
                .for_each(|mesh| watch.add(&mesh, "changed", true));
            self.cache.surfaces.insert(
                top.instance_id(),
                ExportedSurface {
                    version,
                    pose,
                    hash: fingerprint(&bytes),
                    bytes: bytes.into(),
                    watch,
                },
            );
        }
        let others = ["CSGShape3D", "MultiMeshInstance3D", "GridMap"];
        let under = all_under::<Node3D>(&top.clone().upcast());
        if let Some(other) =
            under.iter().find(|own| others.iter().any(|&class| own.is_class(class)))
        {
            let text =
                format!("nothing grows on a {}; turn it into a MeshInstance3D", other.get_class());
            self.warn(Some(node.instance_id()), text);
        }
        let ExportedSurface { pose, hash, bytes, .. } = &self.cache.surfaces[&top.instance_id()];
        if !bytes.is_empty() && !table.contains_key("file") && !table.contains_key("placed") {
            let (path, position) =
                (format!("{IN_MEMORY}{hash:x}/surface.glb"), pose.origin.to_array().map(decimal));
            put(&mut table, "file", &*path);
            put(&mut table, "position", position.to_vec());
            self.draft.files.insert(path, bytes.clone());
            self.draft.surfaces.push(SurfaceNode {
                node: top.instance_id(),
                pose: *pose,
                name: name.to_owned(),
                position,
            });
        }
        table
    }

    pub(super) fn node(&mut self, node: &Gd<Node3D>) -> Option<()> {
        let own = &node.to_variant();
        let (section, values) = match &*node.get_class().to_string() {
            "SwardKeepOut" => ("keep_out", self.read::<SwardKeepOut>(own)?.1),
            "SwardZone" => ("zones", self.read::<SwardZone>(own)?.1),
            "SwardWater" => ("water", self.read::<SwardWater>(own)?.1),
            "SwardRow" => ("rows", self.read::<SwardRow>(own)?.1),
            "SwardSurface" => ("surfaces", self.read::<SwardSurface>(own)?.1),
            "SwardPath" => return self.path(&own.to()).map(drop),
            _ => return None,
        };
        let title = node.get_name().to_string();
        let name = if section == "zones" {
            String::new()
        } else {
            first_of([values.text("label"), title.clone()])
        };
        let table = match section {
            "surfaces" => Ok(self.surface(node, &values, &name)),
            _ => self.outline(&own.to(), section, &values),
        };
        let mut table = table
            .map_err(|fault| self.warn(Some(node.instance_id()), format!("{title}: {}", fault.0)))
            .ok()?;
        table.extend((!name.is_empty()).then(|| ("name".to_owned(), name.into())));
        self.draft
            .entries
            .push(Entry { node: Some(node.instance_id()), ..Entry::new(section, title, table) });
        Some(())
    }
}
