//! Finds and reads the configuration files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{Error, ini};

/// The largest file accepted: fifty times the size of Neutron's sample with all its comments.
const MAX_BYTES: u64 = 4 << 20;

/// Reads `files` in order, then the `*.conf` of each folder in name order.
pub fn open(files: &[PathBuf], folders: &[PathBuf]) -> Result<Reader, Error> {
    let mut files = files.to_vec();
    for folder in folders {
        files.extend(conf_files(folder).map_err(|error| Error::Read(folder.clone(), error))?);
    }
    let mut entries = Vec::new();
    for file in files {
        let bytes = read(&file).map_err(|error| Error::Read(file.clone(), error))?;
        entries.extend(ini::parse(&file, &decode(&bytes))?);
    }
    Ok(Reader::new(entries))
}

#[cfg(any(test, fuzzing))]
pub fn with_database(bytes: &[u8]) -> Result<Reader, Error> {
    let mut entries = ini::parse(Path::new("base"), "[database]\nconnection = sqlite:///db")?;
    entries.extend(ini::parse(Path::new("test.conf"), &decode(bytes))?);
    Ok(Reader::new(entries))
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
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
fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
