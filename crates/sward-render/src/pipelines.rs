//! Shaders, and pipelines for what they draw into.

use wgpu::*;

use crate::gpu::Gpu;

pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const CONTACT: TextureFormat = TextureFormat::R8Unorm;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const SAMPLES: u32 = 4;

/// The sources that come before those of each shader that lights something.
pub(crate) const LIGHTING: &str =
    concat!(include_str!("shaders/cover.wgsl"), include_str!("shaders/light.wgsl"));

/// What a host's frame is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HostFormats {
    pub(crate) color: TextureFormat,
    pub(crate) depth: TextureFormat,
    pub(crate) motion: Option<TextureFormat>,
    pub(crate) samples: u32,
    pub(crate) is_reversed: bool,
}

/// What a pipeline draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    Lit,
    /// Over what is lit already, with a color that is multiplied by its opacity.
    Blended,
    Shadow,
    Caller(TextureFormat),
    Host(HostFormats),
}

pub(crate) struct Stages<'a> {
    pub(crate) module: &'a ShaderModule,
    pub(crate) vertex: &'a str,
    pub(crate) fragment: Option<&'a str>,
    pub(crate) buffers: &'a [VertexBufferLayout<'a>],
    pub(crate) constants: &'a [(&'a str, f64)],
    pub(crate) cull_mode: Option<Face>,
}

/// Whether a shader must make the sRGB values for a target.
pub(crate) fn needs_encoding(format: TextureFormat) -> bool {
    use TextureFormat::*;
    !format.is_srgb() && !matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}

impl Output {
    fn targets(self) -> Vec<Option<ColorTargetState>> {
        match self {
            Self::Lit => vec![Some(COLOR.into()), Some(CONTACT.into())],
            Self::Blended => {
                // What it covers keeps only some of its share of sunlight, and nothing is added to that.
                let alpha =
                    BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER };
                let blend = Some(BlendState { color: BlendComponent::OVER, alpha });
                vec![Some(ColorTargetState { blend, ..COLOR.into() })]
            }
            Self::Shadow => Vec::new(),
            Self::Caller(format) => vec![Some(format.into())],
            Self::Host(host) => vec![Some(host.color.into()), host.motion.map(Into::into)],
        }
    }

    fn depth(self) -> Option<DepthStencilState> {
        let (format, is_reversed) = match self {
            Self::Caller(_) => return None,
            Self::Host(host) => (host.depth, host.is_reversed),
            _ => (DEPTH, true),
        };
        let slope_scale = if self == Self::Shadow { -1.0 } else { 0.0 };
        Some(DepthStencilState {
            format,
            depth_write_enabled: Some(self != Self::Blended),
            depth_compare: Some(match is_reversed {
                true => CompareFunction::GreaterEqual,
                false => CompareFunction::LessEqual,
            }),
            stencil: Default::default(),
            bias: DepthBiasState { slope_scale, ..Default::default() },
        })
    }

    pub(crate) fn samples(self) -> u32 {
        match self {
            Self::Lit | Self::Blended => SAMPLES,
            Self::Host(host) => host.samples,
            Self::Shadow | Self::Caller(_) => 1,
        }
    }
}

impl Gpu {
    /// Sward's library, what the renderers share, and the frame come before the parts.
    pub(crate) fn shader(&self, label: &str, parts: &[&str]) -> ShaderModule {
        let source = sward::shader::source(sward::shader::Language::Wgsl)
            + sward_plants::drawing::MATERIAL_WGSL
            + include_str!("shaders/frame.wgsl")
            + &parts.concat();
        let module = ShaderModuleDescriptor {
            label: Some(label),
            source: ShaderSource::Wgsl(source.into()),
        };
        // The counter that `wgpu` would add to each loop takes a seventh of the scene's time on a GPU.
        let checks = ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
        // SAFETY: every loop in these shaders counts toward an end that does not change within it.
        #[allow(unsafe_code)]
        unsafe {
            self.device.create_shader_module_trusted(module, checks)
        }
    }

    pub(crate) fn pipeline_layout(&self, groups: &[&BindGroupLayout]) -> PipelineLayout {
        let bind_group_layouts = &Vec::from_iter(groups.iter().copied().map(Some));
        self.device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    pub(crate) fn pipeline(
        &self,
        groups: &[&BindGroupLayout],
        output: Output,
        stages: Stages<'_>,
    ) -> RenderPipeline {
        let (Stages { module, vertex, fragment, buffers, constants, cull_mode }, targets) =
            (stages, output.targets());
        let options = || PipelineCompilationOptions { constants, ..Default::default() };
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&self.pipeline_layout(groups)),
            vertex: VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options(),
                buffers,
            },
            primitive: PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: output.depth(),
            multisample: MultisampleState { count: output.samples(), ..Default::default() },
            fragment: fragment.map(|name| FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: options(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
