//! Reads one cloud of a `clouds.yaml`, from the places where the `openstack` client looks for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files;

/// A cloud's settings, by the names of the variables that stand for them, such as `OS_AUTH_URL`.
pub type Settings = BTreeMap<String, String>;

/// Reads the cloud `name`, with what `secure.yaml` adds to it.
pub fn read(name: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Settings, String> {
    let home = variable("HOME").map(|home| Path::new(&home).join(".config"));
    let own = variable("XDG_CONFIG_HOME").map(PathBuf::from).into_iter().chain(home);
    let own = own.map(|folder| folder.join("openstack"));
    let folders =
        Vec::from_iter([".".into()].into_iter().chain(own).chain(["/etc/openstack".into()]));
    let find = |stem: &str, named_by| {
        let usual = itertools::iproduct!(&folders, ["yaml", "yml"]);
        let usual = usual.map(|(folder, extension)| folder.join(stem).with_extension(extension));
        variable(named_by).map(PathBuf::from).into_iter().chain(usual).find(|file| file.exists())
    };
    let file = find("clouds", "OS_CLIENT_CONFIG_FILE").ok_or(
        "there is no clouds.yaml in this folder, in ~/.config/openstack or in /etc/openstack",
    )?;
    let mut settings = cloud_in(&file, name)?
        .ok_or_else(|| format!("{} has no cloud {name:?}", file.display()))?;
    if let Some(file) = find("secure", "OS_CLIENT_SECURE_FILE") {
        settings.extend(cloud_in(&file, name)?.into_iter().flatten());
    }
    Ok(settings)
}

fn cloud_in(file: &Path, name: &str) -> Result<Option<Settings>, String> {
    let bytes =
        files::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    // The parser's own message could quote a password.
    let whole: Value = serde_saphyr::from_str(&files::decode(&bytes)).map_err(|error| {
        let line = error.location().map_or(1, |it| it.line());
        format!("{}:{line}: this is not valid YAML", file.display())
    })?;
    let cloud = &whole["clouds"][name];
    let members = [cloud, &cloud["auth"]].into_iter().filter_map(Value::as_object).flatten();
    let setting = |(key, value): (&String, &Value)| {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            _ => return None,
        };
        Some((format!("OS_{}", key.replace('-', "_").to_uppercase()), text))
    };
    Ok(cloud.is_object().then(|| members.filter_map(setting).collect()))
}
