//! glTF files as models, and models as glTF files.

mod assets;
mod looks;
mod materials;
mod trees;

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};
use sward::*;
use sward_io::{Channel, Look, MeshWind, WindColors, WorldFile, model_to_glb};
use sward_plants::{Model, Species};

use crate::{expected, write};

#[test]
fn every_real_mesh_is_read_whole_sways_above_its_roots_and_keeps_its_seams_shut() {
    for (path, facts) in expected("data/meshes").into_iter().flatten() {
        let (profile, name) = (WindProfile::broadleaf(), path.display());
        let mut model =
            crate::open_mesh(&path).unwrap().model(&profile, WindColors::default()).unwrap();
        let ([low, high], whole) =
            (model.bounds().map(Vec3::from), model.variants[0][0].triangle_count());
        let corner = |key: &str| {
            Vec3::from_array([0, 1, 2].map(|axis| facts[key][axis].as_f64().unwrap() as f32))
        };
        assert!(
            facts["triangles"] == whole
                && low.abs_diff_eq(corner("bbox_min"), 1e-3)
                && high.abs_diff_eq(corner("bbox_max"), 1e-3),
            "{name}"
        );
        let has = |key: &str, word: &str| facts[key].as_array().unwrap().contains(&word.into());
        assert_eq!(
            model.materials.iter().any(|material| material.cutoff > 0.0),
            has("alpha_modes", "MASK") || has("alpha_modes", "BLEND"),
            "{name}"
        );
        assert_eq!(
            model.materials.iter().all(|material| material.texture.is_some()),
            has("attributes", "TEXCOORD_0"),
            "{name}"
        );

        let (mut rules, mut def) = (Rules::new(1), WindDef::default());
        rules
            .meshes
            .push(Mesh::from_bounds("it", [low, high].map(|corner| corner.as_dvec3().into())));
        (rules.meshes[0].wind, def.strength) = (Some(profile.into()), 0.8);
        let sway = Wind::new(&rules, &def)
            .unwrap()
            .frame()
            .sway("it", &Transform::new(0, [0.0; 3]))
            .unwrap();
        model.add_levels();
        let (height, levels) = (high.y - low.y, &model.variants[0]);
        assert!(
            whole < 500 || 3 * levels[2].triangle_count() < 2 * whole,
            "{name}: {} of {whole}",
            levels[2].triangle_count()
        );
        let (mut places, mut branching) = (HashMap::new(), 0.0f32);
        for vertex in &levels[0].vertices {
            let [trunk, all] = [0.0, 2.0].map(|detail| {
                Vec3::from(
                    sway.vertex(vertex.position, vertex.normal, &vertex.wind, detail).displacement,
                )
            });
            assert!(
                *places.entry(vertex.position.map(f32::to_bits)).or_insert(all) == all,
                "{name} opens a seam"
            );
            assert!(
                vertex.position[1] > low.y + 0.02 * height || all.length() < 1e-4 * height,
                "{name} moves a root"
            );
            branching = branching.max(all.distance(trunk));
        }
        assert!(branching > 0.003 * height, "{name} has no branches");
    }
}

#[test]
fn a_plant_comes_back_from_its_glb_with_its_looks_its_wind_data_and_its_profile() {
    let folder = tempfile::tempdir().unwrap();
    for species in [Species::Birch, Species::Grass, Species::Rock] {
        let (model, profile) = (species.model(2), species.mesh("").wind);
        let level = &model.variants[1][1];
        let bytes = model_to_glb("a \"plant\"", level, &model.materials, profile.as_deref());
        let strict = gltf::Gltf::from_slice(&bytes).unwrap();
        assert_eq!(strict.meshes().next().unwrap().primitives().len(), level.parts.len());
        let path = write(&folder, "plant.glb", bytes);
        assert_eq!(
            crate::open_mesh(&path).unwrap().wind().unwrap(),
            profile.map(|profile| MeshWind::Own(WindProfile::clone(&profile).into()))
        );

        let mut read = crate::open_mesh(&path)
            .unwrap()
            .model(&WindProfile::bush(), WindColors::default())
            .unwrap();
        // The file names those that have no name.
        read.materials.iter_mut().for_each(|material| material.name.clear());
        assert_eq!(read.materials, model.materials);
        let corners = |level: &sward_plants::Level| {
            Vec::from_iter(
                level
                    .parts
                    .iter()
                    .flat_map(|part| &part.indices)
                    .map(|&index| level.vertices[index as usize]),
            )
        };
        let numbers = |wind: WindWeights| {
            [wind.branch1, wind.branch2, [wind.branch1_phase, wind.branch2_phase, wind.ripple, 0.0]]
                .map(glam::Vec4::from)
        };
        assert_eq!(read.variants[0][0].triangle_count(), level.triangle_count());
        for (ours, back) in corners(level).into_iter().zip(corners(&read.variants[0][0])) {
            assert_eq!(
                (ours.position, ours.uv, ours.color, ours.openness),
                (back.position, back.uv, back.color, back.openness)
            );
            assert!(
                numbers(ours.wind)
                    .iter()
                    .zip(numbers(back.wind))
                    .all(|(a, b)| a.abs_diff_eq(b, 1e-5))
            );
        }
    }
}

/// An upright quad as a strip, mirrored along X, with byte colors and no normals.
fn quad(change: impl FnOnce(&mut Value), colors: WindColors) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    let floats =
        [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 1.0, 2.0, 0.0].map(f32::to_le_bytes);
    write(
        &folder,
        "quad.bin",
        [floats.as_flattened(), &[0, 0, 0, 0, 51, 0, 0, 0, 102, 0, 255, 0, 255, 51, 0, 204]]
            .concat(),
    );
    write(
        &folder,
        "leaf 1.png",
        crate::heightmaps::png([1, 1], png::ColorType::Rgba, png::BitDepth::Eight, &[1, 2, 3, 4]),
    );
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 3], "rotation": std::f32::consts::FRAC_PI_2 } });
    let mut root = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0, "scale": [-1, 1, 1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 2 }, "mode": 5, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": moved } }, "alphaMode": "MASK", "alphaCutoff": 0.25 }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "leaf%201.png" }],
        "buffers": [{ "uri": "quad.bin", "byteLength": 64 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48, "byteStride": 12 }, { "buffer": 0, "byteOffset": 48, "byteLength": 16 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
    });
    change(&mut root);
    crate::open_mesh(write(&folder, "quad.gltf", root.to_string()))
        .and_then(|file| file.model(&WindProfile::bush(), colors))
        .map_err(|error| error.to_string())
}

#[test]
fn a_mirrored_strip_its_moved_texture_and_its_painted_wind_are_read_as_the_specification_says() {
    let far_corner = |model: &Model| {
        *model.variants[0][0]
            .vertices
            .iter()
            .find(|vertex| vertex.position == [-1.0, 2.0, 0.0])
            .unwrap()
    };
    let model = quad(|_| {}, WindColors::default()).unwrap();
    assert!(
        model.variants[0][0].triangle_count() == 2
            && model.variants[0][0].vertices.iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0])
    );
    assert!(
        glam::Vec2::from(far_corner(&model).uv).abs_diff_eq([6.5, -2.0].into(), 1e-5)
            && far_corner(&model).color == [1.0, 0.2, 0.0]
    );
    assert_eq!(
        (model.materials[0].cutoff, model.materials[0].texture.as_ref().unwrap().pixels()),
        (0.25, &[[1, 2, 3, 4]][..])
    );

    let mut colors = WindColors::default();
    (colors.branch1, colors.phase, colors.ripple) =
        (Some(Channel::Red), Some(Channel::Green), Some(Channel::Alpha));
    let painted = far_corner(&quad(|_| {}, colors).unwrap());
    assert_eq!(
        (painted.color, [painted.wind.branch1[3], painted.wind.branch2_phase, painted.wind.ripple]),
        ([1.0; 3], [1.0, 0.2, 0.8])
    );

    type Spoil = fn(&mut Value);
    let cases: [(Spoil, &str); 7] = [
        (|root| root["images"][0]["uri"] = "gone.png".into(), "gone.png: cannot be read"),
        (
            |root| root["images"][0]["uri"] = "quad.bin".into(),
            "image 0: it cannot be read as a PNG or a JPEG",
        ),
        (|root| root["accessors"][1]["count"] = 3.into(), "another length than its POSITION"),
        (|root| root["meshes"][0]["primitives"][0]["material"] = 4.into(), "names material 4"),
        (|root| root["meshes"][0]["primitives"][0]["mode"] = 1.into(), "has no triangle"),
        (
            |root| root["meshes"][0]["primitives"][0]["attributes"]["_SWARD_BRANCH1"] = 1.into(),
            "needs all three or none",
        ),
        (
            |root| root["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0 }),
            "it has no vertex colors",
        ),
    ];
    for (spoil, cause) in cases {
        let error = quad(spoil, colors).unwrap_err();
        assert!(error.contains("quad.gltf: error: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_plant_in_a_world_brings_its_mesh_and_takes_the_worlds_keys_and_profiles() {
    let text = "format = 1\nground.flat = 0\nview.sun = [10, 20]\nwind.profiles.conifer.trample = 0.5
[meshes.a]\nplant = 'pine'\n[meshes.b]\nplant = 'oak'\nsink = 0.3\nwind = 'grass'\n[meshes.c]\nsize = [1, 2, 1]";
    let file = WorldFile::parse(text, "w.toml").unwrap();
    let ([pine, oak, _], mut expected) =
        (file.rules.meshes.clone().try_into().unwrap(), Species::Pine.mesh("a"));
    expected.wind = Some(file.wind_profiles["conifer"].clone());
    assert!(pine == expected && pine.wind.unwrap().trample == 0.5);
    assert_eq!(
        (oak.sink, oak.collider, oak.wind),
        (0.3, Species::Oak.mesh("").collider, Some(WindProfile::grass().into()))
    );
    assert_eq!(
        (&file.looks["b"], file.view.sun, file.view.camera),
        (&Look::Plant(Species::Oak), Some([10.0, 20.0]), None)
    );
    assert_eq!(file.model("c").unwrap().unwrap().bounds(), [[-0.5, 0.0, -0.5], [0.5, 2.0, 0.5]]);
    assert!(file.model("d").is_none());
}
