//! The `nucleon user` command. It writes to the store directly, so it works with or without a
//! server.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::sync::Arc;

use clap::{Args, Subcommand};

use super::Result;
use crate::auth::{password, policy};
use crate::config::Config;
use crate::kinds::User;
use crate::kinds::user::accounts;
use crate::model::{Fork, Model};
use crate::policy::Role;
use crate::rest;
use crate::store::Store;
use crate::types::Secret;

type Change = Arc<dyn Fn(&mut Fork) -> rest::Result<()> + Send + Sync>;

#[derive(Subcommand)]
pub enum Command {
    /// Add a user. The password is asked for, or read from standard input
    Add(Grant),
    /// List the users and their roles
    List,
    /// Change a user's password, and end their tokens
    Passwd { name: String },
    /// Give a user roles in a project
    Grant(Grant),
    /// Take away a user's roles in a project
    Revoke {
        name: String,
        #[arg(long)]
        project: String,
    },
    /// Remove a user. Their projects, and what those own, stay
    Remove { name: String },
}

#[derive(Args)]
pub struct Grant {
    name: String,
    /// Made if it does not exist [default: the user's name]
    #[arg(long)]
    project: Option<String>,
    /// reader, member, manager, admin, service, or a role that the policy names; repeat it for several
    #[arg(long = "role", value_name = "ROLE", default_value = "member")]
    roles: Vec<Role>,
}

pub async fn run(config: &Config, command: Command) -> Result {
    if let Command::Add(grant) | Command::Grant(grant) = &command {
        grant.check_roles(config)?;
    }
    let store = Store::open(&config.database).await?;
    let change: Change = match command {
        Command::List => return list(&store.snapshot().model),
        Command::Add(grant) => {
            let hash = read_password()?;
            Arc::new(move |fork| {
                accounts::add_user(fork, &grant.name, hash.clone()).and_then(|()| grant.apply(fork))
            })
        }
        Command::Passwd { name } => {
            let hash = read_password()?;
            Arc::new(move |fork| accounts::set_password(fork, &name, hash.clone()))
        }
        Command::Grant(grant) => Arc::new(move |fork| grant.apply(fork)),
        Command::Revoke { name, project } => {
            Arc::new(move |fork| accounts::revoke(fork, &name, &project))
        }
        Command::Remove { name } => Arc::new(move |fork| accounts::remove_user(fork, &name)),
    };
    store.write(None, move |fork| change(fork)).await??;
    store.close().await;
    Ok(())
}

impl Grant {
    /// Refuses a role that would have no effect, which is probably misspelt.
    fn check_roles(&self, config: &Config) -> Result {
        let rules = policy::load(&config.policy)?.rules;
        match self.roles.iter().find(|role| !rules.knows(role)) {
            Some(role) => {
                Err(format!("no rule of the policy names the role {:?}", role.name()).into())
            }
            None => Ok(()),
        }
    }

    fn apply(&self, fork: &mut Fork) -> rest::Result<()> {
        accounts::grant(fork, &self.name, self.project.as_ref().unwrap_or(&self.name), &self.roles)
    }
}

/// Prints one line for each user and project: both names, the project's id and the roles, separated
/// by tabs.
fn list(model: &Model) -> Result {
    let mut lines = Vec::new();
    for user in model.all::<User>() {
        let grants =
            user.roles.iter().filter_map(|(project, roles)| Some((model.get(*project)?, roles)));
        lines.extend(grants.map(|(project, roles)| {
            let roles: Vec<_> = roles.iter().map(Role::name).collect();
            format!(
                "{}\t{}\t{}\t{}\n",
                user.name,
                project.name,
                project.public_id(),
                roles.join(",")
            )
        }));
        lines.extend(user.roles.is_empty().then(|| format!("{}\n", user.name)));
    }
    lines.sort();
    Ok(stdout().write_all(lines.concat().as_bytes())?)
}

/// Reads a password and returns its hash. A password is never a command-line argument, which other
/// users could see.
fn read_password() -> Result<Secret> {
    let password = if stdin().is_terminal() {
        let password = rpassword::prompt_password("Password: ")?;
        if password != rpassword::prompt_password("Again: ")? {
            return Err("the two passwords differ".into());
        }
        password
    } else {
        stdin()
            .lines()
            .next()
            .transpose()?
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .to_owned()
    };
    Ok(password::hash(&password.into())?)
}
