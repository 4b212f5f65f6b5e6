//! Manual pages and shell completions, both made from the definition of the command line.

use std::fs;
use std::io::{Write, stdout};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Result};

pub fn completions(shell: Shell) -> Result {
    // The script is buffered because the generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "nucleon", &mut script);
    Ok(stdout().write_all(&script)?)
}

pub fn pages(folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    Ok(clap_mangen::generate_to(Cli::command(), folder)?)
}
