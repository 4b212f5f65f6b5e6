//! `[oslo_policy]`, and the reading of the site's policy files. The `policy` module gives the rules
//! their meaning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use serde_saphyr::Spanned;
use serde_saphyr::options::DuplicateKeyPolicy;

use super::reader::Reader;
use super::{Error, files};

const DEFAULT_FILE: &str = "policy.yaml";
/// The file that older releases of Neutron read if there was no `policy.yaml`.
const FORMER_FILE: &str = "policy.json";

#[derive(Clone, Debug)]
pub struct PolicyOptions {
    file: PathBuf,
    folders: Vec<PathBuf>,
    /// The folders in which a relative path is looked for, in order.
    search_path: Vec<PathBuf>,
    pub default_rule: String,
    pub enforce_new_defaults: bool,
    pub enforce_scope: bool,
}

/// One rule in a site's file.
pub struct SiteRule {
    pub name: String,
    pub text: RuleText,
    /// The rule's file and line.
    pub location: String,
}

pub enum RuleText {
    Expression(String),
    /// The older form: a list of alternatives, each a list of checks that must all hold.
    Lists(Vec<Vec<String>>),
}

impl PolicyOptions {
    pub(super) fn read(reader: &Reader) -> Result<Self, Error> {
        let section = reader.section("oslo_policy");
        Ok(Self {
            file: section.text("policy_file", DEFAULT_FILE)?.into(),
            folders: section.repeated("policy_dirs")?.unwrap_or_else(|| vec!["policy.d".into()]),
            search_path: reader.search_path.clone(),
            default_rule: section.text("policy_default_rule", "default")?,
            enforce_new_defaults: section.flag("enforce_new_defaults", true)?,
            enforce_scope: section.flag("enforce_scope", true)?,
        })
    }

    /// Reads the policy file, and then the files of each policy folder in name order.
    pub fn read_rules(&self) -> Result<Vec<SiteRule>, Error> {
        let mut files = Vec::from_iter(self.find(&self.file)?);
        for folder in &self.folders {
            let Some(folder) = self.find(folder)? else { continue };
            files.extend(files_in(&folder).map_err(|error| Error::Read(folder.clone(), error))?);
        }
        let mut rules = Vec::new();
        for file in files {
            let bytes = files::read(&file).map_err(|error| Error::Read(file.clone(), error))?;
            rules.extend(parse(&file, &files::decode(&bytes))?);
        }
        Ok(rules)
    }

    /// A warning if the site seems to have meant a policy file that is not read. As in Neutron, the
    /// default rules then apply.
    pub fn overlooked_file(&self) -> Option<String> {
        let find = |name: &Path| self.find(name).ok().flatten();
        if find(&self.file).is_some() {
            return None;
        }
        if self.file != Path::new(DEFAULT_FILE) {
            return Some(format!("the policy file {} does not exist", self.file.display()));
        }
        let former = find(Path::new(FORMER_FILE))?;
        Some(format!("{} is not read unless [oslo_policy] policy_file names it", former.display()))
    }

    /// Where a file or a folder is, if it exists. A place that cannot be looked at is an error,
    /// because the default rules may allow more than the site's.
    fn find(&self, name: &Path) -> Result<Option<PathBuf>, Error> {
        let places = self.search_path.iter().map(|folder| folder.join(name));
        for place in places.chain(name.is_absolute().then(|| name.to_owned())) {
            if place.try_exists().map_err(|error| Error::Read(place.clone(), error))? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

/// The files of a folder whose names do not start with a dot, in name order.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Parses a file of rules, in YAML or in JSON.
pub fn parse(file: &Path, text: &str) -> Result<Vec<SiteRule>, Error> {
    let locate = |line| format!("{}:{line}", file.display());
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        with_snippet: false,
    };
    let entries: Option<BTreeMap<String, Spanned<Value>>> =
        serde_saphyr::from_str_with_options(text, options).map_err(|error| Error::Policy {
            location: locate(error.location().map_or(1, |it| it.line())),
            problem: error.to_string(),
        })?;
    let rule = |(name, entry): (String, Spanned<Value>)| {
        let location = locate(entry.referenced.line());
        match RuleText::read(entry.value) {
            Some(text) => Ok(SiteRule { name, text, location }),
            None => {
                let problem = format!("rule {name:?} is neither text nor a list of checks");
                Err(Error::Policy { location, problem })
            }
        }
    };
    entries.into_iter().flatten().map(rule).collect()
}

impl RuleText {
    fn read(value: Value) -> Option<Self> {
        let checks = |alternative| match alternative {
            Value::String(check) => Some(Vec::from_iter((!check.is_empty()).then_some(check))),
            other => serde_json::from_value(other).ok(),
        };
        match value {
            // oslo.policy takes a rule with no value as an empty rule, which allows everyone.
            Value::Null => Some(Self::Expression(String::new())),
            Value::String(text) => Some(Self::Expression(text)),
            Value::Array(items) => {
                items.into_iter().map(checks).collect::<Option<_>>().map(Self::Lists)
            }
            Value::Bool(_) | Value::Number(_) | Value::Object(_) => None,
        }
    }
}
