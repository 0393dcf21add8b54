//! Changing keys, and what that does to the world file's text.

use sward::keys::KeyValue::{self, Bool, List, Number, Pair, Table, Text, Unset};
use sward::keys::Keyed;

use crate::fixtures::Desk;

fn table<const N: usize>(entries: [(&str, KeyValue); N]) -> KeyValue {
    Table(entries.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

#[test]
fn only_the_changed_values_are_written_and_all_else_stays() {
    let original = Desk::new().level.text().to_owned();
    for line_end in ["\n", "\r\n"] {
        let mut desk = Desk::of(&original.replace('\n', line_end));
        let level = &mut desk.level;
        level.set_layer_key("wood", "spacing", Number(5.5)).unwrap();
        let choice =
            |mesh: &str, weight| table([("mesh", Text(mesh.into())), ("weight", Number(weight))]);
        let choices = List(vec![choice("oak", 2.5), choice("tuft", 1.0), choice("hut", 0.5)]);
        level.set_layer_key("wood", "meshes", choices).unwrap();
        level.set_layer_key("lawn", "clumps.size", Number(20.0)).unwrap();
        level.set_wind_key("strength", Number(0.75)).unwrap();
        desk.save();
        let expected = original
            .replace("spacing = 5 ", "spacing = 5.5 ")
            .replace("weight = 3 }", "weight = 2.5 }")
            .replace("# Saplings.\n", "# Saplings.\n  { mesh = \"hut\", weight = 0.5 },\n")
            .replace("size = 30 ", "size = 20.0 ")
            .replace("speed = 3 ", "strength = 0.75 ");
        assert_eq!(desk.text("world.toml"), expected.replace('\n', line_end));
    }
}

#[test]
fn a_key_is_saved_however_its_layer_is_written() {
    let start = "format = 1\nground.flat = 0\nmeshes.m.plant = 'oak'\nmasks.w.value = 1\n";
    for layers in [
        "[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'm' }]\nslope = [0, 9]\nradius = 3\n",
        "[[layers]]\nname = 'a'\nslope.range = [0, 9]\n[layers.clumps]\nsize = 3\n[[layers.meshes]]\nmesh = 'm'\n",
        "layers = [{ name = 'a', meshes = [{ mesh = 'm' }], slope = [0, 9], shadow.contact = false, mask = 'w' }]",
    ] {
        let mut desk = Desk::of(&format!("{start}{layers}"));
        let mut expected = desk.level.settings().rules.layers[0].clone();
        let mesh = table([("mesh", Text("m".into())), ("weight", Number(1.0))]);
        for (path, value) in [
            ("slope.radius", Number(4.0)),
            ("slope.radius", Number(0.0)),
            ("slope", Unset),
            ("shadow.cast", Bool(false)),
            ("clumps", Unset),
            ("clumps.size", Number(20.0)),
            ("clumps.cover", Number(0.1)),
            ("meshes", List(vec![mesh.clone(), mesh])),
            ("mask", List(vec![table([("name", Text("w".into())), ("invert", Bool(true))])])),
            ("mask", List(Vec::new())),
            ("tint.colors", KeyValue::Texts(vec!["#102030".into()])),
            ("tint.by", table([("noise", Number(9.0))])),
            ("tint.by", table([("altitude", Pair([1.0, 2.0]))])),
            ("tint.by", Text("random".into())),
            ("altitude", Pair([f64::NEG_INFINITY, 4.0])),
            ("description", Text("Say \"when\".\n# Now.".into())),
            ("view_distance", Number(20.0)),
        ] {
            desk.level.set_layer_key("a", path, value.clone()).unwrap();
            expected.set(path, value).unwrap();
            expected.radius = if path == "view_distance" { 32 } else { expected.radius };
            assert_eq!(
                desk.level.settings().rules.layers,
                [expected.clone()],
                "{}",
                desk.level.text()
            );
        }
        desk.save();
    }
}

#[test]
fn a_profiles_key_reaches_its_meshes_and_the_file() {
    for wind in ["[wind]\nstrength = 0\n", "wind = { strength = 0 }\n"] {
        let mut desk =
            Desk::of(&format!("format = 1\nground.flat = 0\nmeshes.a.plant = 'oak'\n{wind}"));
        desk.level
            .set_profile_key(
                "broadleaf",
                "shared.bend",
                KeyValue::Curve(vec![[0.0, 0.0], [1.0, 4.0]]),
            )
            .unwrap();
        desk.level.set_wind_key("direction", Pair([0.0, 1.0])).unwrap();
        desk.level.set_view([1.004, 2.0, 3.0], [0.0; 3], [90.0, 20.0]).unwrap();
        assert_eq!(desk.world().mesh("a").unwrap().wind.as_ref().unwrap().shared.bend.at(1.0), 4.0);
        desk.save();
        let file = Desk::in_store(desk.store).level.world_file();
        assert_eq!(file.rules.meshes[0].wind.as_ref().unwrap().shared.bend.at(1.0), 4.0);
        assert_eq!(
            (file.wind.unwrap().direction, file.view.camera),
            ([0.0, 1.0], Some([[1.0, 2.0, 3.0], [0.0; 3]]))
        );
    }
}

#[test]
fn a_renamed_layer_keeps_its_plants_and_a_bad_value_is_refused() {
    let mut desk = Desk::new();
    let plain = desk.digest();
    desk.level.set_layer_key("wood", "name", Text("forest".into())).unwrap();
    assert_eq!(desk.digest(), plain);
    let text = desk.level.text().to_owned();
    for (path, value) in [
        ("density", Number(2.0)),
        ("mask", Text("dry".into())),
        ("densty", Number(1.0)),
        ("name", Text("lawn".into())),
    ] {
        assert!(desk.level.set_layer_key("forest", path, value).is_err(), "{path}");
    }
    assert_eq!(desk.level.text(), text);
}
