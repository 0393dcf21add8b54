//! Who has joined a game over Godot's multiplayer. A peer asks the authority for a save, and from then on
//! gets every delta.

use std::collections::BTreeSet;
use std::time::Instant;

use godot::classes::MultiplayerApi;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

#[derive(Default)]
pub(crate) struct Network {
    /// The connection and the authority that the rest is about.
    session: Option<(InstanceId, i32)>,
    pub(crate) is_client: bool,
    /// On the authority: the peers that have its save, and those that wait for it.
    pub(crate) joined: BTreeSet<i32>,
    pub(crate) waiting: BTreeSet<i32>,
    /// On a client. It keeps calling, since the server's node may come later, or be replaced.
    pub(super) last_call: Option<Instant>,
    pub(crate) has_joined: bool,
    pub(crate) has_given_up: bool,
}

impl Network {
    /// Finds out whether this peer is connected, and whether it is a client.
    pub(super) fn look(&mut self, node: &Gd<Node3D>) {
        let peer =
            node.is_inside_tree().then(|| node.get_multiplayer()?.get_multiplayer_peer()).flatten();
        let peer = peer.filter(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED);
        let session = peer.map(|peer| (peer.instance_id(), node.get_multiplayer_authority()));
        if session != self.session {
            *self = Self {
                session,
                is_client: session.is_some() && !node.is_multiplayer_authority(),
                ..Self::default()
            };
        }
    }

    /// The multiplayer and its authority, if that is connected.
    pub(super) fn api(&self, node: &Gd<Node3D>) -> Option<(Gd<MultiplayerApi>, i32)> {
        self.session.and_then(|(_, authority)| Some((node.get_multiplayer()?, authority)))
    }

    /// After a load or a restart, the deltas no longer follow the save that the clients have.
    pub(crate) fn start_over(&mut self) {
        self.waiting.append(&mut self.joined);
        (self.last_call, self.has_joined, self.has_given_up) = (None, false, false);
    }
}
