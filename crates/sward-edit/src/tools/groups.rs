//! Finds or starts the placed group for a new instance.

use sward::{Anchor, FollowMode, Placed, Transform};

use super::picked::Picked;
use crate::document::Spot;
use crate::formats::csv;
use crate::state::{Group, Splice, fingerprint};
use crate::{Error, Level};

/// What a group must be like to take a new instance.
pub(super) struct GroupKind<'a> {
    pub(super) mesh: &'a str,
    /// `None` if either will do.
    pub(super) collision: Option<bool>,
    /// Whether its instances keep their own heights, as on water.
    pub(super) floats: bool,
}

impl Level {
    /// Adds an instance with a new id to a group of some kind, and makes another change of the text.
    pub(super) fn add_instance(
        &mut self,
        kind: &GroupKind<'_>,
        mut transform: Transform,
        also: impl FnOnce(&mut Spot<'_>),
    ) -> Result<Picked, Error> {
        let fits = |def: &&Placed| {
            let floats = !def.on_ground && def.follow.mode == Some(FollowMode::Stay);
            def.mesh == kind.mesh
                && kind.collision.is_none_or(|collision| collision == def.collision)
                && if kind.floats { floats } else { def.on_ground }
        };
        let found = self.file.placed.iter().find(fits).map(|def| def.name.clone());
        let new = found.is_none().then(|| self.open_group(kind));
        let name = found.or(new.as_ref().map(|def| def.name.clone())).unwrap_or_default();
        let written =
            self.groups[&name].pointer.as_ref().and_then(|pointer| pointer.source.1.as_str());
        let file = written.map_or_else(|| self.unused_file(["", &name, "csv"], &[]), str::to_owned);
        self.change_text(|mut root| {
            also(&mut root);
            let Some(def) = new else { return };
            let mut table = root.push("placed");
            [("name", def.name), ("mesh", def.mesh), ("file", file)]
                .into_iter()
                .for_each(|(key, text)| table.set(key, text));
            match def.on_ground {
                true => table.set("on_ground", true),
                false => table.child("follow").set("mode", "stay"),
            }
            if def.collision {
                table.set("collision", true);
            }
        })?;

        self.prepare_for_csv(&name);
        let Group { transforms, saved, .. } = &self.groups[&name];
        // The id of a deleted instance may be in a player's save, and the file does not remember it. So
        // a new id comes from the position. It has ten digits at most, which a spreadsheet keeps.
        let place = fingerprint(transform.position.map(f64::to_le_bytes).as_flattened()) >> 33;
        let is_free = |id: &u64| transforms.iter().chain(&**saved).all(|other| other.id != *id);
        transform.id = (place..).find(is_free).expect("a group has fewer instances than ids");
        let (index, transform) = (transforms.len(), csv::as_it_reads_back(transform));
        self.change_instance(&name, Splice { index, removes: false, inserts: Some(transform) });
        Ok(Picked { layer: name, mesh: kind.mesh.to_owned(), transform })
    }

    /// Makes an empty group, which the text does not list yet.
    fn open_group(&mut self, kind: &GroupKind<'_>) -> Placed {
        let layers = self.file.rules.layers.iter().filter(|layer| layer.collision);
        let is_solid =
            layers.flat_map(|layer| &layer.meshes).any(|choice| choice.mesh == kind.mesh);
        let name = self.unused_name(&format!("placed-{}", kind.mesh));
        let mut def = Placed::new(&name, kind.mesh, Vec::new());
        (def.saved, def.anchor, def.stable_ids) = (false, Anchor::UNEDITED, Some(true));
        (def.collision, def.on_ground) = (kind.collision.unwrap_or(is_solid), !kind.floats);
        def.follow.mode = kind.floats.then_some(FollowMode::Stay);
        // A group of this name may have been saved and then undone. Its file is still the group's.
        let group = self
            .groups
            .entry(name)
            .or_insert_with(|| Group { is_new: true, ..Group::new(def.clone()) });
        group.def = def.clone();
        def
    }

    /// Before a group is first changed, gives its instances the values that a CSV will give back.
    /// Only those from a glTF can have others.
    pub(super) fn prepare_for_csv(&mut self, name: &str) {
        let transforms = self.groups[name].transforms.iter().enumerate();
        let changes = transforms.filter_map(|(index, old)| {
            let new = Some(csv::as_it_reads_back(*old)).filter(|new| !csv::is_identical(new, old));
            new.map(|_| Splice { index, removes: true, inserts: new })
        });
        Vec::from_iter(changes).into_iter().for_each(|splice| self.change_instance(name, splice));
    }
}
