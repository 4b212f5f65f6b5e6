//! `nucleon purge`.

use std::io::{Write, stdout};

use clap::Args;
use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Client, Cloud, items, text};
use super::{Result, confirm};

#[derive(Args)]
pub struct Arguments {
    /// The project's name or id. A project that has been deleted has only its id
    project: String,
    /// List what would be deleted, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    cloud: Cloud,
}

pub async fn run(Arguments { project, dry_run, yes, cloud }: Arguments) -> Result {
    let client = Client::new(&cloud)?;
    let id = project_id(&client, &project).await?;
    let body = json!({"purge": {"project_id": id.as_ref().unwrap_or(&project)}});
    let purge = async |path| -> Result<Vec<Value>> {
        Ok(items(&client.call(Method::POST, path, Some(&body)).await?["purge"]["deleted"]).to_vec())
    };
    let doomed = purge("purge?dry_run=true").await?;
    if doomed.is_empty() {
        return match id {
            Some(_) => Ok(writeln!(stdout(), "The project owns nothing.")?),
            None => {
                Err(format!("no project is named {project:?}, and none of that id owns anything")
                    .into())
            }
        };
    }
    for it in &doomed {
        let line = format!("{:20} {}  {}", text(&it["type"]), text(&it["id"]), text(&it["name"]));
        writeln!(stdout(), "{}", line.trim_end())?;
    }
    if dry_run {
        return Ok(writeln!(stdout(), "{} resources would be deleted.", doomed.len())?);
    }
    if !yes {
        confirm(&format!("These {} resources will be deleted.", doomed.len()))?;
    }
    Ok(writeln!(stdout(), "Deleted {} resources.", purge("purge").await?.len())?)
}

/// Returns `None` if no project has this id or name.
async fn project_id(client: &Client, project: &str) -> Result<Option<String>> {
    let found = client.projects(project).await?;
    let with = |key| {
        Vec::from_iter(found.iter().filter(|it| it[key] == project).map(|it| text(&it["id"])))
    };
    match (&with("id")[..], &with("name")[..]) {
        ([id], _) | ([], [id]) => Ok(Some(id.clone())),
        ([], []) => Ok(None),
        (_, ids) => {
            Err(format!("several projects are named {project:?}: {}", ids.join(", ")).into())
        }
    }
}
