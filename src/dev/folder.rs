//! The folder in which a dev cloud lives.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{ADMIN, Error};
use crate::types::Secret;

#[derive(Clone)]
pub struct Folder {
    /// The folder's absolute path, which has no character that a configuration file cannot hold.
    root: String,
}

/// The URL and the password with which `plug` reaches the running cloud.
#[derive(Serialize, Deserialize)]
pub struct Access {
    pub url: String,
    pub password: Secret,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let folder = Self::at(path)?;
        for name in ["run", "log"] {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder.path(name))
                .map_err(file_error(path))?;
        }
        Ok(folder)
    }

    pub fn at(path: &Path) -> Result<Self, Error> {
        let root = std::path::absolute(path).map_err(file_error(path))?;
        // OVN separates remotes with commas, so a socket's path cannot contain a comma.
        match root.to_str().filter(|root| !root.contains([',', '\n', '\r'])) {
            Some(root) => Ok(Self { root: root.into() }),
            None => Err(Error::Other(format!(
                "{} has a comma or an unusual character in it; choose another with --dir",
                root.display()
            ))),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        Path::new(&self.root).join(name)
    }

    /// Locks the folder against a second cloud. The lock is held until the returned file is
    /// dropped.
    pub fn lock(&self) -> Result<File, Error> {
        let path = self.path("run/dev.lock");
        let file = File::create(&path).map_err(file_error(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => {
                Err(Error::Other(format!("a cloud is already running in {}", self.root)))
            }
            Err(TryLockError::Error(error)) => Err(file_error(&path)(error)),
        }
    }

    pub fn write_config(&self, port: u16) -> Result<PathBuf, Error> {
        let root = self.root.replace('$', "$$");
        let text = format!(
            "# Written at each start. Give options of your own with --config-file.
[DEFAULT]
bind_host = 127.0.0.1
bind_port = {port}

[database]
connection = sqlite:///{root}/nucleon.db

[ovn]
ovn_nb_connection = unix:{root}/run/nb.sock
ovn_sb_connection = unix:{root}/run/sb.sock

[ml2_type_vlan]
network_vlan_ranges = physnet1:1000:1999
"
        );
        self.write("nucleon.conf", &text)
    }

    pub fn access(&self) -> Result<Access, Error> {
        let text = fs::read(self.path("access.json")).ok();
        text.and_then(|text| serde_json::from_slice(&text).ok()).ok_or_else(|| {
            Error::Other(format!("`nucleon dev` has not run in {}; see --dir", self.root))
        })
    }

    /// Returns the administrator's password: the password of the last run, or a new one.
    pub fn password(&self) -> Secret {
        self.access().map_or_else(|_| Secret::generate(), |access| access.password)
    }

    pub fn write_credentials(&self, url: &str, password: &Secret) -> Result<(), Error> {
        let access = Access { url: url.into(), password: password.clone() };
        self.write("access.json", &serde_json::json!(access).to_string())?;
        let password = password.expose();
        let clouds = format!(
            "clouds:
  nucleon:
    auth:
      auth_url: {url}/v3
      username: {ADMIN}
      password: \"{password}\"
      project_name: {ADMIN}
      user_domain_name: Default
      project_domain_name: Default
    identity_api_version: 3
    region_name: RegionOne
"
        );
        let openrc = format!(
            "unset OS_CLOUD OS_AUTH_TYPE OS_PROJECT_ID OS_USER_DOMAIN_ID OS_PROJECT_DOMAIN_ID
export OS_AUTH_URL={url}/v3 OS_IDENTITY_API_VERSION=3 OS_REGION_NAME=RegionOne
export OS_USERNAME={ADMIN} OS_PASSWORD={password} OS_PROJECT_NAME={ADMIN}
export OS_USER_DOMAIN_NAME=Default OS_PROJECT_DOMAIN_NAME=Default
"
        );
        self.write("clouds.yaml", &clouds)?;
        self.write("openrc", &openrc).map(drop)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.path(name);
        let file =
            OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&path);
        file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(file_error(&path))?;
        Ok(path)
    }
}

/// Quotes a path as it would be typed at a shell.
pub fn shell_quote(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

pub fn file_error(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |error| Error::File(path.into(), error)
}
