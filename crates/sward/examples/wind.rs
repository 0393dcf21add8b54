//! A host's wind: a storm comes up while a player runs through grass, and a client joins late.

use sward::{Bender, Mesh, Rules, Transform, Wind, WindDef, WindProfile};

fn main() -> Result<(), sward::Error> {
    let mut rules = Rules::new(7);
    for (name, size, profile) in [
        ("pine", [4.0, 12.0, 4.0], WindProfile::conifer()),
        ("tuft", [0.4, 0.5, 0.4], WindProfile::grass()),
    ] {
        let mut mesh = Mesh::from_size(name, size);
        mesh.wind = Some(profile.into());
        rules.meshes.push(mesh);
    }
    let mut wind = Wind::new(&rules, &WindDef::default())?;
    wind.set_speed(3.0, 22.0)?; // From the third second.
    wind.set_direction(3.0, [0.0, -1.0])?;

    let mut gpu_buffer = Vec::<u8>::new();
    for seconds in (0..=600).map(|frame| f64::from(frame) / 60.0) {
        let player = [4.0 * seconds, 0.0, 0.0];
        wind.set_bender(seconds, 0, Bender::new(player, 0.8))?;
        wind.advance(seconds);

        let frame = wind.frame();
        gpu_buffer.clear();
        gpu_buffer.extend(frame.fronts().bytes());
        for (_mesh, state, give) in frame.meshes() {
            gpu_buffer.extend(state.bytes().iter().chain(give.bytes()));
        }
        frame.pushes(player).for_each(|push| gpu_buffer.extend(push.bytes()));
    }

    let mut client = Wind::new(&rules, &WindDef::default())?;
    client.restore(&wind.snapshot())?;
    for (who, wind) in [("server", &mut wind), ("client", &mut client)] {
        wind.advance(3600.0);
        let pine = wind.frame().sway("pine", &Transform::new(0, [10.0, 0.0, 5.0]))?;
        let (top, air) = (pine.point([0.0, 12.0, 0.0]), wind.wind_at([10.0, 2.0, 5.0])?);
        println!("{who}: after an hour the pine's top is at {top:.3?}, in {air:.2?} m/s");
    }
    Ok(())
}
