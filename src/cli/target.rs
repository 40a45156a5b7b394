//! `glspv target`, and the `--target` option.

use crate::failure::{Failure, Status};
use crate::{files, output};
use glspv::Target;
use glspv_harness::{Context, capture_target};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// desktop, portable, gl46-min, vulkan, or a target file to spell out in full
    #[arg(value_name = "NAME|FILE")]
    name: Option<PathBuf>,
    /// The EGL device to describe, counted from 0 [default: the first that can take SPIR-V]
    #[arg(long, value_name = "N", conflicts_with = "name")]
    device: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let target = match &arguments.name {
        Some(name) => find(name, Path::new(""))?,
        None => capture_target(&arguments.device.map_or_else(Context::new, Context::on_device)?),
    };
    output::print(|out| out.write_all(target.to_ron().as_bytes()))?;
    Ok(Status::Success)
}

/// The `--target` option.
#[derive(clap::Args, Debug)]
pub struct TargetOption {
    /// The driver to link for: desktop (the default; for plain `ir`, vulkan), portable, gl46-min, vulkan, or a target file
    #[arg(long, value_name = "NAME|FILE")]
    pub target: Option<PathBuf>,
}

impl TargetOption {
    pub fn or(&self, default: fn() -> Target) -> Result<Target, Failure> {
        self.target.as_ref().map_or_else(|| Ok(default()), |name| find(name, Path::new("")))
    }
}

/// The built-in target called `name`, or else the one in that file, which is relative to `folder`.
pub fn find(name: &Path, folder: &Path) -> Result<Target, Failure> {
    if let Some(target) = name.to_str().and_then(Target::built_in) {
        return Ok(target);
    }
    let path = folder.join(name);
    if !path.exists() && !files::is_standard_input(&path) {
        let cause =
            format!("neither a file nor a built-in target ({})", Target::BUILT_IN.join(", "));
        return Err(Failure::of_file(&path, cause));
    }
    files::parse_ron(&path, &files::read_text(&path)?, Target::from_ron)
}
