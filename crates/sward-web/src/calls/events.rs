//! What the last tick has changed.

use sward::plugins::InstanceNews;
use sward::{Collider, ColliderEvent, ColliderId, FollowEvent};
use wasm_bindgen::prelude::*;

use super::queries::instance;
use crate::values::{list, object, solid};
use crate::world::RawWorld;

fn collider(own: &Collider) -> JsValue {
    object! { key: own.id.to_bits(), layer: &*own.layer, id: own.instance, solid: solid(&own.solid) }
}

fn left(id: ColliderId) -> [JsValue; 2] {
    ["colliderLeft".into(), object! { key: id.to_bits() }]
}

fn ground_event((first, size): ([i32; 2], [u32; 2])) -> JsValue {
    list(["ground".into(), object! { first: list(first), size: list(size) }])
}

impl RawWorld {
    /// Makes its first events say that the colliders and the ground of an `old` world are gone.
    #[cfg(feature = "files")]
    pub(crate) fn succeed(&mut self, old: &mut Self) {
        self.farewells = std::mem::take(&mut old.farewells);
        self.farewells.extend(old.world.colliders().map(|own| list(left(own.id))));
        self.farewells.extend(self.world.ground().size().map(|size| ground_event(([0; 2], size))));
    }

    fn follow_event(&self, event: &FollowEvent) -> Option<JsValue> {
        let InstanceNews { is_shown, names, transform, reason } =
            InstanceNews::of(&self.world, event)?;
        let name = if is_shown { "restored" } else { "hidden" };
        let event = object! {
            instance: instance(&self.world, names, transform),
            reason: format!("{reason:?}").to_lowercase(),
        };
        Some(list([name.into(), event]))
    }

    /// A ground that has changed too often since the last call has changed everywhere.
    fn ground_events(&mut self) -> Vec<JsValue> {
        let Some(changes) = self.ground_changes.read() else { return Vec::new() };
        let tiles = if changes.fell_behind { changes.ground.edited_tiles() } else { changes.tiles };
        let whole =
            changes.ground.size().filter(|_| changes.fell_behind).map(|size| ([0; 2], size));
        let parts = tiles.iter().map(|tile| (tile.first, tile.size)).filter(|_| whole.is_none());
        whole.into_iter().chain(parts).map(ground_event).collect()
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn colliders(&self) -> JsValue {
        list(self.world.colliders().map(collider))
    }

    /// Each as its name and its value. It is undefined if there are none, so that it makes no garbage.
    pub fn take_events(&mut self, wants_instances: bool) -> JsValue {
        let mut all = std::mem::take(&mut self.farewells);
        all.extend(self.ground_events());
        all.extend(self.world.collider_events().iter().filter_map(|event| {
            Some(list(match event {
                ColliderEvent::Entered(own) => ["colliderEntered".into(), collider(own)],
                ColliderEvent::Moved(own) => ["colliderMoved".into(), collider(own)],
                ColliderEvent::Left(id) => left(*id),
                _ => return None,
            }))
        }));
        let followed = self.world.follow_events().iter().filter(|_| wants_instances);
        all.extend(followed.filter_map(|event| self.follow_event(event)));
        self.world.clear_events();
        if all.is_empty() { JsValue::UNDEFINED } else { list(all) }
    }
}
