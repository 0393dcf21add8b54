//! Follow with no world: keeps a host's own orchard and a well on ground that is dug.

use std::collections::HashMap;

use sward::{Anchor, Follow, FollowDef, FollowEvent, Ground, GroupDef, Owner, Transform};

const ORCHARD: u64 = 1;
const WELL: u64 = 2;

fn main() -> Result<(), sward::Error> {
    let mut ground = Ground::flat(Default::default(), 0.0)?;
    ground.edit().set_undo_cap(1 << 20);
    let mut follow = Follow::new(ground.cursor(), FollowDef::default());

    let tree = |id: u64| Transform::new(id, [6.0 * (id % 10) as f64, -0.1, 6.0 * (id / 10) as f64]);
    let mut groups = HashMap::from([(ORCHARD, Vec::from_iter((0..100).map(tree)))]);
    let mut gpu_buffer = groups[&ORCHARD].clone();
    let mut def = GroupDef::default();
    (def.rule.slope_limit, def.rule.align, def.rule.max_tilt) = (30.0, true, 10.0);
    follow.track(ORCHARD, &groups[&ORCHARD], &def)?;

    for frame in 0..4 {
        match frame {
            0 => ground.edit().raise([25.0, 25.0], 9.0, -4.0)?,
            1 => {
                // Built in the pit, so its anchor is the ground as it is now.
                let well = Transform::new(0, [25.0, -4.0, 25.0]);
                follow.track_actor(
                    WELL,
                    well,
                    &def.rule,
                    &Anchor::on_current(&ground, &[well])?,
                )?;
            }
            2 => assert!(ground.edit().undo()),
            _ => {}
        }
        follow.tick(&mut groups);
        for event in follow.events() {
            match *event {
                FollowEvent::Hidden { transform, reason, .. } => {
                    println!("frame {frame}: tree {} falls: {reason:?}", transform.id);
                }
                FollowEvent::Moved { owner: Owner::Actor(WELL), transform, .. } => {
                    println!("frame {frame}: the well is at {:?}", transform.position);
                }
                FollowEvent::Changed(Owner::Group(key)) => {
                    let state = follow.group(key).expect("the orchard stays tracked");
                    for slots in state.changed(8) {
                        gpu_buffer[slots.clone()].copy_from_slice(&groups[&key][slots]);
                    }
                    println!("frame {frame}: draw the first {} trees", state.shown());
                }
                _ => {}
            }
        }
    }
    assert_eq!(gpu_buffer, groups[&ORCHARD]);
    Ok(())
}
