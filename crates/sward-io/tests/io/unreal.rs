//! The HexaSpawner plugin's tables.

use serde_json::{Value, json};
use sward::{Pattern, Release, Severity, ZoneKind};
use sward_io::{DataTable, Imported, NormalBounds, TileSize, UnrealDef, import_unreal};

use crate::write;

const MESHES: &str = "---,description,mesh,zAlgo,percentBelowFloor\n\
    Oak,\"Old, \"\"big\"\"\nand é\",StaticMesh'/Game/V/SM_Oak.SM_Oak',FOUR_POINT,2.5\n";
const SPAWNER: &str = r#"[{ "Name": "Wood", "hexaMakerRHArray": [{ "DataTable": "/Game/V/DT_Layers", "RowName": "Trees" }] }]"#;

fn layer() -> Value {
    json!({
        "Name": "Trees",
        "description": "NSLOCTEXT(\"a\", \"b\", \"Tall\")",
        "enable": true,
        "meshProbaRHArray": [{ "meshProbaRHArray": { "DataTable": "/Script/Engine.DataTable'/Game/V/DT_Meshes.DT_Meshes'", "RowName": "Oak" }, "meshSelectUpperBound": 0.6 }],
        "pattern": "EHexaPattern::HEXAGONE", "tileSize": 200, "nbHexaAround": 8,
        "minJitterForce": 0.1, "maxJitterForce": 0.3, "minScalePercent": 0.800000011920929,
        "rotate": false, "alignToSlope": true, "AlignMaxAngle": 20, "collision": true, "explicitRemove": true,
        "biomeSelectLowerBound": 0.2, "biomeSelectUpperBound": 0.5,
        "withBound": true, "above": -500, "below": 5000,
        "withNormal": true, "zMinNornal": 0.5, "zMaxNornal": 1,
        "cullDistanceStart": 10000, "cullDistanceEnd": 15000,
        "shadowBehavior": { "bCastShadow": false, "bCastContactShadow": true },
        "roomType": "ROOM", "onlyForRoomTag": ["Crypt", "a \"b\""],
        "meshSelectRateDistanceToRoomLowerBound": 0.25, "meshSelectRateDistanceToRoomUpperBound": 0.75,
        "meshSelectRateDistanceToEdgeLowerBound": 0, "meshSelectRateDistanceToEdgeUpperBound": 0,
    })
}

fn import_files(files: &[(&str, &[u8])], def: &UnrealDef) -> Result<Imported, String> {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|(name, bytes)| write(&folder, name, bytes)));
    import_unreal(&paths, def, folder.path().join("w.toml")).map_err(|error| error.to_string())
}

fn import(change: impl FnOnce(&mut Value), def: &UnrealDef) -> Result<Imported, String> {
    let mut row = layer();
    change(&mut row);
    let layers = format!("{:#}", json!([row]));
    import_files(
        &[
            ("DT_Meshes.csv", MESHES.as_bytes()),
            ("DT_Layers.json", layers.as_bytes()),
            ("S.json", SPAWNER.as_bytes()),
        ],
        def,
    )
}

#[test]
fn every_field_is_converted_to_meters_and_degrees() {
    let world = import(|_| {}, &UnrealDef::default()).unwrap().world;
    let (layer, mesh, root) = (&world.rules.layers[0], &world.rules.meshes[0], 3f64.sqrt());
    assert_eq!(
        (&*mesh.name, &*mesh.description, mesh.ground_points, mesh.sink),
        ("Oak", "Old, \"big\"\nand é", 4, 0.025)
    );
    assert_eq!(
        (&*layer.description, layer.pattern, layer.spacing, layer.radius),
        ("Tall", Pattern::Hex, 2.0 * root, 8)
    );
    assert!(
        (layer.jitter[0] - 0.1 / root).abs() < 1e-7 && (layer.jitter[1] - 0.3 / root).abs() < 1e-7
    );
    assert_eq!(
        (layer.scale, layer.meshes[0].range, layer.max_tilt),
        ([0.8, 2.0], Some([0.0, 0.6]), 20.0)
    );
    assert_eq!(
        [layer.biome, layer.altitude, layer.slope],
        [[0.2, 0.5], [-5.0, 50.0], [0.0, 45.0]].map(Some)
    );
    assert_eq!(
        [
            layer.enabled,
            layer.rotate,
            layer.align,
            layer.collision,
            layer.shadow.cast,
            layer.shadow.contact
        ],
        [true, false, true, true, false, true]
    );
    assert_eq!((layer.fade, layer.release), (Some(sward::Fade::new(100.0, 150.0)), Release::Free));
    assert_eq!(
        (layer.zone.kind, layer.zone.from_center, layer.zone.from_edge),
        (Some(ZoneKind::Room), Some([0.25, 0.75]), None)
    );
    assert_eq!(layer.zone.tags, ["Crypt", "a \"b\""]);
    let warnings = Vec::from_iter(world.warnings.iter().map(|warning| &warning.message));
    assert!(
        warnings.len() == 3
            && warnings[0].contains("supply the zones")
            && warnings[1].contains("field `cullDistanceEnd`: layer \"Trees\": `fade` starts at")
            && warnings[2].contains("placeholder box"),
        "{warnings:?}"
    );

    let mut def = UnrealDef::default();
    (def.tile_size, def.normal) = (TileSize::Spacing, NormalBounds::Cosine);
    let layer =
        &import(|row| row["withBound"] = "FALSE".into(), &def).unwrap().world.rules.layers[0];
    assert_eq!(
        (layer.spacing, layer.jitter, layer.slope, layer.altitude),
        (2.0, [0.1, 0.3], Some([0.0, 60.0]), None)
    );
}

/// As Unreal spells a value in a CSV.
fn text_form(value: &Value) -> String {
    let inner =
        |value: &Value| if value.is_string() { value.to_string() } else { text_form(value) };
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("({})", Vec::from_iter(items.iter().map(inner)).join(",")),
        Value::Object(members) => format!(
            "({})",
            Vec::from_iter(members.iter().map(|(key, value)| format!("{key}={}", inner(value))))
                .join(",")
        ),
        other => other.to_string().to_uppercase(),
    }
}

#[test]
fn every_spelling_and_order_of_the_tables_gives_the_same_text() {
    let (clean, def) = (import(|_| {}, &UnrealDef::default()).unwrap().text, UnrealDef::default());
    let members = layer().as_object().unwrap().clone();
    let csv = |delimiter: u8, heading: &str, rename: fn(&str) -> String| {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        writer
            .write_record(
                [heading.to_owned()]
                    .into_iter()
                    .chain(members.keys().skip(1).map(|key| rename(key))),
            )
            .unwrap();
        let point = |value: &Value| if delimiter == b';' && value.is_number() { "," } else { "." };
        writer
            .write_record(members.values().map(|value| text_form(value).replace('.', point(value))))
            .unwrap();
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    };
    let blueprint = |key: &str| format!("{key}_12_{}", "9F".repeat(16));
    let in_strings =
        Value::from_iter(members.iter().map(|(key, value)| (key.to_lowercase(), text_form(value))));
    let utf16 =
        Vec::from_iter(format!("\u{feff}[{in_strings}]").encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        csv(b',', "---", blueprint),
        csv(b';', "", str::to_uppercase),
        format!("\u{feff}{}\r\n", csv(b'\t', "Name", str::to_owned)),
    ];
    let spawner = r#"---,hexaMakerRHArray
Wood,"((DataTable=DataTable'""/Game/V/dt_layers.dt_layers""',RowName=""TREES""))""#;
    for layers in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let files = [
            ("a b/Z.csv", spawner.as_bytes()),
            ("é/DT_Layers.TXT", &layers),
            ("DT_Meshes.CSV", MESHES.as_bytes()),
        ];
        assert_eq!(import_files(&files, &def).unwrap().text, clean);
    }
}

#[test]
fn each_fault_names_its_table_row_and_field() {
    let handle = "/meshProbaRHArray/0/meshProbaRHArray";
    let cases = [
        (
            &*format!("{handle}/RowName"),
            json!("Oka"),
            "`meshProbaRHArray[0].meshProbaRHArray`: it names row \"Oka\", which DT_Meshes does not have",
        ),
        (
            &format!("{handle}/DataTable"),
            json!("/Game/DT_Gone"),
            "`meshProbaRHArray[0].meshProbaRHArray`: it names row \"Oak\" of the table DT_Gone",
        ),
        (
            &format!("{handle}/DataTable"),
            json!("/Game/DT_Layers"),
            "`meshProbaRHArray[0].meshProbaRHArray`: it names the table DT_Layers, which is not a mesh",
        ),
        (
            &format!("{handle}/DataTable"),
            json!("None"),
            "`meshProbaRHArray[0].meshProbaRHArray`: its handle names no table",
        ),
        (
            "/meshProbaRHArray",
            json!("((A=1)"),
            "`meshProbaRHArray`: it has a `(` that is never closed",
        ),
        ("/tileSize", json!("1,5"), "`tileSize`: it is \"1,5\", but must be a number"),
        ("/tileSize", json!(0), "`tileSize`: layer \"Trees\": `spacing` is 0"),
        (
            "/pattern",
            json!("ROUND"),
            "`pattern`: it is \"ROUND\", but must be one of SQUARE, HEXAGONE",
        ),
    ];
    for (pointer, value, cause) in cases {
        let error = import(|row| *row.pointer_mut(pointer).unwrap() = value, &UnrealDef::default())
            .map(drop)
            .unwrap_err();
        assert!(
            error.contains(&format!(
                "DT_Layers.json:2:1: error: table DT_Layers, row \"Trees\", field {cause}"
            )),
            "{error}"
        );
    }
    assert!(
        import(|row| row["TILESIZE"] = 3.into(), &UnrealDef::default())
            .unwrap_err()
            .contains("given twice")
    );
    let change =
        |row: &mut Value| (row["tileSiz"], row["shadowBehavior"]["bFar"]) = (1.into(), true.into());
    let said = format!("{:?}", import(change, &UnrealDef::default()).unwrap().world.warnings);
    assert!(
        said.contains("`tileSiz`: it is unknown, and is left out; did you mean `tileSize`?")
            && said.contains("`shadowBehavior.bFar`: it is unknown")
    );
}

#[test]
fn a_spawner_is_picked_by_name_and_meshes_are_found_in_a_folder() {
    let (folder, mut def) = (tempfile::tempdir().unwrap(), UnrealDef::default());
    let (layers, spawners) = (
        json!([layer()]).to_string(),
        SPAWNER.replacen('[', r#"[{ "Name": "Bare", "hexaMakerRHArray": [] },"#, 1),
    );
    let tables = [("DT_Meshes.csv", MESHES), ("DT_Layers.json", &layers), ("S.json", &spawners)]
        .map(|(name, text)| write(&folder, name, text));
    let out = folder.path().join("worlds/w.toml");
    std::fs::create_dir(out.parent().unwrap()).unwrap();
    assert!(
        import_unreal(&tables, &def, &out)
            .unwrap_err()
            .to_string()
            .contains(r#"the spawners are "Bare", "Wood"; pick one with --row"#)
    );
    let model = sward_plants::Model::from_box([[-1.0, 0.0, -1.0], [1.0, 5.0, 1.0]], [1.0; 3]);
    write(
        &folder,
        "my art/trees/sm_oak.GLB",
        sward_io::model_to_glb("oak", &model.variants[0][0], &model.materials, None),
    );
    (def.row, def.meshes) = (Some("wood".into()), Some(folder.path().join("my art")));
    let Imported { text, world, .. } = import_unreal(&tables, &def, &out).unwrap();
    assert!(
        text.contains(r#"file = "../my art/trees/sm_oak.GLB""#)
            && world.rules.meshes[0].bounds[1] == [1.0, 5.0, 1.0],
        "{text}"
    );
    write(&folder, "my art/SM_Oak.gltf", "");
    assert!(
        import_unreal(&tables, &def, &out).unwrap_err().to_string().contains("SM_Oak could be")
    );
}

#[test]
fn every_real_table_parses_and_is_not_one_of_the_plugins() {
    let Some(folder) = sward_scenes::shared("data/datatables") else { return };
    let read = |name: &str| {
        let (path, def) = (folder.join(name), UnrealDef::default());
        let problems = import_unreal(&[&path], &def, "w.toml").unwrap_err().diagnostics;
        assert!(
            problems.len() == 1
                && problems[0].severity == Severity::Error
                && problems[0].message.contains("not one of the HexaSpawner"),
            "{problems:?}"
        );
        DataTable::read(path).unwrap()
    };
    assert_eq!(read("roguey_classes_import.csv").row_names(), ["melee", "ranged", "magic"]);
    assert_eq!(
        read("roguey_dialogue_import.csv").fields(),
        ["SpeakerName", "DialogueText", "Choices", "NextNodeId", "SetsFlag"]
    );
    assert_eq!(read("suqs_quests_import.json").fields()[0], "Identifier");
    let names = read("settings_2023_export.json").row_names();
    assert!(
        names[0] == "Settings.TextLine"
            && names == read("derived/settings_2023_utf16le_bom.json").row_names()
    );
}
