//! Turns a world file into resources and nodes. The files that it names stay where they are.

use std::collections::BTreeMap;
use std::path::Path;

use godot::classes::Path3D;
use godot::obj::cap::GodotDefault;
use godot::obj::{Bounds, NewAlloc, bounds};
use godot::prelude::*;
use sward::Ground;
use sward_io::WorldFile;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::outlines;
use super::paths::change_paths;
use crate::base::files::{SceneFiles, godot_path};
use crate::base::{Result, first_error};
use crate::keys::{Keyed, Kind, Values, to_variant};
use crate::scene::*;

/// A seed may be too large for `toml`'s own values. Godot's `int` keeps its bits.
fn plain(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => text.to_string().into(),
        DeValue::Integer(whole) => {
            (i128::from_str_radix(whole.as_str(), whole.radix()).unwrap_or(0) as i64).into()
        }
        DeValue::Float(number) => number.as_str().parse().unwrap_or(f64::NAN).into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => (*date).into(),
        DeValue::Array(all) => Value::Array(all.iter().map(|own| plain(own.get_ref())).collect()),
        DeValue::Table(all) => Value::Table(
            all.iter()
                .map(|(key, own)| (key.get_ref().to_string(), plain(own.get_ref())))
                .collect(),
        ),
    }
}

type Named = BTreeMap<String, Variant>;

struct Importer<'a> {
    document: &'a Value,
    folder: &'a Path,
    meshes: Named,
    masks: Named,
}

fn list(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn resource<
    T: Keyed + GodotDefault + Bounds<Memory = bounds::MemRefCounted> + Inherits<Resource>,
>(
    name: &str,
    table: &Value,
) -> Gd<T> {
    let mut own = T::new_gd();
    own.bind_mut().values_mut().set_table(table);
    own.bind_mut().values_mut().set("name", name);
    own.clone().upcast::<Resource>().set_name(name);
    own
}

fn name_of(table: &Value) -> &str {
    table.get("name").and_then(Value::as_str).unwrap_or_default()
}

/// One number or pair from each entry of a list, if any has it.
fn column(entries: &[Value], key: &str, kind: Kind, default: impl Into<Value>) -> Variant {
    let (default, is_used) = (default.into(), entries.iter().any(|entry| entry.get(key).is_some()));
    let all =
        entries.iter().filter(|_| is_used).map(|entry| entry.get(key).unwrap_or(&default).clone());
    to_variant(&kind, Some(&Value::Array(all.collect())))
}

impl Importer<'_> {
    fn resolved(&self, section: &str, entry: &Value) -> Value {
        let mut table = entry
            .as_table()
            .cloned()
            .unwrap_or_else(|| Table::from_iter([("file".to_owned(), entry.clone())]));
        change_paths(section, &mut table, &|path| {
            godot_path(&self.folder.join(path.replace('\\', "/")))
        });
        table.into()
    }

    fn named<T>(&self, section: &str) -> Vec<(String, Variant)>
    where
        T: Keyed + GodotDefault + Bounds<Memory = bounds::MemRefCounted> + Inherits<Resource>,
    {
        let all = section
            .split('.')
            .try_fold(self.document, |table, name| table.get(name))
            .and_then(Value::as_table);
        let one = |(name, entry): (&String, _)| {
            (name.clone(), resource::<T>(name, &self.resolved(section, entry)).to_variant())
        };
        all.into_iter().flatten().map(one).collect()
    }

    fn set_choices(&self, values: &mut Values, table: &Value) {
        let mut choices = list(table.get("meshes")).to_vec();
        // With neither weights nor ranges, the first always wins.
        if choices.len() > 1 && choices.iter().all(|choice| choice.get("weight").is_none()) {
            choices
                .iter_mut()
                .filter_map(Value::as_table_mut)
                .for_each(|own| _ = own.entry("range").or_insert(vec![0, 2].into()));
        }
        let meshes = choices
            .iter()
            .filter_map(|choice| self.meshes.get(choice.get("mesh")?.as_str()?).cloned());
        values.set("meshes", meshes.collect::<VarArray>());
        values.set("mesh_weights", column(&choices, "weight", Kind::Numbers, 1));
        values.set("mesh_ranges", column(&choices, "range", Kind::Pairs, vec![0, 2]));
    }

    fn layer(&self, table: &Value) -> Variant {
        let (mut layer, factors) =
            (resource::<SwardLayer>(name_of(table), table), list(table.get("mask")));
        let of_vertices = |name| resource::<SwardMask>(name, &Table::new().into()).to_variant();
        let names = factors.iter().map(|own| own.as_str().unwrap_or(name_of(own)));
        let masks =
            names.map(|name| self.masks.get(name).cloned().unwrap_or_else(|| of_vertices(name)));
        let mut own = layer.bind_mut();
        self.set_choices(own.values_mut(), table);
        own.values_mut().set("masks", masks.collect::<VarArray>());
        own.values_mut().set("mask_ranges", column(factors, "range", Kind::Pairs, vec![0, 1]));
        own.values_mut().set("masks_inverted", column(factors, "invert", Kind::List, false));
        drop(own);
        layer.to_variant()
    }

    fn node<T>(&self, section: &str, name: &str, table: &Value) -> Gd<Node3D>
    where
        T: Keyed + NewAlloc + Inherits<Node3D>,
    {
        let mut node = T::new_alloc();
        node.bind_mut().values_mut().set_table(&self.resolved(section, table));
        if section == "rows" {
            self.set_choices(node.bind_mut().values_mut(), table);
        }
        let mut node = node.upcast::<Node3D>();
        node.set_name(if name.is_empty() { section } else { name });
        node
    }

    fn nodes(&self, ground: &Ground) -> Vec<Gd<Node3D>> {
        let (mut nodes, mut paths) = (Vec::new(), BTreeMap::new());
        let height =
            |x: f32, z: f32| ground.sample([x.into(), z.into()]).map_or(0.0, |own| own.height);
        let shared = self.document.get("paths").and_then(Value::as_table).into_iter().flatten();
        let mut entries = Vec::from_iter(shared.map(|(name, table)| ("paths", &**name, table)));
        for section in ["water", "zones", "keep_out", "rows", "surfaces"] {
            entries.extend(
                list(self.document.get(section))
                    .iter()
                    .map(|table| (section, name_of(table), table)),
            );
        }
        for (section, name, table) in entries {
            let mut node = match section {
                "paths" => self.node::<SwardPath>(section, &format!("{name} path"), table),
                "water" => self.node::<SwardWater>(section, name, table),
                "zones" => self.node::<SwardZone>(section, name, table),
                "keep_out" => self.node::<SwardKeepOut>(section, name, table),
                "rows" => self.node::<SwardRow>(section, name, table),
                _ => self.node::<SwardSurface>(section, name, table),
            };
            if section == "paths" {
                node.set("label", &name.to_variant());
                paths.insert(name, node.to_variant());
            }
            if let Some((mut path, keys)) =
                node.clone().try_cast::<Path3D>().ok().zip(table.as_table())
            {
                outlines::import(&mut path, keys, &height);
            }
            keys_along(table)
                .and_then(|name| paths.get(name))
                .into_iter()
                .for_each(|path| node.set("along", path));
            nodes.push(node);
        }
        nodes
    }

    fn set_rules(&mut self, values: &mut Values) {
        let (meshes, masks) = (self.named::<SwardMesh>("meshes"), self.named::<SwardMask>("masks"));
        let all = |named: &[(String, Variant)]| {
            named.iter().map(|(_, own)| own.clone()).collect::<VarArray>()
        };
        values.set("wind_profiles", all(&self.named::<SwardWindProfile>("wind.profiles")));
        values.set("meshes", all(&meshes));
        values.set("masks", all(&masks));
        (self.meshes, self.masks) = (meshes.into_iter().collect(), masks.into_iter().collect());
        values.set(
            "layers",
            list(self.document.get("layers"))
                .iter()
                .map(|own| self.layer(own))
                .collect::<VarArray>(),
        );
    }
}

fn keys_along(table: &Value) -> Option<&str> {
    table.get("path")?.as_str()
}

fn parse(text: &str) -> Result<Value> {
    Ok(plain(&DeValue::Table(DeTable::parse(text)?.into_inner())))
}

/// Gives a world the layers that it starts with.
pub(crate) fn preset(values: &mut Values) {
    let document = &parse(include_str!("preset.toml")).expect("the preset is TOML");
    Importer { document, folder: Path::new(""), meshes: Named::new(), masks: Named::new() }
        .set_rules(values);
    values.set("meshes", Variant::nil());
}

/// Replaces a world's keys and resources. Returns the nodes to put under it, and the file.
pub(crate) fn import(values: &mut Values, path: &str) -> Result<(Vec<Gd<Node3D>>, WorldFile)> {
    let (path, first) = (Path::new(path), |error: sward_io::Error| first_error(&error).to_string());
    let file = WorldFile::from_files(path, SceneFiles::new(BTreeMap::new())).map_err(first)?;
    let mut document = parse(&file.text_of(path).map_err(first)?)?;
    let (folder, meshes, masks) =
        (path.parent().unwrap_or(Path::new("")), Named::new(), Named::new());
    let mut importer = Importer { document: &document.clone(), folder, meshes, masks };
    if let Some(ground) = document.get_mut("ground") {
        *ground = importer.resolved("ground", ground);
    }
    values.set_table(&document);
    importer.set_rules(values);
    let groups = list(document.get("placed"))
        .iter()
        .map(|own| resource::<SwardPlacedGroup>(name_of(own), &importer.resolved("placed", own)));
    values.set("placed", groups.map(|own| own.to_variant()).collect::<VarArray>());
    values.set("wind_enabled", file.wind.is_some());
    file.wind.iter().for_each(|wind| values.set("wind_strength", wind.strength));
    ["world_file", "edits", "ground_image"]
        .iter()
        .for_each(|name| values.set(name, Variant::nil()));
    values.set("is_set_up", true);
    Ok((importer.nodes(&file.ground), file))
}
