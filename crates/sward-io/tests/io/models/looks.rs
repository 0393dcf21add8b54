//! Textures, samplers and sets of colors: in a model, and in exports.

use serde_json::{Value, json};
use sward::{Transform, WindProfile};
use sward_io::{Export, WorldFile, model_to_glb};
use sward_plants::{Model, Species, Wrap};

use crate::meshes::building::{Gltf, ask, exported, model, open, pack, unpack};
use crate::surveys::world;

fn case(name: &str) -> Option<Model> {
    let world = WorldFile::load(sward_scenes::shared(&format!("cases/{name}.toml"))?).unwrap();
    assert_eq!(world.check_models().unwrap(), []);
    Some(world.model("plant").unwrap().unwrap())
}

/// What Pixar's library finds in a scene with one instance of a mesh.
fn as_usd(glb: &[u8]) -> Option<Value> {
    let world = world("flat = 0\n[meshes.m]\nfile = 'a.glb'", &[("a.glb", glb)]).unwrap();
    let (folder, mut export, mut text) =
        (tempfile::tempdir().unwrap(), Export::new(&world), Vec::new());
    export.add_placed("one", "m", &[Transform::new(0, [0.0; 3])]).unwrap();
    for (name, bytes) in export.write_usda(&mut text, "maps").unwrap() {
        crate::write(&folder, &format!("maps/{name}"), bytes);
    }
    crate::write(&folder, "a.usda", text);
    let printed = sward_scenes::other_program("read_usd.py", &["a.usda"], folder.path())?;
    let found: Value = serde_json::from_slice(&printed).unwrap();
    assert_eq!(found["complaints"], json!([]));
    Some(found)
}

/// A pyramid with a cut-out material, whose texture has two pixels of this alpha.
fn textured(alpha: u8) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.pyramid(2.0);
    let png = crate::heightmaps::png(
        [2, 1],
        png::ColorType::Rgba,
        png::BitDepth::Eight,
        &[9, 200, 9, alpha].repeat(2),
    );
    let (image, uvs) = (gltf.view(&png), gltf.floats(&[[0.5; 2]; 12]));
    gltf.json["images"] = json!([{ "bufferView": image, "mimeType": "image/png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    gltf.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "alphaMode": "MASK" }]);
    let primitive = &mut gltf.json["meshes"][0]["primitives"][0];
    (primitive["attributes"]["TEXCOORD_0"], primitive["material"]) = (uvs.into(), 0.into());
    gltf.with_nodes(json!([{ "mesh": 0 }]))
}

#[test]
fn the_cases_of_a_diffuse_texture_a_webp_and_second_colors_are_their_twins_and_export_so() {
    for name in ["spec-gloss", "webp", "second-colors"] {
        let Some(model) = case(&format!("{name}/world")) else { return };
        assert_eq!(Some(model), case(&format!("{name}/twin")), "{name}");
    }
    for name in ["spec-gloss", "webp"] {
        let glb = std::fs::read(sward_scenes::shared(&format!("cases/{name}/leaf.glb")).unwrap())
            .unwrap();
        let (export, twin) = (exported(&glb, ""), case(&format!("{name}/twin")).unwrap());
        assert_eq!(model(&open(&export, None).unwrap()).materials, twin.materials);
        let Some(found) = ask("read_gltf.js", &export) else { return };
        assert_eq!(found["complaints"], json!([]));
        assert!(found["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"].is_object());
        assert_eq!(as_usd(&glb).unwrap()["textures"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_samplers_wrap_is_read_and_comes_out_in_every_export() {
    for (codes, wrap, words) in [
        ([33071, 33648], [Wrap::Clamp, Wrap::Mirror], ["clamp", "mirror"]),
        ([10497, 33071], [Wrap::Repeat, Wrap::Clamp], ["repeat", "clamp"]),
    ] {
        let mut gltf = textured(0);
        gltf.json["samplers"] = json!([{ "wrapS": codes[0], "wrapT": codes[1] }]);
        gltf.json["textures"][0]["sampler"] = 0.into();
        let read = model(&open(&gltf.glb(), None).unwrap());
        assert_eq!(read.materials[0].texture.as_ref().unwrap().wrap(), wrap);
        for glb in [
            exported(&gltf.glb(), ""),
            model_to_glb("a", &read.variants[0][0], &read.materials, None),
        ] {
            let json = unpack(&glb).0;
            assert_eq!(
                (&json["samplers"], &json["textures"][0]["sampler"]),
                (&gltf.json["samplers"], &json!(0))
            );
        }
        assert!(as_usd(&gltf.glb()).is_none_or(|found| found["wraps"] == json!([words])));
    }
}

#[test]
fn a_texture_in_a_format_that_is_not_read_is_refused_by_name_unless_it_has_a_fallback() {
    let mut gltf = textured(0);
    gltf.json["textures"][0]["extensions"] = json!({ "KHR_texture_basisu": { "source": 0 } });
    assert!(model(&open(&gltf.glb(), None).unwrap()).materials[0].texture.is_some());
    gltf.json["textures"][0].as_object_mut().unwrap().remove("source");
    let error = open(&gltf.glb(), None).unwrap().model(&WindProfile::bush(), Default::default());
    assert!(error.unwrap_err().to_string().contains("only in KHR_texture_basisu"));
}

#[test]
fn a_material_that_cuts_nothing_out_or_is_named_as_bark_is_no_leaf() {
    for (alpha, name, translucency) in [(0, "Oak", 0.8), (255, "Oak", 0.0), (0, "OakBark_Mat", 0.0)]
    {
        let mut gltf = textured(alpha);
        gltf.json["materials"][0]["name"] = name.into();
        assert_eq!(
            model(&open(&gltf.glb(), None).unwrap()).materials[0].translucency,
            translucency
        );
    }
}

#[test]
fn the_key_set_chooses_among_painted_colors_and_the_first_then_tints() {
    let mut gltf = Gltf::new();
    gltf.pyramid(2.0);
    let sets = [[0.25, 0.5, 0.0], [0.75, 0.0, 0.0]].map(|color| gltf.floats(&[color; 12]));
    let attributes = &mut gltf.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["COLOR_0"], attributes["COLOR_1"]) = (sets[0].into(), sets[1].into());
    let glb = gltf.with_nodes(json!([{ "mesh": 0 }])).glb();
    let keys = |set: &str| format!("wind_colors = {{ branch1 = 'r'{set} }}");
    let load = |set| {
        world(&format!("flat = 0\n[meshes.m]\nfile = 'a.glb'\n{}", keys(set)), &[("a.glb", &glb)])
            .unwrap()
    };
    for (set, weight, color, warnings) in [
        ("", 0.25, [1.0; 3], 1),
        (", set = 0", 0.25, [1.0; 3], 0),
        (", set = 1", 0.75, [0.25, 0.5, 0.0], 0),
    ] {
        let vertex = load(set).model("m").unwrap().unwrap().variants[0][0].vertices[0];
        assert_eq!((vertex.wind.branch1[3], vertex.color), (weight, color), "{set}");
        let said = load(set).check_models().unwrap();
        assert!(said.len() == warnings && said.iter().all(|one| one.message.contains("COLOR_1")));
        let export = open(&exported(&glb, &keys(set)), None).unwrap();
        assert_eq!(model(&export).variants[0][0].vertices[0].color, color);
    }
    let error = load(", set = 2").model("m").unwrap().unwrap_err().to_string();
    assert!(error.contains("has only COLOR_0, COLOR_1"), "{error}");
}

#[test]
fn usd_keeps_each_vertexs_color_where_there_is_no_texture() {
    let mut gltf = Gltf::new();
    gltf.pyramid(2.0);
    let colors = gltf.floats(&[[0.5, 0.25, 0.0], [0.5, 0.25, 0.0], [0.0, 1.0, 0.0]].repeat(4));
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
    let Some(found) = as_usd(&gltf.with_nodes(json!([{ "mesh": 0 }])).glb()) else { return };
    assert_eq!(found["colors"], json!([[0.0, 1.0, 0.0], [0.5, 0.25, 0.0]]));
}

#[test]
fn a_worlds_files_have_its_meshes_separate_textures() {
    let Some(meshes) = sward_scenes::shared("data/meshes") else { return };
    let text = format!(
        "format = 1\nground.flat = 0\nmeshes.m.file = {:?}",
        meshes.join("kenney/grass-trees.glb")
    );
    assert!(
        WorldFile::parse(&text, "w.toml")
            .unwrap()
            .files
            .contains(&meshes.join("kenney/Textures/colormap.png"))
    );
}

#[test]
fn every_plants_custom_attributes_have_one_type_as_blender_needs() {
    for &(name, species) in Species::ALL {
        let model = species.model(0);
        for level in model.variants.iter().flatten() {
            let glb = model_to_glb(name, level, &model.materials, None);
            let json = unpack(&glb).0;
            for primitive in json["meshes"][0]["primitives"].as_array().unwrap() {
                let own = primitive["attributes"]
                    .as_object()
                    .unwrap()
                    .iter()
                    .filter(|(key, _)| key.starts_with('_'));
                let accessors =
                    own.map(|(_, index)| &json["accessors"][index.as_u64().unwrap() as usize]);
                let types = Value::from_iter(
                    accessors.map(|own| json!([own["type"], own["componentType"]])),
                );
                assert_eq!(types, json!(vec![json!(["VEC4", 5126]); 4]), "{name}");
            }
        }
    }
}

#[test]
fn wind_data_with_three_numbers_for_the_phases_and_one_for_the_openness_reads_the_same() {
    let plant = Species::Bush.model(1);
    let wide = model_to_glb("bush", &plant.variants[0][2], &plant.materials, None);
    let (mut json, bytes) = unpack(&wide);
    for (name, kind) in [("_SWARD_PHASES_RIPPLE", "VEC3"), ("_SWARD_OPENNESS", "SCALAR")] {
        let index =
            json["meshes"][0]["primitives"][0]["attributes"][name].as_u64().unwrap() as usize;
        let view = json["accessors"][index]["bufferView"].as_u64().unwrap() as usize;
        json["accessors"][index]["type"] = kind.into();
        json["bufferViews"][view]["byteStride"] = 16.into();
    }
    let [wide, narrow] =
        [wide.clone(), pack(&json, bytes)].map(|glb| model(&open(&glb, None).unwrap()));
    assert!(
        wide == narrow && narrow.variants[0][0].vertices.iter().any(|vertex| vertex.openness < 0.9)
    );
}
