//! `nucleon backup` and `nucleon restore`. Both print their messages on standard error, as the
//! backup itself may be on standard output.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, IsTerminal, Write, stderr, stdin, stdout};
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Result, ServerOptions};
use crate::config::Config;
use crate::store::{Backup, ReadOnlyStore};
use crate::telemetry::ErrorChain;
use crate::worker::inspection::Inspection;

#[derive(Args)]
pub struct Arguments {
    /// What `nucleon backup` wrote, or - for standard input
    file: PathBuf,
    /// Discard the store that the database holds
    #[arg(long)]
    replace: bool,
    /// Only verify the backup
    #[arg(long)]
    dry_run: bool,
}

pub async fn create(config: &Config, file: &Path) -> Result {
    let store = ReadOnlyStore::open(&config.database).await?;
    let store = store.ok_or("the database holds no store; see [database] connection")?;
    if file == "-" {
        if stdout().is_terminal() {
            return Err("a backup holds secrets, and is not written to a terminal".into());
        }
        return Ok(store.back_up(BufWriter::new(stdout().lock()), progress("Saving")).await?);
    }
    let cannot_write = |error: io::Error| format!("cannot write {}: {error}", file.display());
    // A mistyped path must not overwrite the store itself, or any other file that is not a backup.
    let existing = fs::metadata(file).ok();
    let replaced = existing.iter().filter(|it| it.is_file()).find_map(|_| Backup::time_of(file));
    if existing.is_some_and(|it| !it.is_file() || it.len() > 0 && replaced.is_none()) {
        return Err(format!("{} exists, and is not a backup", file.display()).into());
    }
    // The temporary file is readable only by its owner, and gets its final name once it has been
    // verified.
    let folder = std::path::absolute(file)?.with_file_name("");
    let temporary =
        tempfile::Builder::new().prefix(".nucleon-").tempfile_in(&folder).map_err(cannot_write)?;
    store.back_up(BufWriter::new(temporary.as_file()), progress("Saving")).await?;
    temporary.as_file().sync_all().map_err(cannot_write)?;
    let backup = Backup::read(BufReader::new(temporary.reopen()?), progress("Verifying")).await?;
    temporary.persist(file).map_err(|error| cannot_write(error.error))?;
    // Syncing the folder makes the rename survive a crash.
    File::open(folder)?.sync_all()?;
    writeln!(stderr(), "Saved and verified {}.", describe(&backup))?;
    if let Some(taken_at) = replaced {
        writeln!(stderr(), "It replaces the backup of {taken_at} that the file held.")?;
    }
    Ok(())
}

pub async fn restore(
    options: ServerOptions,
    Arguments { file, replace, dry_run }: Arguments,
) -> Result {
    // A dry run needs no configuration, and stops once the backup is verified.
    let config = if dry_run { None } else { Some(options.load()?) };
    let mut backup = if file == Path::new("-") {
        Backup::read(stdin().lock(), progress("Verifying")).await?
    } else {
        let input = File::open(&file)
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        Backup::read(BufReader::new(input), progress("Verifying")).await?
    };
    let Some(config) = config else {
        return Ok(writeln!(stderr(), "Verified {}.", describe(&backup))?);
    };
    writeln!(stderr(), "Writing to the database, in one transaction.")?;
    if let Some(renamed) = backup.restore(&config.database, replace).await? {
        writeln!(stderr(), "The old store was damaged, and is kept as {}.", renamed.display())?;
    }
    writeln!(stderr(), "Restored {}.", describe(&backup))?;
    Ok(writeln!(stderr(), "{}", what_follows(&config).await)?)
}

/// Says whether the restore guard will let the restored store be served.
async fn what_follows(config: &Config) -> String {
    match Inspection::take(config).await.map(|inspection| inspection.guard_failure) {
        Ok(None) => {
            "The restore guard accepts it. `nucleon sync check` shows how OVN differs from it."
                .into()
        }
        Ok(Some(failure)) => format!("The API will answer 503: {}.", failure.reason),
        Err(error) => format!(
            "It could not be compared with OVN: {}.\nIf OVN has later changes, the API will answer 503 \
             until you run `nucleon sync force`.",
            ErrorChain(&error)
        ),
    }
}

fn describe(backup: &Backup) -> String {
    let records = backup.records();
    let (commit, time) = (backup.stamp().sequence, backup.taken_at());
    format!("{records} records, as of commit {commit} at {time}")
}

/// Returns a callback that draws a progress bar, which shows only on a terminal.
fn progress(step: &'static str) -> impl Fn(u64, u64) {
    let style =
        ProgressStyle::with_template("{msg:10} {wide_bar} {human_pos} of {human_len} records");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(step)
        .with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}
