//! Finds and reads the configuration files.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::ini::{self, Entry, Location};
use super::reader::Reader;
use super::{Error, catalog};

/// The largest file accepted: fifty times the size of Neutron's sample with all its comments.
const MAX_BYTES: u64 = 4 << 20;

/// Reads `files` in order, then the `*.conf` of each folder in name order, and then the environment.
pub fn open(files: &[PathBuf], folders: &[PathBuf]) -> Result<Reader, Error> {
    // As in oslo.config, a file that an option names is looked for beside these files.
    let parents = files.iter().rev().filter_map(|file| file.parent().map(Path::to_owned));
    let search_path = folders.iter().cloned().chain(parents).collect();
    let mut files = files.to_vec();
    for folder in folders {
        files.extend(conf_files(folder).map_err(|error| Error::Read(folder.clone(), error))?);
    }
    let mut entries = Vec::new();
    for file in files {
        entries.extend(with_current_names(parse(&file)?));
    }
    let variables =
        env::vars_os().filter_map(|(name, value)| from_variable(name.to_str()?, value.to_str()?));
    entries.extend(with_current_names(variables.collect()));
    Ok(Reader::new(entries).with_search_path(search_path))
}

pub fn parse(file: &Path) -> Result<Vec<Entry>, Error> {
    let bytes = read(file).map_err(|error| Error::Read(file.into(), error))?;
    ini::parse(file, &decode(&bytes))
}

/// Reads a variable of the form `OS_SECTION__OPTION`, which oslo.config puts above every file.
fn from_variable(name: &str, value: &str) -> Option<Entry> {
    let (section, option) = name.strip_prefix("OS_")?.split_once("__")?;
    Some(Entry {
        section: section.to_lowercase(),
        option: option.to_lowercase(),
        value: value.into(),
        location: Location::Variable(name.into()),
    })
}

/// Replaces the deprecated names in one file's entries. If the file has an option under both of its
/// names, the current name wins, wherever it stands.
fn with_current_names(entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    let (mut renamed, mut others) = (Vec::new(), Vec::new());
    for entry in entries {
        match catalog::neutron::current_name(&entry.section, &entry.option) {
            Some((section, option)) => {
                renamed.push(Entry { section: section.into(), option: option.into(), ..entry })
            }
            None => others.push(entry),
        }
    }
    renamed.into_iter().chain(others)
}

#[cfg(any(test, fuzzing))]
pub fn with_database(bytes: &[u8]) -> Result<Reader, Error> {
    let mut entries = ini::parse(Path::new("base"), "[database]\nconnection = sqlite:///db")?;
    entries.extend(with_current_names(ini::parse(Path::new("test.conf"), &decode(bytes))?));
    Ok(Reader::new(entries))
}

pub fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(file)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20))),
    }
}

fn conf_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "conf"));
    files.sort();
    Ok(files)
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. A stray byte in a comment does no harm.
pub fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
