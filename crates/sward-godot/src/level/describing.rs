//! Reads a `SwardWorld` with its resources and the nodes under it, and writes a draft.

use godot::prelude::*;
use toml::Table;

use super::describer::{Describer, put};
use super::draft::Entry;
use super::edits::Edits;
use crate::base::tree::all_under;
use crate::keys::Values;
use crate::scene::SwardPlacedGroup;

impl Describer<'_> {
    pub(super) fn describe(&mut self, values: &Values) {
        let (mut top, mut edits) = (values.table(), Edits(values.get("edits").unwrap_or_default()));
        edits.follow_replacements(&values.list("layers"));
        self.draft.seed = top.remove("seed").and_then(|seed| seed.as_integer()).unwrap_or(0) as u64;
        let mut ground =
            top.remove("ground").and_then(|own| own.try_into::<Table>().ok()).unwrap_or_default();
        match values.flag("wind_enabled") {
            true => _ = top.entry("wind").or_insert(Table::new().into()),
            false => _ = top.remove("wind"),
        }
        self.draft.entries.push(Entry::new("", "", top));
        let has_wind = values.flag("wind_enabled");
        values
            .list("wind_profiles")
            .iter()
            .filter(|_| has_wind)
            .for_each(|own| _ = self.profile(own));
        values.list("masks").iter().for_each(|own| _ = self.mask(own));
        values.list("meshes").iter().for_each(|own| _ = self.mesh(own));
        values.list("layers").iter().for_each(|own| _ = self.layer(own, &edits));
        for own in values.list("placed") {
            let group = self.read::<SwardPlacedGroup>(&own).map(|(_, own)| own);
            self.draft.entries.extend(group.map(|own| {
                Entry::new("placed", format!("Group {:?}", own.text("name")), own.table())
            }));
        }
        for node in all_under::<Node3D>(&self.world.clone().upcast()) {
            self.node(&node);
        }
        edits.owners().iter().for_each(|owner| _ = self.placed_by_hand(owner, &edits));

        let has = |section: &str| self.draft.entries.iter().any(|entry| entry.section == section);
        let mut layers = self.draft.entries.iter().filter(|entry| entry.section == "layers");
        let needs_ground =
            !has("surfaces") || has("rows") || layers.any(|layer| !layer.table.contains_key("on"));
        if self.terrain.is_some() {
            ground.clear();
        } else if !["heightmap", "mesh", "flat"].iter().any(|key| ground.contains_key(*key)) {
            put(&mut ground, "flat", 0.0);
        }
        if needs_ground
            || !ground.contains_key("flat")
            || values.get::<f64>("ground_flat").is_some()
        {
            self.draft.entries.insert(1, Entry::new("ground", "Ground", ground));
        }
        if !has_wind {
            self.draft.entries.retain(|entry| entry.section != "wind.profiles");
            self.draft.entries.iter_mut().for_each(|entry| _ = entry.table.remove("wind"));
        }
    }
}
