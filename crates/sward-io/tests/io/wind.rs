//! `[wind]`, and the profiles in glTF files.

use serde_json::{Value, json};
use sward::{Curve, WindChange, WindDef, WindProfile, WorldDef};
use sward_io::{MeshWind, WorldFile};

use crate::meshes::triangle;
use crate::write;

const START: &str =
    "format = 1\nground.flat = 0\nlayers = [{ name = 'a', meshes = [{ mesh = 'm' }] }]\n";

fn parse(rest: &str) -> Result<WorldFile, String> {
    let first_lines = |error: sward_io::Error| {
        let lines = error.to_string().lines().step_by(3).map(str::to_owned).collect::<Vec<_>>();
        lines.join("\n")
    };
    WorldFile::parse(&format!("{START}{rest}"), "w").map_err(first_lines)
}

/// Has every key, and none at its default.
fn every_key() -> (Value, WindProfile) {
    let level = |first: f64| {
        json!({
            "enabled": false, "bend": first, "oscillation": [0, 2.5], "speed": [[0.25, 1], [1, 3e0]],
            "turbulence": 0.125, "flexibility": [0.375], "independence": 0.5,
        })
    };
    let mut keys = json!({
        "height_start": 0.25, "tuned_height": 7, "trample": 0.75,
        "shared": level(1.0), "branch1": level(2.0), "branch2": level(3.0),
        "ripple": {
            "enabled": false, "planar": 0.01, "directional": 0.02, "speed": 4, "flexibility": 0.3,
            "independence": 9, "shimmer": 5,
        },
        "response": { "strength": 1, "direction": 2 },
        "gusts": { "interval": 30, "strength": [0.2, 0.3], "hold": [4, 5], "rise": 6, "fall": 7 },
    });
    (keys["branch1"]["stretch_limit"], keys["branch2"]["stretch_limit"]) = (json!(0.6), json!(0.2));

    let mut p = WindProfile::default();
    (p.height_start, p.tuned_height, p.trample, p.stretch_limits) = (0.25, 7.0, 0.75, [0.6, 0.2]);
    for (level, bend) in [(&mut p.shared, 1.0), (&mut p.branch1, 2.0), (&mut p.branch2, 3.0)] {
        (level.enabled, level.independence, level.bend) = (false, 0.5, bend.into());
        level.oscillation = Curve::through(&[[0.0, 0.0], [1.0, 2.5]]);
        level.speed = Curve::through(&[[0.25, 1.0], [1.0, 3.0]]);
        (level.turbulence, level.flexibility) = (0.125.into(), 0.375.into());
    }
    let (ripple, gusts) = (&mut p.ripple, &mut p.gusts);
    [ripple.planar, ripple.directional, ripple.speed, ripple.flexibility] =
        [0.01, 0.02, 4.0, 0.3].map(Curve::from);
    (ripple.enabled, ripple.independence, ripple.shimmer) = (false, 9.0, 5.0);
    (gusts.interval, gusts.strength, gusts.hold, gusts.rise, gusts.fall) =
        (30.0, [0.2, 0.3], [4.0, 5.0], 6.0, 7.0);
    (p.response.strength, p.response.direction) = (1.0, 2.0);
    (keys, p)
}

#[test]
fn every_key_of_the_wind_reaches_its_field_and_the_world() {
    let (keys, profile) = every_key();
    let text = format!(
        "meshes.m = {{ size = [1, 1, 1], wind = 'mine' }}
        [wind]
        speed = 10
        direction = [0, -2]
        preroll = false
        fronts = {{ size = 30, strength = 0.5 }}
        air = {{ response.strength = 9, gusts.rise = 1 }}
        changes = [{{ at = 8, strength = 1, preroll = true }}, {{ at = 2, direction = [1, 1] }}]
        profiles.mine = {}
        profiles.grass.trample = 0.5
        profiles.fir.base = 'conifer'",
        keys.to_string().replace(':', "=")
    );
    let file = parse(&text).unwrap();
    let (mut def, mut changes, mut grass) =
        (WindDef::default(), [8.0, 2.0].map(WindChange::at), WindProfile::grass());
    (changes[0].strength, changes[0].preroll, changes[1].direction) =
        (Some(1.0), true, Some([1.0; 2]));
    (def.strength, def.direction, def.preroll, def.changes) =
        (0.4, [0.0, -2.0], false, changes.into());
    (def.fronts.size, def.fronts.strength, def.air_response.strength, def.air_gusts.rise) =
        (30.0, 0.5, 9.0, 1.0);
    grass.trample = 0.5;
    assert_eq!((&file.wind, file.warnings.len()), (&Some(def), 0));
    assert_eq!(
        ["mine", "grass", "fir"].map(|name| &*file.wind_profiles[name]),
        [&profile, &grass, &WindProfile::conifer()]
    );

    let mut world = file.start(WorldDef::default()).unwrap();
    world.tick(8.0);
    let wind = world.wind().unwrap();
    assert_eq!(
        (wind.profile("m"), wind.frame().state("m").unwrap().strength),
        (Some(&profile), 1.0)
    );
}

#[test]
fn wind_is_off_without_its_section_and_no_part_of_what_grows() {
    let [plain, named, windy] = ["", "wind = 'bush'", "wind = 'bush'\n[wind]"]
        .map(|rest| parse(&format!("[meshes.m]\nsize = [1, 1, 1]\n{rest}")).unwrap());
    assert_eq!(
        [&plain, &named, &windy].map(|file| (file.wind.is_some(), file.warnings.len())),
        [(false, 0), (false, 1), (true, 0)]
    );
    assert_eq!(plain.inputs_digest(), windy.inputs_digest());
}

#[test]
fn each_mistake_in_the_wind_is_one_error_at_its_place() {
    for (line, expected) in [
        ("direction = [0, 0]", "13: error: wind: `direction` is zero"),
        ("strength = 12", "12: error: wind: `strength` is 12, but must be from 0 to 1"),
        ("speed = 90", "9: error: `speed` is 90, but must be from 0 to 25 m/s"),
        (
            "changes = [{ at = 1, speed = 2, strength = 1 }]",
            "44: error: `strength` and `speed` say the same",
        ),
        (
            "changes = [{ at = 1, strength = 1 }, { at = -4, strength = 1 }]",
            "45: error: wind change 2: `at` is -4",
        ),
        ("changes = [{ strength = 1 }]", "12: error: a wind change needs `at`"),
        ("changes = [{ at = 1 }]", "12: error: a wind change needs `strength`"),
        ("fronts.size = nan", "15: error: wind: `fronts.size` is NaN"),
        ("air.gusts.hold = [3, 1]", "18: error: wind: `air.gusts.hold` is [3, 1], but the lower"),
        ("profiles.p.shared.bend = []", "26: error: `shared.bend` is an empty curve"),
        ("profiles.p.ripple.speed = [1, [1, 2]]", "27: error: `speed` must be a number, a list"),
        ("profiles.p.response.strength = -1", "32: error: `response.strength` is -1"),
        (
            "profiles.p.gusts.fall = 40",
            "12: error: `gusts.interval` is 17, but a gust takes up to 46",
        ),
        (
            "profiles.p.branch1.oscilation = 1",
            "20: error: a profile's `branch1` has no key `oscilation`; did you mean `oscillation`?",
        ),
        ("profiles.p.base = 'oak'", "19: error: `base` is \"oak\", but must be one of \"grass\","),
    ] {
        let said = parse(&format!("meshes.m.size = [1, 1, 1]\n[wind]\n{line}")).unwrap_err();
        assert!(
            said.starts_with(&format!("w:6:{expected}")) && said.lines().count() == 1,
            "{said}"
        );
    }
    let said = parse("wind = {}\nmeshes.m = { size = [1, 1, 1], wind = 'Conifers' }").unwrap_err();
    assert_eq!(
        said,
        "w:5:39: error: no wind profile is named \"Conifers\"; did you mean \"conifer\"?"
    );
}

fn carrying(places: &[(&str, Value)]) -> String {
    let mut gltf = triangle();
    for (pointer, value) in places {
        gltf.pointer_mut(pointer).unwrap()["extras"] =
            json!({ "other": null, "sward_wind": value });
    }
    gltf.to_string()
}

fn carried(places: &[(&str, Value)]) -> Result<Option<MeshWind>, String> {
    let folder = tempfile::tempdir().unwrap();
    crate::open_mesh(write(&folder, "plant.gltf", carrying(places)))
        .and_then(|file| file.wind())
        .map_err(|error| error.diagnostics[0].message.clone())
}

#[test]
fn a_gltf_carries_a_profile_or_a_name_in_any_of_its_extras() {
    let (keys, profile) = every_key();
    let own = Ok(Some(MeshWind::Own(Box::new(profile))));
    for place in ["", "/asset", "/scenes/0", "/nodes/0", "/meshes/0"] {
        assert_eq!(carried(&[(place, keys.clone())]), own);
    }
    assert_eq!(carried(&[("/nodes/0", keys.to_string().into()), ("", keys.clone())]), own);
    assert_eq!(
        carried(&[("/nodes/0", json!("fir")), ("", json!("fir"))]),
        Ok(Some(MeshWind::Named("fir".to_owned())))
    );
    assert_eq!(carried(&[]), Ok(None));
    let said = carried(&[("/nodes/0", json!("fir")), ("/meshes/0", keys)]).unwrap_err();
    assert_eq!(said, "node 0 and mesh 0 have different `sward_wind` extras; keep one");
}

#[test]
fn a_bad_profile_in_a_gltf_names_its_place_and_its_field() {
    for (value, expected) in [
        (json!({ "shared": { "bend": [] } }), "`shared.bend` is an empty curve, and needs a value"),
        (
            json!({ "trample": 1, "gusts": { "rise": "2" } }),
            "at `gusts.rise`, `rise` must be a number",
        ),
        (
            json!({ "gusts": { "hold": [1, null] } }),
            "`gusts.hold` holds a null or an object, where no profile has one",
        ),
        (
            json!({ "riple\"\n": {} }),
            "a wind profile has no key `riple\\\"\\n`; did you mean `ripple`?",
        ),
        (json!(3), "it must be a profile's name, or an object of its keys"),
    ] {
        assert_eq!(
            carried(&[("/nodes/0", value)]),
            Err(format!("`sward_wind` in the extras of node 0: {expected}"))
        );
    }
}

#[test]
fn a_mesh_loads_with_the_profile_of_its_file_unless_the_world_names_another() {
    let folder = tempfile::tempdir().unwrap();
    let load = |value: Value, rest: &str| {
        write(&folder, "m.gltf", carrying(&[("/scenes/0", value)]));
        let text = format!(
            "{START}wind.profiles.fir.base = 'conifer'\n[meshes.m]\nfile = 'm.gltf'\n{rest}"
        );
        let file =
            WorldFile::load(write(&folder, "w.toml", text)).map_err(|error| error.to_string())?;
        Ok::<_, String>(file.rules.meshes[0].wind.as_deref().cloned())
    };
    assert_eq!(load(json!({ "base": "grass" }), ""), Ok(Some(WindProfile::grass())));
    assert_eq!(load(json!("fir"), ""), Ok(Some(WindProfile::conifer())));
    assert_eq!(load(json!({ "trample": 9 }), "wind = 'bush'"), Ok(Some(WindProfile::bush())));
    let said = load(json!("firs"), "").unwrap_err();
    assert!(
        said.contains("w.toml:6:8: error: ")
            && said.contains("m.gltf: no wind profile is named \"firs\""),
        "{said}"
    );
}
