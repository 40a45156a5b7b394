//! `glspv structs`.

use crate::failure::{Failure, Status};
use crate::reflect::Reflecting;
use crate::{files, output};
use glspv::host::{Language, StructOptions};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
#[command(mut_arg("language", |language| language.required(true)))]
pub struct Arguments {
    #[command(flatten)]
    reflecting: Reflecting,
    #[command(flatten)]
    style: Style,
    /// Writes this file in place of printing. One that is up to date keeps its date
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Prints only problems: errors and warnings
    #[arg(short, long)]
    quiet: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum LanguageName {
    /// A header that C++ can include too
    C,
    /// Items for `include!` or a module's file
    Rust,
}

/// How to write structs.
#[derive(clap::Args, Debug)]
pub struct Style {
    /// The language of the structs
    #[arg(long, value_enum)]
    language: Option<LanguageName>,
    /// In Rust, derives bytemuck's Pod and Zeroable
    #[arg(long)]
    bytemuck: bool,
    /// Puts this before the name of each struct and constant
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,
}

impl Style {
    /// `None` if no language is given.
    pub fn options(&self) -> Option<StructOptions> {
        let language = match self.language? {
            LanguageName::C => Language::C,
            LanguageName::Rust => Language::Rust,
        };
        let options = StructOptions::new(language).with_bytemuck(self.bytemuck);
        Some(options.with_prefix(self.prefix.clone().unwrap_or_default()))
    }
}

pub fn file_name(language: Language) -> &'static str {
    if language == Language::C { "structs.h" } else { "structs.rs" }
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let options = arguments.style.options().ok_or(Failure::Trouble("give a --language".into()))?;
    let source = arguments.reflecting.reflect()?.structs(&options)?;
    match arguments.file.as_deref().filter(|&file| file != Path::new("-")) {
        Some(file) => {
            files::update(file, source.into_bytes(), &arguments.reflecting.sources.files)?
        }
        None if arguments.quiet => {}
        None => output::print(|out| out.write_all(source.as_bytes()))?,
    }
    Ok(Status::Success)
}
