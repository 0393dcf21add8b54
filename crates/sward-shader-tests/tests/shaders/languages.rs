//! Runs a probe of the library in any of its languages.

use sward::shader::{self, Language};
use sward_shader_tests::{glslang, run};
use wgpu::ShaderSource;

use crate::{gpu, needs};

/// A compute shader that reads its cases and a list of pushes, and writes three vectors for each case.
pub(crate) struct Probe {
    pub(crate) wgsl: &'static str,
    /// The same for GLSL, HLSL and MSL.
    pub(crate) body: &'static str,
    /// More flags for Clang, which compiles the MSL.
    pub(crate) clang_flags: &'static str,
}

impl Probe {
    /// Returns `None` if a tool or a driver is missing.
    pub(crate) fn run(
        &self,
        language: Language,
        inputs: [&[u8]; 2],
        count: usize,
    ) -> Option<Vec<u8>> {
        let on_gpu =
            |source: ShaderSource<'_>| gpu::run(source, inputs, count as u32, 48 * count as u64);
        let through_glslang = |names: &str| {
            needs("glslangValidator").then_some(())?;
            on_gpu(wgpu::util::make_spirv(&glslang(language, "comp", &[names, self.body].concat())))
        };
        match language {
            Language::Glsl => through_glslang(include_str!("probes/probe.glsl")),
            Language::Hlsl => through_glslang(include_str!("probes/probe.hlsl")),
            Language::Msl => needs("clang++").then(|| self.run_as_cpp(inputs)),
            _ => on_gpu(ShaderSource::Wgsl([shader::WGSL, self.wgsl].concat().into())),
        }
    }

    fn run_as_cpp(&self, [cases, pushes]: [&[u8]; 2]) -> Vec<u8> {
        let source =
            [&shader::source(Language::Msl), include_str!("probes/probe.cpp"), self.body].concat();
        let files = [
            ("probe.cpp", source.as_bytes()),
            ("metal_stdlib", include_bytes!("probes/metal_stdlib")),
            ("cases", cases),
            ("pushes", pushes),
        ];
        // Metal has no doubles, so its literals are floats.
        let flags = "-std=c++20 -O1 -Wall -Werror -Wno-unused-result -flax-vector-conversions=none -Xclang -cl-single-precision-constant";
        let own = self.clang_flags;
        run(
            &format!(
                "clang++ {flags} {own} -D_CRT_SECURE_NO_WARNINGS -I. probe.cpp -o probe.exe && ./probe.exe"
            ),
            &files,
            Some("results"),
        )
    }
}
