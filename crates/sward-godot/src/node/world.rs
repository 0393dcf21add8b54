//! The node itself: its life in the tree, its properties, its signals and its warnings.

use std::collections::BTreeMap;

use godot::builtin::math::ApproxEq;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::notify::Node3DNotification as Notice;
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::base::changes::{announce, announce_helper};
use crate::base::{Result, is_in_editor};
use crate::keys::{Keyed, Values, keyed};
use crate::level::{self, Note};
use crate::play::{Game, Parser};
use crate::scene::{show_warnings, world_keys, wrapped};

/// The keys that still count beside a `world_file`, and the groups that do.
const WITH_A_FILE: [&str; 7] =
    ["terrain", "world_file", "quality", "wind_enabled", "Drawing", "Physics", "Multiplayer"];

#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub(crate) struct SwardWorld {
    pub(super) values: Values,
    pub(super) game: Game,
    /// Those that have been shown.
    notes: Vec<Note>,
    pub(super) last_error: String,
    parser: Option<Parser>,
    base: Base<Node3D>,
}

keyed!(SwardWorld, world_keys());

#[godot_api]
impl INode3D for SwardWorld {
    fn init(base: Base<Node3D>) -> Self {
        let (game, notes, last_error, parser) = Default::default();
        Self { values: Values::new(Self::keys()), game, notes, last_error, parser, base }
    }

    // Notifications, and not the virtual methods, so that a script that extends the node can have those.
    fn on_notification(&mut self, what: Notice) {
        match what {
            Notice::ENTER_TREE => self.enter(),
            Notice::EXIT_WORLD => self.game.leave(),
            Notice::EXIT_TREE => self.parser = None,
            Notice::INTERNAL_PROCESS => self.advance(Some(self.base().get_process_delta_time())),
            // Its threads end, and its terrain is let go, before its children are freed.
            Notice::PREDELETE => self.game = Game::default(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let has_file = !self.values.text("world_file").is_empty();
        let counts = |name: &str, group| {
            !has_file || WITH_A_FILE.contains(&name) || WITH_A_FILE.contains(&group)
        };
        self.values.describe(property, |key| !key.is_hidden && counts(&key.name, key.group));
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

impl SwardWorld {
    pub(super) fn node(&self) -> Gd<Node3D> {
        self.base().clone()
    }

    fn enter(&mut self) {
        self.set_up();
        self.parser = Parser::new(&self.node());
        let mut base = self.base_mut();
        base.set_process_internal(true);
        for (method, mode) in [
            ("_ask_for_save", RpcMode::ANY_PEER),
            ("_receive_save", RpcMode::AUTHORITY),
            ("_receive_delta", RpcMode::AUTHORITY),
        ] {
            base.rpc_config(
                method,
                &vdict! { "rpc_mode" => mode, "transfer_mode" => TransferMode::RELIABLE }
                    .to_variant(),
            );
        }
        announce();
        announce_helper();
    }

    pub(super) fn set_up(&mut self) {
        if !self.values.flag("is_set_up") {
            self.values.set("is_set_up", true);
            if self.values.list("layers").is_empty() && self.values.text("world_file").is_empty() {
                level::preset(&mut self.values);
            }
        }
    }

    pub(super) fn advance(&mut self, seconds: Option<f64>) {
        self.game.advance(&self.node(), &self.values, seconds);
        self.show_notes();
        for write in std::mem::take(&mut self.game.terrain_writes) {
            // The terrain's signals may lead to scripts that call this node.
            let _guard = self.base_mut();
            write();
        }
        for (name, arguments) in std::mem::take(&mut self.game.signals) {
            self.base_mut().emit_signal(name, &arguments);
        }
    }

    /// In a game, each new one goes to the console.
    fn show_notes(&mut self) {
        if !std::mem::take(&mut self.game.has_new_notes) {
            return;
        }
        let old = std::mem::replace(&mut self.notes, self.game.notes());
        for note in self.notes.iter().filter(|note| !is_in_editor() && !old.contains(note)) {
            match note.is_error {
                true => godot_error!("Sward: {}", note.text),
                false => godot_warn!("Sward: {}", note.text),
            }
        }
        let mut by_node = BTreeMap::from_iter(
            old.iter().filter_map(|note| Some((note.node?, PackedStringArray::new()))),
        );
        self.notes.iter().for_each(|note| {
            note.node.into_iter().for_each(|node| by_node.entry(node).or_default().push(&note.text))
        });
        let (is_changed, mut base) = (old != self.notes, self.base_mut());
        if is_changed {
            by_node.iter().for_each(|(node, warnings)| show_warnings(*node, warnings));
            base.update_configuration_warnings();
        }
    }

    /// Runs what a script has asked for on the scene as it is now. A failure is an error in the console.
    pub(super) fn attempt<T>(
        &mut self,
        method: &str,
        work: impl FnOnce(&mut Game, &Gd<Node3D>) -> Result<T>,
    ) -> Option<T> {
        let node = self.node();
        self.set_up();
        self.game.refresh(&node, &self.values, 0);
        self.show_notes();
        let result = work(&mut self.game, &node);
        self.conclude(method, result)
    }

    pub(super) fn conclude<T>(&mut self, method: &str, result: Result<T>) -> Option<T> {
        self.last_error = result.as_ref().err().map(|fault| fault.0.clone()).unwrap_or_default();
        result.map_err(|fault| godot_error!("Sward: {method}: {}", fault.0)).ok()
    }

    pub(super) fn command(
        &mut self,
        method: &str,
        work: impl FnOnce(&mut Game, &Gd<Node3D>) -> Result,
    ) -> Error {
        self.attempt(method, work).map_or(Error::FAILED, |()| Error::OK)
    }
}

#[godot_api]
impl SwardWorld {
    #[signal]
    fn started();

    #[signal]
    fn settled();

    #[signal]
    fn joined();

    #[signal]
    fn ground_changed(area: Rect2);

    #[signal]
    fn instance_hidden(instance: VarDictionary, reason: GString);

    #[signal]
    fn instance_restored(instance: VarDictionary, reason: GString);

    #[func]
    fn _set_key(&mut self, index: u32, value: Variant) {
        let name = Self::keys().get(index as usize).map_or("", |key| &key.name);
        // Brushes change the edits in place, which must not reach into the editor's undo history.
        let copy = value
            .try_to::<VarDictionary>()
            .ok()
            .filter(|_| name == "edits")
            .map(|own| own.duplicate_deep());
        self.values.set_at(index as usize, copy.map_or(value, |copy| copy.to_variant()));
        self.values.wrap_entries(index as usize, wrapped);
        if name == "world_file" {
            self.base_mut().notify_property_list_changed();
        }
    }

    #[func]
    fn settle(&mut self) {
        self.set_up();
        self.advance(None);
    }

    #[func]
    fn is_settled(&self) -> bool {
        self.game.is_settled()
    }

    #[func]
    fn reload(&mut self) {
        self.game.pull_terrain(&self.node(), true);
        self.game.loader.forget();
        announce();
    }

    #[func]
    fn get_stats(&self) -> VarDictionary {
        self.game.stats()
    }

    #[func]
    fn get_problems(&self) -> PackedStringArray {
        let is_turned =
            !crate::base::tree::global_pose(&self.node()).basis.approx_eq(&Basis::IDENTITY);
        let turned = is_turned.then_some(
            "Only the position of a SwardWorld counts. Reset its rotation and its scale.",
        );
        self.notes.iter().map(|note| &*note.text).chain(turned).map(GString::from).collect()
    }

    #[func]
    fn get_last_error(&self) -> GString {
        (&self.last_error).into()
    }
}
