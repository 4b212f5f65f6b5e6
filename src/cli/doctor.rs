//! `nucleon doctor`.

use std::io::{Write, stdout};
use std::process::ExitCode;

use serde_json::json;

use super::{Loaded, Result};
use crate::doctor;

pub async fn run(config: Loaded, as_json: bool) -> Result<ExitCode> {
    let report = doctor::examine(config).await;
    match as_json {
        true => writeln!(
            stdout(),
            "{:#}",
            json!({"level": report.level(), "findings": report.findings})
        )?,
        false => report.findings.iter().try_for_each(|finding| writeln!(stdout(), "{finding}"))?,
    }
    Ok((report.level() as u8).into())
}
