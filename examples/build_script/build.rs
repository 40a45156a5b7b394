use glspv::host::{Language, Reflection, StructOptions};
use std::{env, fs, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut modules = Vec::new();
    for file in ["lit.vert.spv", "lit.frag.spv"] {
        println!("cargo::rerun-if-changed={file}");
        modules.push(fs::read(file)?);
    }
    let options = StructOptions::new(Language::Rust).with_bytemuck(true);
    let source = Reflection::of_modules(modules)?.structs(&options)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("lit.rs"), source)?)
}
