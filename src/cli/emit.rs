//! The options that say what form the linked stages are written in.

use crate::{files, output};
use glspv::vulkan::{Scheme, VulkanOptions};
use glspv::{Code, Diagnostics, EmitOptions, Printable, ProgramCode};
use std::borrow::Cow;
use std::path::Path;

/// How to emit. The command that takes these has an argument `emit`, which says where.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Emitting {
    /// Emits each block as a plain array of words, accessed at the offsets that glspv computed
    #[arg(long, requires = "emit")]
    pub flat_blocks: bool,
    /// Optimizes the stages as one program before they are written
    #[arg(long, requires = "emit")]
    pub optimize: bool,
    /// Emits SPIR-V for Vulkan, and DIR/layout.json
    #[arg(long, requires = "emit")]
    pub vulkan: bool,
    #[command(flatten)]
    pub for_vulkan: ForVulkan,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[group(requires = "vulkan", multiple = true)]
pub struct ForVulkan {
    /// With --vulkan: takes the descriptors' sets and bindings from this JSON file
    #[arg(long, value_name = "FILE", value_parser = read_scheme)]
    scheme: Option<Scheme>,
    /// With --vulkan: starts glspv's push constants at this multiple of 16
    #[arg(long, value_name = "BYTES")]
    push_constant_offset: Option<u32>,
    /// With --vulkan: the patch size, if a control stage has to be made [default: 3]
    #[arg(long, value_name = "N")]
    patch_vertices: Option<u32>,
    /// With --vulkan: branches on each dynamic index into an array of samplers or images
    #[arg(long)]
    constant_image_indices: bool,
    /// With --vulkan: leaves positions alone, as another program's stage comes before the rasterizer
    #[arg(long)]
    keep_positions: bool,
}

fn read_scheme(path: &str) -> Result<Scheme, String> {
    let text = files::read_text(Path::new(path)).map_err(|failure| {
        failure.to_string().trim_start_matches("error: ").trim_end().to_owned()
    })?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Printable(&error.to_string()).to_string())
}

impl Emitting {
    /// The name and contents of each file.
    pub fn files(&self, code: &ProgramCode) -> Result<Vec<(String, Vec<u8>)>, Diagnostics> {
        let mut code = Cow::Borrowed(code);
        if self.optimize {
            code.to_mut().optimize()?;
        }
        let (modules, layout) = if self.vulkan {
            let (vulkan, mut json) = (code.emit_vulkan(&self.vulkan_options())?, Vec::new());
            output::write_json(&mut json, &vulkan.layout)
                .map_err(|error| Code::TooLarge.error(error.to_string()))?;
            (vulkan.modules, Some((files::LAYOUT.to_owned(), json)))
        } else {
            let options = EmitOptions::default().with_flat_blocks(self.flat_blocks);
            let modules = match code {
                Cow::Borrowed(code) => code.emit(options),
                Cow::Owned(code) => code.into_modules(options),
            };
            (modules?, None)
        };
        Ok(modules
            .iter()
            .map(|(stage, words)| files::module(*stage, words))
            .chain(layout)
            .collect())
    }

    fn vulkan_options(&self) -> VulkanOptions {
        let (given, default) = (&self.for_vulkan, VulkanOptions::default());
        VulkanOptions::default()
            .with_scheme(given.scheme.clone().unwrap_or_default())
            .with_push_constant_offset(given.push_constant_offset.unwrap_or(0))
            .with_patch_vertices(given.patch_vertices.unwrap_or(default.patch_vertices))
            .with_constant_image_indices(given.constant_image_indices)
            .with_feeds_rasterizer(!given.keep_positions)
            .with_flat_blocks(self.flat_blocks)
    }
}
