//! The `nucleon policy` command. It reads only the configuration and the policy files.

use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Subcommand};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Result;
use crate::config::Config;
use crate::policy::{Caller, Credential, Identity, Role, Rules, Target};
use crate::rest::Operation;
use crate::{auth, features};

/// The exit status for a call that is denied, as `nucleon explain` has for a blocked packet.
const DENIED: u8 = 3;
/// The keys under which a target names the owners of a resource and of its parent.
const OWNERS: [&str; 4] =
    ["project_id", "network:project_id", "security_group:project_id", "ext_parent:project_id"];

#[derive(Subcommand)]
pub enum Command {
    /// Say which rule allows or denies a call for given roles
    ///
    /// The exit status is 0 if it is allowed, and 3 if not.
    Check(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// A method and a path, such as POST /v2.0/routers, or a rule's name, such as create_router
    #[arg(num_args = 1..=2, required_unless_present = "cases")]
    call: Vec<String>,
    /// A role of the caller; repeat it for several. Keystone's default roles imply the lower ones
    #[arg(long = "role", value_name = "ROLE")]
    roles: Vec<Role>,
    /// A role of the service whose token comes with the caller's
    #[arg(long = "service-role", value_name = "ROLE")]
    service_roles: Vec<Role>,
    /// Something else about the caller, such as user_name=ann or project_id=ID
    #[arg(long = "credential", value_name = "NAME=VALUE", value_parser = pair)]
    credentials: Vec<(String, String)>,
    /// An attribute of the resource, such as project_id=other or shared=true. By default the
    /// resource and its parent belong to the caller's project
    #[arg(long = "target", value_name = "NAME=VALUE", value_parser = pair)]
    target: Vec<(String, String)>,
    /// An attribute that the request gives, as text or JSON, such as 'fixed_ips=[{"subnet_id": "x"}]'
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = pair)]
    given: Vec<(String, String)>,
    /// Judge each line of a file, a JSON object with `rule`, `roles` and perhaps `service_roles`,
    /// `credentials` and `target`, and print `allowed` or `denied` for it
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["call", "roles", "service_roles", "credentials", "target", "given"])]
    cases: Option<PathBuf>,
}

/// A question about one rule.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    rule: String,
    roles: Vec<Role>,
    #[serde(default)]
    service_roles: Vec<Role>,
    #[serde(default)]
    credentials: Map<String, Value>,
    #[serde(default)]
    target: Map<String, Value>,
}

pub fn run(config: &Config, Command::Check(arguments): Command) -> Result<ExitCode> {
    let site = auth::policy::load(&config.policy)?;
    site.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    match &arguments.cases {
        Some(file) => check_cases(file, &site.rules.into()).map(|()| ExitCode::SUCCESS),
        None => check_call(arguments, &site.rules.into()),
    }
}

fn check_cases(file: &Path, rules: &Arc<Rules>) -> Result {
    let name = file.display();
    let text = fs::read_to_string(file).map_err(|error| format!("cannot read {name}: {error}"))?;
    let judge = |line| -> Result<&str> {
        let case: Case = serde_json::from_str(line)?;
        let (caller, target) = case.resolve(rules)?;
        Ok(if caller.allows(&case.rule, &target) { "allowed\n" } else { "denied\n" })
    };
    let mut verdicts = String::new();
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        if !line.trim().is_empty() {
            verdicts += judge(line).map_err(|error| format!("{name}:{number}: {error}"))?;
        }
    }
    Ok(stdout().write_all(verdicts.as_bytes())?)
}

fn check_call(arguments: Arguments, rules: &Arc<Rules>) -> Result<ExitCode> {
    let (operations, given) = (features::operations(), attributes(arguments.given));
    let rule = match &arguments.call[..] {
        [method, path] => find_route(&operations, method, path)?.rule(),
        words => words.first().cloned(),
    };
    let Some(rule) = rule else {
        writeln!(stdout(), "allowed: this route has no rule of its own")?;
        return Ok(ExitCode::SUCCESS);
    };
    let route = operations.iter().find(|it| {
        it.checks_attributes && it.request.is_some() && it.rule().as_ref() == Some(&rule)
    });
    let policy = route.and_then(|operation| operation.policy);
    let mut names = vec![rule.clone()];
    names.extend(policy.into_iter().flat_map(|policy| policy.attribute_rules(&rule, &given)));
    let case = Case {
        rule,
        roles: arguments.roles.iter().flat_map(Role::implied).collect(),
        service_roles: arguments.service_roles,
        credentials: arguments.credentials.into_iter().map(|(k, v)| (k, v.into())).collect(),
        target: attributes(arguments.target).into_iter().chain(given).collect(),
    };
    let (caller, target) = case.resolve(rules)?;
    let denying = names.iter().find(|name| !caller.allows(name, &target));
    let mut lines = vec![match denying {
        Some(name) => format!("denied by {name}"),
        None => format!("allowed by {}", names.join(" and ")),
    }];
    lines.extend(names.iter().flat_map(|name| caller.explain(name, &target)));
    if target.project() != Some(&caller.project) && !caller.sees_all_projects() {
        let note = "Whatever the rules say, this caller finds another project's resource only if \
                    it is shared, or its parent is the caller's.";
        lines.push(note.into());
    }
    writeln!(stdout(), "{}", lines.join("\n"))?;
    Ok(if denying.is_some() { DENIED.into() } else { ExitCode::SUCCESS })
}

impl Case {
    fn resolve(&self, rules: &Arc<Rules>) -> Result<(Caller, Map<String, Value>)> {
        let mut identity = Identity {
            user: "user".into(),
            project: "project".into(),
            roles: self.roles.iter().cloned().collect(),
            service_roles: self.service_roles.iter().cloned().collect(),
            ..Identity::default()
        };
        for (name, value) in &self.credentials {
            let value = value.as_str().ok_or_else(|| format!("{name} must be text"))?.to_owned();
            match name.parse() {
                Ok(Credential::UserId) => identity.user = value,
                Ok(Credential::ProjectId) => identity.project = value,
                Ok(credential) if credential.is_detail() => {
                    identity.details.insert(credential, value);
                }
                _ => return Err(format!("{name:?} is not a credential that can be given").into()),
            }
        }
        let mut target = self.target.clone();
        let owner = target.get(OWNERS[0]).cloned().unwrap_or(identity.project.as_str().into());
        for key in OWNERS {
            target.entry(key).or_insert(owner.clone());
        }
        Ok((Caller::new(identity, rules.clone()), target))
    }
}

/// Finds the route of a method and a path. The path's ids can be any words.
fn find_route<'o>(operations: &'o [Operation], method: &str, path: &str) -> Result<&'o Operation> {
    let segments = |path: &str| {
        let path = path.split('?').next().unwrap_or_default().replace('-', "_");
        let words = path.split('/').filter(|word| !["", "v2.0"].contains(word));
        Vec::from_iter(words.map(str::to_owned))
    };
    let given = segments(path);
    let fits = |operation: &&Operation| {
        let own = segments(&operation.path);
        format!("{:?}", operation.method).eq_ignore_ascii_case(method)
            && own.len() == given.len()
            && own.iter().zip(&given).all(|(own, given)| own == given || own.starts_with('{'))
    };
    let best = operations.iter().filter(fits).min_by_key(|it| it.path.matches('{').count());
    Ok(best.ok_or_else(|| format!("there is no route {method} {path}"))?)
}

fn pair(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// Reads each value as JSON, or else as text. `True` and `False` are booleans, as in rules.
fn attributes(pairs: Vec<(String, String)>) -> Map<String, Value> {
    let value = |text: String| match text.to_lowercase().parse::<bool>() {
        Ok(flag) => flag.into(),
        Err(_) => text.parse().unwrap_or(text.into()),
    };
    pairs.into_iter().map(|(name, text)| (name, value(text))).collect()
}
