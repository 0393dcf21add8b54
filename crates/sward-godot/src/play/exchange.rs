//! Sends saves and deltas over Godot's multiplayer.

use std::time::{Duration, Instant};

use godot::prelude::*;

use super::game::Game;
use crate::base::Result;

/// The time between a client's calls to its server.
const CALLS: Duration = Duration::from_secs(3);

impl Game {
    /// Sends what the other peers need.
    pub(super) fn exchange(&mut self, node: &Gd<Node3D>) -> Result {
        if !self.settings.replicates {
            return Ok(());
        }
        let session = self.network.api(node);
        let send = |peer: i32, method: &str, arguments: &[Variant]| {
            session.clone().map(|(mut api, _)| {
                api.rpc_ex(peer, node, method)
                    .arguments(&arguments.iter().cloned().collect::<VarArray>())
                    .done()
            });
        };
        if self.network.is_client {
            let is_due = !self.network.has_given_up
                && self.network.last_call.is_none_or(|last| last.elapsed() > CALLS);
            if let Some(&(_, authority)) = session.as_ref().filter(|_| is_due) {
                self.network.last_call = Some(Instant::now());
                send(authority, "_ask_for_save", &[self.network.has_joined.to_variant()]);
            }
            return Ok(());
        }
        let (peers, network) = (
            session.as_ref().map(|(api, _)| api.get_peers()).unwrap_or_default(),
            &mut self.network,
        );
        [&mut network.joined, &mut network.waiting]
            .into_iter()
            .for_each(|all| all.retain(|&peer| peers.contains(peer)));
        let waiting = std::mem::take(&mut network.waiting);
        if let Some(delta) = self.world()?.take_delta()? {
            let delta = [PackedByteArray::from(delta).to_variant()];
            self.network
                .joined
                .difference(&waiting)
                .for_each(|&peer| send(peer, "_receive_delta", &delta));
        }
        if !waiting.is_empty() {
            let level = self.level()?.file.inputs_digest()? as i64;
            let save =
                [PackedByteArray::from(self.world()?.save()).to_variant(), level.to_variant()];
            waiting.iter().for_each(|&peer| send(peer, "_receive_save", &save));
            self.network.joined.extend(waiting);
        }
        Ok(())
    }
}
