//! The methods for saves and for multiplayer.

use godot::global::Error;
use godot::prelude::*;

use super::world::SwardWorld;
use crate::base::files;

#[godot_api(secondary)]
impl SwardWorld {
    #[func]
    fn save_to_bytes(&mut self) -> PackedByteArray {
        self.attempt("save_to_bytes", |game, _| game.save()).unwrap_or_default().into()
    }

    #[func]
    fn load_from_bytes(&mut self, bytes: PackedByteArray) -> Error {
        self.command("load_from_bytes", |game, _| {
            game.world_to_play()?;
            game.load(bytes.as_slice()).map(|()| game.network.start_over())
        })
    }

    #[func]
    fn save_to_file(&mut self, path: String) -> Error {
        self.command("save_to_file", |game, _| files::write(&files::on_disk(&path), &game.save()?))
    }

    #[func]
    fn load_from_file(&mut self, path: String) -> Error {
        let bytes = self.conclude(
            "load_from_file",
            files::read(&path).map_err(|cause| format!("{path}: {cause}").into()),
        );
        bytes.map_or(Error::FAILED, |bytes| self.load_from_bytes(bytes[..].into()))
    }

    #[func]
    fn take_delta(&mut self) -> PackedByteArray {
        let delta = self.attempt("take_delta", |game, _| match game.settings.replicates {
            true => Err("a world that `replicates` sends its deltas itself".into()),
            false => Ok(game.world()?.take_delta()?),
        });
        delta.flatten().unwrap_or_default().into()
    }

    #[func]
    fn apply_delta(&mut self, delta: PackedByteArray) -> Error {
        self.command("apply_delta", |game, _| {
            let warnings = game.world()?.apply_delta(delta.as_slice())?;
            warnings.iter().for_each(|warning| godot_warn!("Sward: {warning}"));
            Ok(())
        })
    }

    #[func]
    fn _ask_for_save(&mut self, has_one: bool) {
        let sender = self.base().get_multiplayer().map(|api| api.get_remote_sender_id());
        let network = &mut self.game.network;
        network.waiting.extend(sender.filter(|peer| !has_one || !network.joined.contains(peer)));
    }

    #[func]
    fn _receive_save(&mut self, bytes: PackedByteArray, level: i64) {
        let joined = self.attempt("joining", |game, _| {
            if !game.settings.replicates {
                return Err(
                    "the server has sent its world, but this one does not have `replicates`".into(),
                );
            } else if game.level()?.file.inputs_digest()? as i64 != level {
                return Err("the server has another level, so its plants would differ".into());
            }
            game.load(bytes.as_slice())?;
            game.network.has_joined = true;
            game.signals.push(("joined", Vec::new()));
            Ok(())
        });
        self.game.network.has_given_up = joined.is_none();
    }

    #[func]
    fn _receive_delta(&mut self, delta: PackedByteArray) {
        if self.game.network.has_joined && self.apply_delta(delta) != Error::OK {
            self.game.network.start_over();
        }
    }
}
