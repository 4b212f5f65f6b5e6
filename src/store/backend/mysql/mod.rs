//! MariaDB and MySQL, alone or in a Galera cluster: a store that several API servers share.
//!
//! The name of every table starts with `nucleon_`, so a store can stand in Neutron's database.
//! [`transactions`] explains how commits stay in one order when each node has its own row locks.

mod dialect;
mod documents;
mod driver;
mod errors;
mod neutron;
mod operations;
mod polling;
mod schema;
mod settings;
mod transactions;
mod write_queue;

use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use openssl::pkey::PKey;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use uuid::Uuid;

use super::{Backend, Error, IDLE_LIMIT, Notifications, Operations};
use crate::config::{MysqlServer, TlsMode};
use driver::MysqlDriver;
pub use errors::classify;
pub use neutron::NeutronDatabase;

pub const CONNECTION_ADVICE: &str = "See that MariaDB or MySQL runs, and that [database] \
    connection has its host, database, user and password.";

pub struct Mysql {
    server: MysqlServer,
    /// The name of this process in the write queue.
    writer: Uuid,
}

impl Mysql {
    pub fn new(server: &MysqlServer) -> Self {
        Self { server: server.clone(), writer: Uuid::new_v4() }
    }

    async fn driver(&self, timeout: Duration) -> Result<MysqlDriver, Error> {
        MysqlDriver::connect(&options(&self.server)?, self.writer, timeout).await
    }
}

#[async_trait]
impl Backend for Mysql {
    fn name(&self) -> String {
        let MysqlServer { database, host, socket, .. } = &self.server;
        let socket = socket.as_ref().map(|socket| socket.display().to_string());
        format!("the database {database} on {}", socket.as_ref().unwrap_or(host))
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn connect(&self, timeout: Duration) -> Result<Box<dyn Operations>, Error> {
        Ok(Box::new(self.driver(timeout).await?))
    }

    async fn listen(&self, channels: Notifications) {
        polling::poll(self, channels).await;
    }

    fn is_idle_timeout(&self, error: &Error, age: Duration) -> bool {
        age >= IDLE_LIMIT && errors::is_disconnection(error)
    }
}

/// Each connection gets new options, because options cache the TLS files, which may be replaced.
fn options(server: &MysqlServer) -> Result<MySqlConnectOptions, Error> {
    let mut options = MySqlConnectOptions::new()
        .host(&server.host)
        .port(server.port)
        .username(&server.user)
        .database(&server.database)
        .collation("utf8mb4_bin")
        // The driver sets the whole SQL mode itself.
        .pipes_as_concat(false)
        .no_engine_substitution(false)
        .timezone(None)
        .ssl_mode(match server.tls {
            TlsMode::Disabled => MySqlSslMode::Disabled,
            TlsMode::Preferred => MySqlSslMode::Preferred,
            TlsMode::Required => MySqlSslMode::Required,
            TlsMode::VerifyCa => MySqlSslMode::VerifyCa,
            TlsMode::VerifyIdentity => MySqlSslMode::VerifyIdentity,
        });
    if let Some(password) = &server.password {
        options = options.password(password.expose());
    }
    if let Some(socket) = &server.socket {
        options = options.socket(socket);
    }
    if let Some(ca) = &server.ca {
        options = options.ssl_ca_from_pem(read(ca)?);
    }
    if let Some((certificate, key)) = server.certificate.as_ref().zip(server.key.as_ref()) {
        // sqlx takes a key only in PKCS#8 format, and MySQL's own tools write PKCS#1.
        let parsed = PKey::private_key_from_pem_passphrase(&read(key)?, b"");
        let pkcs8 = parsed.and_then(|key| key.private_key_to_pem_pkcs8());
        options = options
            .ssl_client_cert_from_pem(read(certificate)?)
            .ssl_client_key_from_pem(pkcs8.map_err(Error::cannot_open(key))?);
    }
    Ok(options)
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(file).map_err(Error::cannot_open(file))
}
