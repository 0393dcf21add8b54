//! Keeps a bender in the wind for each entity that is one.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sward::Bender;

use crate::world::Serial;
use crate::{Sward, places};

/// This entity pushes plants aside, if the world has wind. Its origin is where its feet are.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SwardBender {
    /// It moves the plants within this many meters, and flattens those within half of that.
    pub radius: f64,
    /// The seconds until a plant that it has left is still again. Default: 1.5.
    pub recovery: f64,
}

impl SwardBender {
    /// With the default recovery.
    pub fn new(radius: f64) -> Self {
        Self { radius, recovery: Bender::new([0.0; 3], radius).recovery }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Benders {
    serial: Option<Serial>,
    /// Whether each was refused.
    known: EntityHashMap<bool>,
}

pub(crate) fn track(
    mut sward: If<ResMut<Sward>>,
    mut benders: ResMut<Benders>,
    time: Option<Res<Time>>,
    entities: Query<(Entity, &SwardBender)>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
) {
    if Sward::is_other(Some(&sward), &mut benders.serial) {
        benders.known.clear();
    }
    let now = sward.next_seconds(time.as_deref());
    let Some(wind) = sward.wind_mut() else { return };
    for (entity, _) in benders.known.extract_if(|&entity, _| !entities.contains(entity)) {
        if let Err(error) = wind.remove_bender(now, entity.to_bits()) {
            error!("the SwardBender of {entity}: {error}");
        }
    }
    // Each frame, since a load of a save replaces the wind.
    for (entity, settings) in &entities {
        let mut bender =
            Bender::new(places::position(entity, &parents, &transforms), settings.radius);
        bender.recovery = settings.recovery;
        let refusal = wind.set_bender(now, entity.to_bits(), bender).err();
        if let (Some(false) | None, Some(error)) =
            (benders.known.insert(entity, refusal.is_some()), refusal)
        {
            error!("the SwardBender of {entity}: {error}");
        }
    }
}
