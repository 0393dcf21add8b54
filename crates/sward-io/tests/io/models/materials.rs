//! A material's maps, what a world file changes about it, and the ground's images.

use serde_json::{Value, json};
use sward_io::WorldFile;
use sward_plants::{Filter, Material, Model};

use crate::meshes::building::{Gltf, ask, exported, model, open, pyramid};
use crate::surveys::world;

fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A pyramid for each material. Texture `n` is `n + 1` pixels wide, and the last cannot be read.
fn with_materials(materials: Value) -> Gltf {
    let mut gltf = Gltf::new();
    for width in 1..=5 {
        let bytes = if width < 5 { png(&vec![[9; 4]; width]) } else { b"not an image".to_vec() };
        let view = gltf.view(&bytes);
        let source = gltf.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        gltf.push("textures", json!({ "source": source }));
    }
    let attributes = json!({
        "POSITION": gltf.floats(&pyramid(2.0)),
        "TEXCOORD_0": gltf.floats(&[[0.25, 0.5]; 12]),
        "TEXCOORD_1": gltf.floats(&[[0.75, 1.0]; 12]),
    });
    let count = materials.as_array().unwrap().len();
    let primitives = (0..count).map(|at| json!({ "attributes": attributes, "material": at }));
    gltf.push("meshes", json!({ "primitives": Value::from_iter(primitives) }));
    gltf.json["materials"] = materials;
    gltf.with_nodes(json!([{ "mesh": 0 }]))
}

fn changed(gltf: &Gltf, keys: &str) -> Result<WorldFile, String> {
    let leaf = png(&[[1, 2, 3, 255], [0; 4]]);
    let files = [("a.glb", &gltf.glb()[..]), ("leaf.png", &leaf), ("bad.png", b"?")];
    world(&format!("flat = 0\n[meshes.m]\nfile = 'a.glb'\n{keys}"), &files)
}

fn widths(material: &Material) -> [Option<u32>; 3] {
    [&material.normal_map, &material.roughness_map, &material.occlusion_map]
        .map(|map| map.as_ref().map(|map| map.texture.size()[0]))
}

#[test]
fn a_material_has_its_maps_factors_sides_and_sampler_also_after_an_export() {
    let mut gltf = with_materials(json!([{
        "name": "bark",
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0 },
            "metallicRoughnessTexture": { "index": 2 },
            "roughnessFactor": 0.5,
            "metallicFactor": 0.25,
        },
        "normalTexture": { "index": 1, "scale": 2 },
        "occlusionTexture": { "index": 3, "texCoord": 1, "strength": 0.5 },
    }, { "name": "plain", "doubleSided": true }]));
    gltf.json["samplers"] = json!([{ "magFilter": 9728 }]);
    gltf.json["textures"][0]["sampler"] = 0.into();
    let check = |model: Model| {
        let [bark, plain] = &model.materials[..] else { panic!() };
        let [normals, occlusion] =
            [&bark.normal_map, &bark.occlusion_map].map(|it| it.as_ref().unwrap());
        assert_eq!(widths(bark), [Some(2), Some(3), Some(4)]);
        assert_eq!((bark.roughness, bark.metallic, bark.is_double_sided), (0.5, 0.25, false));
        assert_eq!((normals.strength, normals.uses_second_uv), (2.0, false));
        assert_eq!((occlusion.strength, occlusion.uses_second_uv), (0.5, true));
        assert_eq!(bark.texture.as_ref().unwrap().filter(), Filter::Nearest);
        assert_eq!((plain.roughness, plain.metallic, plain.is_double_sided), (1.0, 0.0, true));
        let vertex = model.variants[0][0].vertices[0];
        assert_eq!([vertex.uv, vertex.second_uv], [[0.25, 0.5], [0.75, 1.0]]);
    };
    check(model(&open(&gltf.glb(), None).unwrap()));
    // A change makes the export write the materials anew, where it would otherwise copy them.
    let export = exported(&gltf.glb(), "materials.plain.color = '#ff0000'");
    check(model(&open(&export, None).unwrap()));
    assert!(ask("read_gltf.js", &export).is_none_or(|read| read["complaints"] == json!([])));
}

#[test]
fn a_map_that_cannot_be_used_is_left_out_with_a_warning() {
    let moved = json!({ "KHR_texture_transform": { "scale": [2, 2] } });
    let gltf = with_materials(json!([{
        "name": "bark",
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0 },
            "metallicRoughnessTexture": { "index": 2, "extensions": moved },
        },
        "normalTexture": { "index": 4 },
        "occlusionTexture": { "index": 3, "texCoord": 1 },
    }]));
    let file = changed(&gltf, "").unwrap();
    let model = file.model("m").unwrap().unwrap();
    assert_eq!(widths(&model.materials[0]), [None, Some(3), None]);
    assert_eq!(model.variants[0][0].vertices[0].second_uv, [0.5, 1.0]);
    let warnings = file.check_models().unwrap();
    assert!(warnings.len() == 2 && warnings[0].message.contains("image 4"), "{warnings:?}");
    assert!(warnings[1].message.contains("a third set of texture coordinates"));
}

#[test]
fn a_world_file_gives_or_replaces_textures_and_colors() {
    let broken =
        json!({ "baseColorTexture": { "index": 4 }, "baseColorFactor": [0.5, 0.5, 0.5, 1] });
    let gltf = with_materials(
        json!([{ "name": "Leaves.001", "pbrMetallicRoughness": broken }, { "name": "Bark" }, {}]),
    );
    assert!(changed(&gltf, "").unwrap().model("m").unwrap().is_err());
    let keys = "[meshes.m.materials]
        Bark = { color = '#BC0000', normal_map = 'leaf.png', double_sided = true }
        '*' = { roughness = 0.25, color = '#ffffbc' }
        'Leaves*' = 'leaf.png'
        2 = { translucency = 0.5, metallic = 1, roughness = 0.75 }";
    let file = changed(&gltf, keys).unwrap();
    let [leaves, bark, third] = &file.model("m").unwrap().unwrap().materials[..] else { panic!() };
    assert_eq!(leaves.texture.as_ref().unwrap().pixels(), [[1, 2, 3, 255], [0; 4]]);
    assert_eq!((leaves.cutoff, leaves.translucency, leaves.is_double_sided), (0.5, 0.8, true));
    // #bc is half as bright as #ff.
    assert_eq!(
        [leaves, bark].map(|own| own.color.map(|part| (part * 10.0).round())),
        [[10.0, 10.0, 5.0], [5.0, 0.0, 0.0]]
    );
    assert_eq!((widths(bark)[0], bark.roughness, bark.is_double_sided), (Some(2), 0.25, true));
    assert_eq!((third.translucency, third.metallic, third.roughness), (0.5, 1.0, 0.75));
    assert!(file.files.contains(&"leaf.png".into()));
}

#[test]
fn a_wrong_change_says_what_the_file_has() {
    let gltf = with_materials(json!([{ "name": "Bark" }, {}]));
    for (keys, cause) in [
        ("materials.bork = 'leaf.png'", "no material is named \"bork\"; its file has \"Bark\", 1"),
        ("materials.Bark.color = 'green'", "`color` must be a color such as"),
        ("materials.Bark.cutoff = 128", "`cutoff` is 128, but must be from 0 to 1"),
        ("materials.Bark.colour = '#000000'", "did you mean"),
    ] {
        let error = changed(&gltf, keys).unwrap_err();
        assert!(error.contains(cause), "{keys}: {error}");
    }
    let unreadable = |gltf: &Gltf, keys: &str| {
        changed(gltf, keys).unwrap().model("m").unwrap().unwrap_err().to_string()
    };
    assert!(unreadable(&gltf, "materials.Bark = 'bad.png'").contains("bad.png"));
    let mut bare = Gltf::new();
    bare.pyramid(1.0);
    let bare = bare.with_nodes(json!([{ "mesh": 0 }]));
    assert!(unreadable(&bare, "materials.'*' = 'leaf.png'").contains("no texture coordinates"));
}

#[test]
fn the_grounds_images_cover_the_ground_and_an_opaque_splat_map_has_no_fourth_weight() {
    let (opaque, clear) = (png(&[[1, 2, 3, 255]]), png(&[[1, 2, 3, 255], [4, 5, 6, 7]]));
    let files = [("a.png", &opaque[..]), ("b.png", &clear), ("land.r8", &[0; 4])];
    let load =
        |ground: &str, keys: &str| world(&format!("{ground}\n[ground_look]\n{keys}"), &files);
    let hills = "heightmap = 'land.r8'\nspacing = 30\norigin = [5, 6]";
    let look = |keys: &str| load(hills, keys).unwrap().ground_look().unwrap().unwrap();
    let both = look(
        "color_map = 'b.png'\nsplat_map = 'a.png'\ntextures = [{ file = 'a.png' }, { file = 'b.png', size = 9 }]",
    );
    assert_eq!(
        (both.rect, both.splat_map.unwrap().pixels()),
        ([5.0, 6.0, 35.0, 36.0], &[[1, 2, 3, 0]][..])
    );
    assert_eq!(Vec::from_iter(both.textures.iter().map(|(_, size)| *size)), [4.0, 9.0]);
    assert_eq!(
        look("splat_map = 'b.png'\ntextures = [{ file = 'a.png' }]").splat_map.unwrap().pixels()[0]
            [3],
        255
    );
    for (ground, keys, cause) in [
        ("flat = 0", "color_map = 'a.png'", "since the ground is endless"),
        (hills, "rect = [9, 0, 0, 9]", "from its lowest corner"),
        (hills, "splat_map = 'a.png'", "needs `textures`"),
        (hills, "textures = [{ file = 'a.png' }, { file = 'a.png' }]", "`splat_map`"),
        (hills, "textures = [{ file = 'a.png', size = 0 }]", "`size` must be"),
    ] {
        let error = load(ground, keys).unwrap_err();
        assert!(error.contains(cause), "{keys}: {error}");
    }
    assert!(load(hills, "color_map = 'x.png'").unwrap().check_models().is_err());
}
