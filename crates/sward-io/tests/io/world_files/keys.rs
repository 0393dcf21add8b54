//! The core's tables of keys, against the reader, the validation and the schema.

use serde_json::{Value, json};
use sward::keys::{KeyType, KeyValue, Keyed};
use sward::{
    Clumps, Error, FollowMode, Layer, Neighbor, Pattern, ProblemKind, WindDef, WindProfile,
};
use sward_io::WorldFile;

use super::{SMALL, errors};

#[test]
fn a_key_that_is_set_by_name_reaches_its_field() {
    let [mut by_name, mut by_field] = [(); 2].map(|()| Layer::new("wood", "pine"));
    let neighbor = [("layer", KeyValue::Text("oaks".into())), ("distance", KeyValue::Integer(3))];
    let neighbor = KeyValue::Table(neighbor.map(|(name, value)| (name.to_owned(), value)).into());
    for (path, value) in [
        ("radius", KeyValue::Number(9.0)),
        ("pattern", KeyValue::Text("Square".into())),
        ("clumps.size", KeyValue::Number(12.0)),
        ("follow.mode", KeyValue::Text("clear".into())),
        ("slope", KeyValue::Pair([1.0, 2.0])),
        ("slope", KeyValue::Unset),
        ("avoid", KeyValue::List(vec![neighbor])),
    ] {
        by_name.set(path, value).unwrap();
    }
    (by_field.radius, by_field.pattern) = (9, Pattern::Square);
    (by_field.clumps, by_field.follow.mode) =
        (Some(Clumps::new(12.0, 0.5)), Some(FollowMode::Clear));
    by_field.avoid.push(Neighbor::new("oaks", 3.0));
    assert_eq!(by_name, by_field);
    assert_eq!(by_field.get("pattern"), Ok(KeyValue::Text("square".into())));
    assert_eq!(Layer::new("a", "b").get("clumps.size"), Ok(KeyValue::Unset));

    let (mut profile, mut wind) = (WindProfile::grass(), WindDef::default());
    profile.set("branch2.stretch_limit", KeyValue::Number(0.7)).unwrap();
    wind.set("air.gusts.rise", KeyValue::Number(0.5)).unwrap();
    assert_eq!((profile.stretch_limits, wind.air_gusts.rise), ([1.0, 0.7], 0.5));
}

#[test]
fn setting_an_unknown_key_or_a_wrong_type_is_refused_and_changes_nothing() {
    let table = |name: &str| {
        let entries = [("cast", KeyValue::Bool(false)), (name, KeyValue::Number(1.0))];
        KeyValue::Table(entries.map(|(name, value)| (name.to_owned(), value)).into())
    };
    for (path, value, kind, at) in [
        ("spaceing", KeyValue::Number(1.0), ProblemKind::UnknownKey, "spaceing"),
        ("spacing.x", KeyValue::Number(1.0), ProblemKind::UnknownKey, "spacing.x"),
        ("shadow", table("reach"), ProblemKind::UnknownKey, "shadow.reach"),
        ("shadow", table("contact"), ProblemKind::WrongType, "shadow.contact"),
        ("spacing", KeyValue::Unset, ProblemKind::WrongType, "spacing"),
        ("radius", KeyValue::Number(2.5), ProblemKind::WrongType, "radius"),
        ("radius", KeyValue::Integer(1 << 32), ProblemKind::WrongType, "radius"),
        ("pattern", KeyValue::Text("round".into()), ProblemKind::WrongType, "pattern"),
        ("near", KeyValue::List(vec![KeyValue::Bool(true)]), ProblemKind::WrongType, "near[0]"),
    ] {
        let mut layer = Layer::new("wood", "pine");
        let Err(Error::Invalid(problems)) = layer.set(path, value) else { panic!("{path}") };
        assert_eq!(Vec::from_iter(problems.iter().map(|one| (one.kind, &*one.path))), [(kind, at)]);
        assert_eq!(layer, Layer::new("wood", "pine"));
    }
}

#[test]
fn each_listed_default_is_the_value_of_a_new_struct() {
    fn count_defaults<T: Keyed>(new: T) -> usize {
        let paths = T::keys().paths().into_iter().filter(|(_, key)| !key.is_required);
        // The keys inside an optional table, such as `clumps`, have defaults only once it is set.
        let is_optional = |(table, _): (&str, &str)| T::keys().find(table).unwrap().is_optional;
        let paths = paths.filter(|(path, _)| !path.split_once('.').is_some_and(is_optional));
        paths
            .inspect(|(path, key)| assert_eq!(new.get(path).unwrap(), key.default, "{path}"))
            .count()
    }
    assert!(count_defaults(Layer::new("wood", "pine")) > 40);
    assert!(count_defaults(WindProfile::default()) > 40);
    assert!(count_defaults(WindDef::default()) > 10);
}

#[test]
fn a_file_is_refused_just_past_each_listed_limit_and_not_at_it() {
    const REQUIRED: [(&str, &str); 7] = [
        ("clumps.size", "5"),
        ("slope.range", "[0, 9]"),
        ("aspect.range", "[0, 9]"),
        ("relief.range", "[0, 9]"),
        ("relief.radius", "200"),
        ("cliff_foot.slope", "45"),
        ("cliff_foot.distance", "5"),
    ];
    let mut count = 0;
    for (path, key) in Layer::keys().paths() {
        let Some([low, high]) = key.limits.filter(|ends| ends[0].is_finite()) else { continue };
        let text = |number: f64| {
            let is_sibling = |(other, _): &&(&str, &str)| {
                *other != path && other.split('.').next() == path.split('.').next()
            };
            let needed =
                REQUIRED.iter().filter(is_sibling).map(|(key, value)| format!("{key} = {value}\n"));
            // A coarse ground and a wide spacing leave only the key's own limits.
            let mut start =
                SMALL.replace("flat = 0", "flat = 0\nspacing = 100") + &needed.collect::<String>();
            start += if path == "view_distance" { "spacing = 10000\n" } else { "" };
            // Only a layer on surfaces can use all of a slope's range.
            let is_overhang = path == "slope.range" && number > 90.0;
            if is_overhang {
                start = format!("surfaces = [{{ name = 'a' }}]\n{start}on = ['a']\n");
            }
            match key.key_type {
                KeyType::Range | KeyType::Sector => format!("{start}{path} = [{number}, {number}]"),
                _ => format!("{start}{path} = {number}"),
            }
        };
        let named = path.trim_end_matches(".range");
        for (limit, past) in
            [(low, low - 1.0), (high, high + 1.0)].into_iter().filter(|(end, _)| end.is_finite())
        {
            assert!(WorldFile::parse(&text(limit), "w.toml").is_ok(), "{path} = {limit}");
            let errors = errors(&text(past));
            assert!(errors.len() == 1 && errors[0].contains(&format!("`{named}`")), "{errors:?}");
        }
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn the_schema_has_limits_defaults_and_help() {
    fn keys_without_help(schema: &Value, found: &mut Vec<String>) {
        for (name, key) in schema["properties"].as_object().into_iter().flatten() {
            let help = key["description"].as_str().unwrap_or_default();
            found.extend((!help.ends_with('.') || help.contains("](")).then(|| name.clone()));
        }
        let inside = schema.as_object().into_iter().flat_map(|keys| keys.values());
        let inside = inside.chain(schema.as_array().into_iter().flatten());
        inside.for_each(|inner| keys_without_help(inner, found));
    }
    let (schema, mut found) =
        (serde_json::from_str(&sward_io::world_schema()).unwrap(), Vec::new());
    keys_without_help(&schema, &mut found);
    assert_eq!(found, [""; 0]);

    let layer = &schema["properties"]["layers"]["items"]["properties"];
    let spacing = ["minimum", "maximum", "default"].map(|word| layer["spacing"][word].as_f64());
    assert_eq!(spacing, [0.01, 10_000.0, 1.5].map(Some));
    assert_eq!(
        layer["slope"]["anyOf"][0]["items"],
        json!({ "type": "number", "minimum": 0.0, "maximum": 180.0 })
    );
    assert_eq!(layer["altitude"]["items"], json!({ "type": "number" }));
    assert_eq!(
        (&layer["pattern"]["default"], &layer["avoid"]["maxItems"]),
        (&json!("hex"), &json!(64))
    );
}
