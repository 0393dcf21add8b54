//! A scene as USD text, with a point instancer for each layer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};

use sward::Transform;
use sward_plants::{Level, Material, Model, Vertex, Wrap};

use super::gathering::{Export, Square};

const EACH_VERTEX: &str = r#" (interpolation = "vertex")"#;

/// Prims' names under one parent. They are identifiers, so a user's name is also kept as text.
#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    /// They differ in more than case, since files are named after them.
    fn take(&mut self, name: &str) -> String {
        let plain_letter = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let mut plain: String = name.chars().take(80).map(plain_letter).collect();
        if !plain.starts_with(|first: char| first.is_ascii_alphabetic()) {
            plain.insert(0, '_');
        }
        match self.0.insert(plain.to_ascii_lowercase()) {
            true => plain,
            false => self.take_numbered(&plain, 2),
        }
    }

    /// With the first number from `least` on that is free.
    fn take_numbered(&mut self, plain: &str, least: usize) -> String {
        let mut tries = (least..).map(|number| format!("{plain}_{number}"));
        tries.find(|name| self.0.insert(name.to_ascii_lowercase())).expect("the tries never end")
    }
}

/// A prim's metadata that holds the user's name for it.
fn called(name: &str) -> String {
    let escaped = name.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", letter as u8),
        _ => letter.to_string(),
    });
    format!("customData = {{ string swardName = \"{}\" }}", escaped.collect::<String>())
}

struct Tuple<T, const N: usize>([T; N]);

impl<T: Display, const N: usize> Display for Tuple<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.0.iter().enumerate();
        parts.try_for_each(|(at, part)| write!(f, "{}{part}", if at == 0 { "(" } else { ", " }))?;
        f.write_str(")")
    }
}

struct Usda<'a> {
    file: BufWriter<&'a mut dyn Write>,
    depth: usize,
    folder: &'a str,
    textures: BTreeMap<String, Vec<u8>>,
}

impl Usda<'_> {
    fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.file, "{:1$}{line}", "", 4 * self.depth)
    }

    fn array<T: Display>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = T>,
        after: &str,
    ) -> io::Result<()> {
        write!(self.file, "{:1$}{name} = [", "", 4 * self.depth)?;
        for (at, item) in items.into_iter().enumerate() {
            write!(self.file, "{}{item}", if at == 0 { "" } else { ", " })?;
        }
        writeln!(self.file, "]{after}")
    }

    fn prim(
        &mut self,
        head: impl Display,
        body: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.line(head)?;
        self.line("{")?;
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        self.line("}")
    }

    /// Writes a shader prim that holds `lines`.
    fn shader(&mut self, name: &str, lines: &[&str]) -> io::Result<()> {
        let head = format_args!(r#"def Shader "{name}""#);
        self.prim(head, |usda| lines.iter().try_for_each(|line| usda.line(line)))
    }

    fn shift(&mut self, origin: [f64; 3]) -> io::Result<()> {
        self.line(format_args!("double3 xformOp:translate = {}", Tuple(origin)))?;
        self.line(r#"uniform token[] xformOpOrder = ["xformOp:translate"]"#)
    }

    /// A preview surface cannot multiply a texture by vertex colors, so there their mean, `color`,
    /// stands in. A part with no texture `is_painted` if it shows its vertices' own.
    fn material(
        &mut self,
        path: &str,
        material: &Material,
        color: [f32; 3],
        is_painted: bool,
        texture_name: &str,
    ) -> io::Result<()> {
        self.line(format_args!(
            "token outputs:surface.connect = <{path}/Surface.outputs:surface>"
        ))?;
        self.prim(r#"def Shader "Surface""#, |usda| {
            usda.line(r#"uniform token info:id = "UsdPreviewSurface""#)?;
            match &material.texture {
                Some(_) => usda.line(format_args!(
                    "color3f inputs:diffuseColor.connect = <{path}/Texture.outputs:rgb>"
                ))?,
                None => {
                    usda.line(format_args!("color3f inputs:diffuseColor = {}", Tuple(color)))?;
                    if is_painted {
                        usda.line(format_args!(
                            "color3f inputs:diffuseColor.connect = <{path}/Colors.outputs:result>"
                        ))?;
                    }
                }
            }
            if material.texture.is_some() && material.cutoff > 0.0 {
                usda.line(format_args!(
                    "float inputs:opacity.connect = <{path}/Texture.outputs:a>"
                ))?;
                usda.line(format_args!("float inputs:opacityThreshold = {}", material.cutoff))?;
            }
            usda.line(format_args!("float inputs:roughness = {}", material.roughness))?;
            usda.line("token outputs:surface")
        })?;
        if is_painted {
            let reader = [
                r#"uniform token info:id = "UsdPrimvarReader_float3""#,
                r#"string inputs:varname = "displayColor""#,
                "float3 outputs:result",
            ];
            self.shader("Colors", &reader)?;
        }
        let Some(texture) = &material.texture else { return Ok(()) };
        self.textures.entry(texture_name.to_owned()).or_insert_with(|| crate::mesh::png(texture));
        let (folder, [red, green, blue]) = (self.folder, color);
        let [across, down] = texture.wrap().map(|wrap| match wrap {
            Wrap::Clamp => "clamp",
            Wrap::Mirror => "mirror",
            _ => "repeat",
        });
        let reader = [
            r#"uniform token info:id = "UsdPrimvarReader_float2""#,
            r#"string inputs:varname = "st""#,
            "float2 outputs:result",
        ];
        let lookup = [
            r#"uniform token info:id = "UsdUVTexture""#,
            &format!("asset inputs:file = @./{folder}/{texture_name}@"),
            &format!("float4 inputs:scale = {}", Tuple([red, green, blue, 1.0])),
            r#"token inputs:sourceColorSpace = "sRGB""#,
            &format!("float2 inputs:st.connect = <{path}/Coordinates.outputs:result>"),
            &format!(r#"token inputs:wrapS = "{across}""#),
            &format!(r#"token inputs:wrapT = "{down}""#),
            "float3 outputs:rgb",
            "float outputs:a",
        ];
        self.shader("Coordinates", &reader)?;
        self.shader("Texture", &lookup)
    }

    fn wind_data<'a>(
        &mut self,
        vertices: impl Iterator<Item = &'a Vertex> + Clone,
    ) -> io::Result<()> {
        let winds = || vertices.clone().map(|vertex| vertex.wind);
        self.array(
            "float4[] primvars:swardBranch1",
            winds().map(|own| Tuple(own.branch1)),
            EACH_VERTEX,
        )?;
        self.array(
            "float4[] primvars:swardBranch2",
            winds().map(|own| Tuple(own.branch2)),
            EACH_VERTEX,
        )?;
        let rest = winds().map(|own| Tuple([own.branch1_phase, own.branch2_phase, own.ripple]));
        self.array("float3[] primvars:swardPhasesRipple", rest, EACH_VERTEX)
    }

    /// A mesh and a material for each part, inside the prim at `path`.
    fn level(
        &mut self,
        path: &str,
        stem: &str,
        level: &Level,
        materials: &[Material],
        has_wind: bool,
    ) -> io::Result<()> {
        for (part, number) in level.parts.iter().filter(|part| !part.indices.is_empty()).zip(1..) {
            let used = Vec::from_iter(BTreeSet::from_iter(part.indices.iter().copied()));
            let (vertices, material) =
                (used.iter().map(|&at| &level.vertices[at as usize]), &materials[part.material]);
            let ends = |pick: fn(f32, f32) -> f32| {
                Tuple([0, 1, 2].map(|axis| {
                    vertices.clone().map(|vertex| vertex.position[axis]).fold(f32::NAN, pick)
                }))
            };
            let mean = |at: usize| {
                vertices.clone().map(|vertex| f64::from(vertex.color[at])).sum::<f64>()
                    / used.len() as f64
            };
            let color = [0, 1, 2].map(|at| material.color[at] * mean(at) as f32);
            let first_color = level.vertices[used[0] as usize].color;
            let is_painted = material.texture.is_none()
                && vertices.clone().any(|vertex| vertex.color != first_color);
            let material_path = format!("{path}/material{number}");
            let head = format_args!(
                r#"def Mesh "part{number}" (prepend apiSchemas = ["MaterialBindingAPI"])"#
            );
            self.prim(head, |usda| {
                usda.line(r#"uniform token subdivisionScheme = "none""#)?;
                usda.line(format_args!("uniform bool doubleSided = {}", material.is_double_sided))?;
                usda.line(format_args!("rel material:binding = <{material_path}>"))?;
                usda.array("float3[] extent", [ends(f32::min), ends(f32::max)], "")?;
                let counts = std::iter::repeat_n(3, part.indices.len() / 3);
                usda.array("int[] faceVertexCounts", counts, "")?;
                let indices = part.indices.iter().map(|own| used.partition_point(|at| at < own));
                usda.array("int[] faceVertexIndices", indices, "")?;
                let points = vertices.clone().map(|vertex| Tuple(vertex.position));
                usda.array("point3f[] points", points, "")?;
                let normals = vertices.clone().map(|vertex| Tuple(vertex.normal));
                usda.array("normal3f[] normals", normals, EACH_VERTEX)?;
                if has_wind {
                    usda.wind_data(vertices.clone())?;
                }
                // USD's textures start at the bottom.
                let uvs = vertices.clone().map(|vertex| Tuple([vertex.uv[0], 1.0 - vertex.uv[1]]));
                let colors = vertices
                    .clone()
                    .map(|vertex| Tuple([0, 1, 2].map(|at| material.color[at] * vertex.color[at])));
                match material.texture {
                    Some(_) => usda.array("texCoord2f[] primvars:st", uvs, EACH_VERTEX),
                    None if is_painted => {
                        usda.array("color3f[] primvars:displayColor", colors, EACH_VERTEX)
                    }
                    None => usda.array("color3f[] primvars:displayColor", [Tuple(color)], ""),
                }
            })?;
            let texture_name = format!("{stem}-{}.png", part.material + 1);
            self.prim(format_args!(r#"def Material "material{number}""#), |usda| {
                usda.material(&material_path, material, color, is_painted, &texture_name)
            })?;
        }
        Ok(())
    }

    fn instancer(
        &mut self,
        path: &str,
        square: &Square<'_>,
        prototypes: &BTreeMap<&str, Vec<String>>,
    ) -> io::Result<()> {
        let Square { origin, kinds } = square;
        let names = kinds.keys().map(|&(mesh, variant)| (mesh, &prototypes[mesh][variant]));
        let instances = || kinds.values().flatten();
        let all = || instances().map(|one| &one.transform);
        let near = |one: &Transform| {
            Tuple([0, 1, 2].map(|axis| (one.position[axis] - origin[axis]) as f32))
        };
        let turn = |&Transform { rotation: [x, y, z, w], .. }: &Transform| Tuple([w, x, y, z]);
        self.shift(*origin)?;
        let paths = names.clone().map(|(_, name)| format!("<{path}/Prototypes/{name}>"));
        self.array("rel prototypes", paths, "")?;
        let indices = kinds.values().enumerate().flat_map(|(at, all)| all.iter().map(move |_| at));
        self.array("int[] protoIndices", indices, "")?;
        self.array("int64[] ids", all().map(|one| one.id.cast_signed()), "")?;
        self.array("point3f[] positions", all().map(near), "")?;
        // Every reader knows the first, which has 16 bits. Those since USD 24.03 prefer the second.
        self.array("quath[] orientations", all().map(turn), "")?;
        self.array("quatf[] orientationsf", all().map(turn), "")?;
        self.array("float3[] scales", all().map(|one| Tuple(one.scale)), "")?;
        self.array(
            "float[] primvars:swardVariation",
            instances().map(|one| one.variation),
            EACH_VERTEX,
        )?;
        if instances().any(|one| one.tint.is_some()) {
            let tints = instances().map(|one| Tuple(one.linear_tint()));
            self.array("color3f[] primvars:swardTint", tints, EACH_VERTEX)?;
        }
        self.prim(r#"def Scope "Prototypes""#, |usda| {
            names.into_iter().try_for_each(|(mesh, name)| {
                let metadata = format!("prepend references = </Meshes/{name}>; {}", called(mesh));
                usda.prim(format_args!("def Xform \"{name}\" ({metadata})"), |_| Ok(()))
            })
        })
    }
}

impl Export<'_> {
    /// Writes a `.usda` file, with a point instancer for each square of each layer or group. It returns the name
    /// and the contents of each texture, which the caller must write to the folder that the file
    /// refers to.
    pub fn write_usda(
        &self,
        file: &mut dyn Write,
        folder: &str,
    ) -> io::Result<Vec<(String, Vec<u8>)>> {
        if folder.contains(|letter: char| letter.is_control() || "@\\".contains(letter)) {
            return Err(io::Error::other(format!(
                "USD cannot name its textures in {folder:?}; choose a name without @ or \\"
            )));
        }
        let mut usda =
            Usda { file: BufWriter::new(file), depth: 0, folder, textures: BTreeMap::new() };
        usda.line("#usda 1.0\n(\n    defaultPrim = \"World\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n)\n")?;
        // Each mesh is written once, in a class, which nothing draws.
        let (mut names, mut prototypes) = (Names::default(), BTreeMap::<_, Vec<_>>::new());
        // A texture's name does not depend on which meshes are here, so scenes can share a folder.
        let all = BTreeSet::from_iter(self.world.rules.meshes.iter().map(|mesh| &*mesh.name));
        let (mut taken, mut triangles) = (Names::default(), BTreeMap::new());
        let stems = BTreeMap::from_iter(all.into_iter().map(|mesh| (mesh, taken.take(mesh))));
        usda.prim(r#"class "Meshes""#, |usda| {
            for mesh in self.meshes() {
                let (Model { materials, variants, .. }, own) =
                    (self.model(mesh)?, prototypes.entry(mesh).or_default());
                let finest = variants.iter().map(|levels| levels[0].triangle_count() as u64);
                triangles.insert(mesh, finest.collect());
                for levels in &variants {
                    own.push(names.take(mesh));
                    let (stem, name) = (&stems[mesh], &own[own.len() - 1]);
                    usda.prim(format_args!("def Xform \"{name}\""), |usda| {
                        usda.level(
                            &format!("/Meshes/{name}"),
                            stem,
                            &levels[0],
                            &materials,
                            self.profile(mesh).is_some(),
                        )
                    })?;
                }
            }
            Ok(())
        })?;
        usda.prim("\ndef Xform \"World\"", |usda| {
            let mut names = Names::default();
            if let Some((model, origin)) = &self.terrain {
                usda.prim(format_args!("def Xform \"{}\"", names.take("terrain")), |usda| {
                    usda.shift(*origin)?;
                    usda.level(
                        "/World/terrain",
                        "terrain",
                        &model.variants[0][0],
                        &model.materials,
                        false,
                    )
                })?;
            }
            for (layer, squares) in self.squares(&triangles) {
                let stem = names.take(layer);
                for (index, square) in squares.iter().enumerate() {
                    let name = if index == 0 {
                        stem.clone()
                    } else {
                        names.take_numbered(&stem, index + 1)
                    };
                    let head = format!("def PointInstancer \"{name}\" ({})", called(layer));
                    usda.prim(head, |usda| {
                        usda.instancer(&format!("/World/{name}"), square, &prototypes)
                    })?;
                }
            }
            Ok(())
        })?;
        usda.file.flush()?;
        Ok(usda.textures.into_iter().collect())
    }
}
