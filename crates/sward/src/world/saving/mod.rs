//! Saves and deltas: what play has changed, as bytes.
//!
//! Both hold records, each of which says how one part of the world now differs from what the
//! rules and the authored ground give. A save has them all, and a delta those that have changed.
//! Applying a record twice does no harm.

mod apply;
mod collect;
mod records;
mod summary;

use std::collections::BTreeSet;

use super::World;
use crate::check::Check;
use crate::hash::Hash;
use crate::stored::{self, Format, stored_fields};
use crate::wind::Orders;
use crate::{Error, Ground, Problem};
use records::Records;
pub use summary::SaveSummary;

const SAVE: Format = Format { mark: *b"SwSv", version: 1, what: "save" };
const DELTA: Format = Format { mark: *b"SwDl", version: 1, what: "delta" };

/// Names a record.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Zone(u64),
    KeepOut(u64),
    /// With the identity of a mask or of a layer's cells.
    Paint(u64, [i32; 2]),
    Cells(u64, [i32; 2]),
    /// With a placed group's name: an id's removal, the group itself, and one of its instances.
    Felled(String, u64),
    Group(String),
    Planted(String, u64),
}

/// Where a world is in a run of deltas.
#[derive(Clone, Copy, Default)]
struct Place {
    /// How many it has made or applied.
    number: u64,
    /// A hash of all of those.
    chain: u32,
    /// How many of the next one's wind commands it has already.
    orders_had: u32,
}

#[derive(Default)]
pub(super) struct Ledger {
    place: Place,
    /// Where a world that makes deltas would be if it had loaded the same save as this one.
    after_load: Option<Place>,
    /// What has changed since the last delta, in a world that makes them.
    unsent: Option<BTreeSet<Key>>,
}

struct Save {
    place: Place,
    seconds: f64,
    /// Of the layers' rules.
    rules_hash: u64,
    records: Records,
    wind: Option<Vec<u8>>,
}

struct Delta {
    /// Its own number, and the chain before it.
    number: u64,
    chain: u32,
    records: Records,
    wind: Orders,
}

stored_fields! {
    Place { number, chain, orders_had }
    Save { place, seconds, rules_hash, records, wind }
    Delta { number, chain, records, wind }
}

impl Save {
    fn unseal(bytes: &[u8]) -> Result<Self, Error> {
        stored::unseal(&SAVE, bytes, |save: &Self| {
            save.seconds.is_finite() && save.records.are_valid()
        })
    }
}

impl Ledger {
    pub(super) fn new(makes_deltas: bool, ground: &mut Ground) -> Self {
        let unsent = makes_deltas.then(|| _ = ground.take_unsent()).map(|()| BTreeSet::new());
        Self { place: Place::default(), after_load: None, unsent }
    }

    pub(super) fn makes_deltas(&self) -> bool {
        self.unsent.is_some()
    }

    pub(super) fn note(&mut self, key: Key) {
        self.unsent.as_mut().map(|keys| keys.insert(key));
    }
}

impl Place {
    /// After a delta, or after a save that the world which makes them has loaded.
    fn after(self, sealed: &[u8]) -> Self {
        let chain =
            Hash::new().word(self.chain.into()).bytes(&sealed[sealed.len() - 8..]).finish() as u32;
        Self { number: self.number.wrapping_add(1), chain, orders_had: 0 }
    }
}

/// # Saves and deltas
///
/// They hold the ground's edits, removals, paint, the zones and keep-outs that differ from the
/// rules', the placed groups that are [saved](crate::Placed::saved), and the wind: never a scattered
/// instance. The same play gives the same bytes on every machine.
impl World {
    /// All that play has changed. It is also what a late joiner loads, to go on with the next delta.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut rules = Rules::new(7);
    /// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// # rules.layers.push(Layer::new("forest", "pine"));
    /// let start = || World::new(rules.clone(), Ground::flat(Default::default(), 0.0)?, WorldDef::default());
    /// let (mut world, mut later) = (start()?, start()?);
    /// world.remove_in(&Area::Circle([0.0, 0.0], 9.0), &Layers::All)?;
    /// assert!(later.load(&world.save())?.is_empty());
    /// let region = Region::Around([0.0, 0.0]);
    /// assert_eq!(later.digest(region)?, world.digest(region)?);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let orders = self.wind.as_ref().map_or(0, |wind| wind.unsent_orders() as u32);
        let place =
            Place { orders_had: self.ledger.place.orders_had + orders, ..self.ledger.place };
        let records = self.records(self.played(), None);
        let wind = self.wind.as_ref().map(|wind| wind.snapshot_for_peers());
        stored::seal(
            &SAVE,
            &Save {
                place,
                seconds: self.seconds,
                rules_hash: self.stream.live.rules.layers_hash(),
                records,
                wind,
            },
        )
    }

    /// Replaces all that play has changed with a [`save`](Self::save), and forgets the steps to
    /// undo. It returns a warning for each thing that no longer matches the rules or the ground,
    /// and keeps the rest. A damaged save is refused, and changes nothing.
    ///
    /// Afterwards, tick on from [`seconds`](Self::seconds): an earlier time takes the wind back.
    pub fn load(&mut self, save: &[u8]) -> Result<Vec<Problem>, Error> {
        let Save { place, seconds, rules_hash, records, wind } = Save::unseal(save)?;
        let mut check = Check::default();
        match (&mut self.wind, wind) {
            (Some(wind), Some(snapshot)) => check.problems = wind.restore(&snapshot)?,
            (Some(_), None) => {
                check.warn("wind", "the save has no wind, so this world's goes on as it is")
            }
            (None, Some(_)) => check.warn("wind", "the save has wind, but this world has none"),
            (None, None) => {}
        }
        if rules_hash != self.stream.live.rules.layers_hash() {
            check.warn(
                "layers",
                "the layers or the seed have changed since the save, so other plants may grow",
            );
        }
        self.forget_play(&records, &mut check);
        (self.has_begun, self.seconds) = (true, seconds);
        self.apply(records, &mut check);
        self.ground.edit().forget_steps();
        self.wind.iter_mut().for_each(|wind| _ = wind.take_orders());
        // Loading is a change that no delta tells of, so only those who load too can follow on.
        let (ledger, after_load) =
            (Ledger::new(self.ledger.makes_deltas(), &mut self.ground), place.after(save));
        self.ledger = match ledger.makes_deltas() {
            true => Ledger { place: after_load, ..ledger },
            false => Ledger { place, after_load: Some(after_load), ..ledger },
        };
        Ok(check.problems)
    }

    /// What play has changed since the last delta, or `None` if nothing. The world must
    /// [make deltas](crate::WorldDef::makes_deltas). Changes of the rules are not in them, nor are
    /// benders.
    pub fn take_delta(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let Some(keys) = self.ledger.unsent.as_mut().map(std::mem::take) else {
            let mut check = Check::default();
            check.error("makes_deltas", "this world was started without `makes_deltas`");
            return Err(Error::Invalid(check.problems));
        };
        let blocks = self.ground.take_unsent();
        let wind = self.wind.as_mut().map(|wind| wind.take_orders()).unwrap_or_default();
        if keys.is_empty() && blocks.is_empty() && wind.is_empty() {
            return Ok(None);
        }
        let records = self.records(keys, Some(blocks));
        let Place { number, chain, .. } = self.ledger.place;
        let bytes =
            stored::seal(&DELTA, &Delta { number: number.wrapping_add(1), chain, records, wind });
        self.ledger.place = self.ledger.place.after(&bytes);
        Ok(Some(bytes))
    }

    /// Applies the next delta of the world that this one follows, and returns warnings as
    /// [`load`](Self::load) does. Any other than the next is [`Error::DeltaOutOfOrder`].
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<Vec<Problem>, Error> {
        let Delta { number, chain, records, wind } =
            stored::unseal(&DELTA, delta, |delta: &Delta| delta.records.are_valid())?;
        let is_next =
            |place: &Place| (number, chain) == (place.number.wrapping_add(1), place.chain);
        let (place, mut check) =
            (self.ledger.after_load.filter(is_next).unwrap_or(self.ledger.place), Check::default());
        if self.ledger.makes_deltas() {
            check.error("makes_deltas", "a world that makes deltas cannot follow another's");
            return Err(Error::Invalid(check.problems));
        } else if !is_next(&place) {
            return Err(Error::DeltaOutOfOrder {
                expected: place.number.wrapping_add(1),
                found: number,
            });
        }
        self.apply(records, &mut check);
        if let Some(own) = &mut self.wind {
            for error in own.follow_orders(wind, place.orders_had as usize) {
                check.warn("wind", format!("a wind command was not taken: {error}"));
            }
        }
        (self.ledger.place, self.ledger.after_load) = (place.after(delta), None);
        Ok(check.problems)
    }
}
