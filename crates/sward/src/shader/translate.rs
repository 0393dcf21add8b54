//! Translates the shader library from WGSL line by line, so that its names, comments and layout are
//! kept.
//!
//! A compiler such as `naga` would lose all of those. In return, the source must keep to the subset
//! of WGSL that differs from the C-like languages only in spelling: every variable has an explicit
//! type, vector constructors list all their components, and there are no arrays, constants or
//! struct literals.

pub(super) struct Dialect {
    /// The text that is inserted after the opening comment.
    preamble: &'static str,
    /// The keywords that are put before each function.
    linkage: &'static str,
    /// The prefixes of the float, signed and unsigned vector types. The number of components
    /// follows.
    vectors: [&'static str; 3],
    /// Other words that differ, as pairs of WGSL and this language.
    words: &'static [(&'static str, &'static str)],
    /// The function that reinterprets bits as floats. `TYPE` stands for the type of the result.
    bitcast: &'static str,
    /// The type for three floats in an uploaded block, where they must take 12 bytes.
    packed: &'static str,
}

pub(super) const HLSL: Dialect = Dialect {
    preamble: "",
    linkage: "",
    vectors: ["float", "int", "uint"],
    words: &[("fract", "frac")],
    bitcast: "asfloat",
    packed: "float3",
};

pub(super) const GLSL: Dialect = Dialect {
    preamble: "#ifdef GL_ES\nprecision highp float;\nprecision highp int;\n#endif\n\n",
    linkage: "",
    vectors: ["vec", "ivec", "uvec"],
    words: &[],
    bitcast: "uintBitsToFloat",
    packed: "vec3",
};

pub(super) const MSL: Dialect = Dialect {
    preamble: "#include <metal_stdlib>\nusing namespace metal;\n\n",
    linkage: "static inline ",
    vectors: ["float", "int", "uint"],
    words: &[],
    bitcast: "as_type<TYPE>",
    packed: "packed_float3",
};

/// The structs that hosts upload and that have a `vec3f` member.
const PACKED: [&str; 5] = ["SwardBatch", "SwardLevel", "SwardRipple", "SwardState", "SwardPush"];

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Rewrites `name: type` as `type name`.
fn declaration(wgsl: &str) -> String {
    wgsl.split_once(": ").map_or(wgsl.to_owned(), |(name, kind)| format!("{kind} {name}"))
}

/// Rewrites each `name: type` in one line of a parameter list, which may span several lines.
fn parameters(list: &str) -> String {
    let one = |parameter: &str| match parameter.strip_suffix(',') {
        Some(last) => declaration(last) + ",",
        None => declaration(parameter),
    };
    list.split(", ").map(one).collect::<Vec<_>>().join(", ")
}

impl Dialect {
    pub(super) fn translate(&self, wgsl: &str) -> String {
        let (opening, items) = wgsl.split_once("\n\n").unwrap_or_default();
        let items: Vec<_> = items.split("\n\n").map(|item| self.item(item)).collect();
        let (preamble, items) = (self.preamble, items.join("\n\n"));
        format!(
            "{opening}\n\n#ifndef SWARD_LIBRARY\n#define SWARD_LIBRARY\n\n{preamble}{items}\n\n#endif\n"
        )
    }

    /// Translates one struct or function, which is the text between two blank lines.
    fn item(&self, wgsl: &str) -> String {
        let name = wgsl.lines().find_map(|line| line.strip_prefix("struct ")?.strip_suffix(" {"));
        let result = wgsl.split_once(") -> ").and_then(|(_, rest)| Some(rest.split_once(" {")?.0));
        let result = result.unwrap_or_default();
        let line = |line: &str| {
            let code = line.trim_start();
            let indent = &line[..line.len() - code.len()];
            match name {
                _ if code.starts_with("//") => line.to_owned(),
                Some(name) => format!("{indent}{}", self.spell(&self.in_struct(name, code))),
                None => format!("{indent}{}", self.spell(&self.in_function(result, code))),
            }
        };
        wgsl.lines().map(line).collect::<Vec<_>>().join("\n")
    }

    fn in_struct(&self, name: &str, code: &str) -> String {
        match code.strip_suffix(',') {
            Some(member) if PACKED.contains(&name) => {
                declaration(member).replace("vec3f", self.packed) + ";"
            }
            Some(member) => declaration(member) + ";",
            None => code.replace('}', "};"),
        }
    }

    fn in_function(&self, result: &str, code: &str) -> String {
        if let Some(variable) = code.strip_prefix("let ").or(code.strip_prefix("var ")) {
            let (declared, rest) =
                variable.split_at(variable.find(" =").or(variable.find(';')).unwrap_or(0));
            return declaration(declared) + rest;
        }
        let (start, list) = match code.strip_prefix("fn ").and_then(|rest| rest.split_once('(')) {
            Some((name, list)) => (format!("{}{result} {name}(", self.linkage), list),
            None if code.contains(") -> ") => (String::new(), code),
            None => return code.to_owned(),
        };
        match list.split_once(") -> ") {
            Some((list, _)) => format!("{start}{}) {{", parameters(list)),
            None => start + &parameters(list),
        }
    }

    /// Translates the type and function names in a piece of code.
    fn spell(&self, mut code: &str) -> String {
        let mut spelled = String::new();
        while let Some(start) = code.find(is_in_word) {
            let (before, rest) = code.split_at(start);
            let (word, rest) =
                rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
            let (text, rest) = match rest.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
                Some((kind, rest)) if word == "bitcast" => {
                    (self.bitcast.replace("TYPE", &self.word(kind)), rest)
                }
                _ => (self.word(word), rest),
            };
            (spelled, code) = (spelled + before + &text, rest);
        }
        spelled + code
    }

    fn word(&self, word: &str) -> String {
        if let [b'v', b'e', b'c', parts @ b'2'..=b'4', kind] = *word.as_bytes()
            && let Some(kind) = b"fiu".iter().position(|known| *known == kind)
        {
            return format!("{}{}", self.vectors[kind], char::from(parts));
        }
        let mut words =
            [("f32", "float"), ("i32", "int"), ("u32", "uint")].iter().chain(self.words);
        words.find(|(wgsl, _)| *wgsl == word).map_or(word, |(_, spelled)| spelled).to_owned()
    }
}
