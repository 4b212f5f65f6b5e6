//! Opens a PostgreSQL database as a store, and hears what other servers announce through it.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{Connection, PgConnection, query, query_scalar};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::line::Target;
use super::{Error, migrations, schema};
use crate::types::Secret;

pub const CHANNEL: &str = "nucleon";
/// The worker announces something every second.
const SILENCE: Duration = Duration::from_secs(3);
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
pub const TABLES: &str =
    "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";

pub async fn open(url: &Secret) -> Result<Target, Error> {
    let options = options(url)?;
    prepare(&options).await.map_err(|error| error.opening(describe(&options)))?;
    Ok(Target::Postgres(url.clone()))
}

/// What to call it, with no password.
pub fn describe(options: &PgConnectOptions) -> String {
    let socket = options.get_socket().map(|socket| socket.display().to_string());
    let name = options.get_database().unwrap_or(options.get_username());
    format!("the database {name} on {}", socket.as_deref().unwrap_or(options.get_host()))
}

/// Made anew for each connection: they cache the TLS files, which may have been replaced.
pub fn options(url: &Secret) -> Result<PgConnectOptions, Error> {
    let options: PgConnectOptions = url.expose().parse().map_err(|_| Error::Url)?;
    Ok(options.application_name("nucleon"))
}

/// A large commit's entry in the log is compressed while `head` is locked, so it asks for lz4 where
/// the server has it. The default, pglz, would be a third of PostgreSQL's work for that commit.
pub async fn connect(url: &Secret) -> Result<PgConnection, Error> {
    let mut connection = PgConnection::connect_with(&options(url)?).await?;
    let sql = "SELECT set_config(name, 'lz4', false) FROM pg_settings \
               WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)";
    query(sql).execute(&mut connection).await?;
    Ok(connection)
}

/// A standby answers reads as of an older commit, and no error would ever end that connection.
/// A primary becomes a standby only by a restart, so one check for each connection is enough.
pub async fn require_primary(connection: &mut PgConnection) -> Result<(), Error> {
    let is_standby = query_scalar("SELECT pg_is_in_recovery()").fetch_one(connection).await?;
    if is_standby { Err(Error::Standby) } else { Ok(()) }
}

async fn prepare(options: &PgConnectOptions) -> Result<(), Error> {
    let mut connection = timeout(CONNECT_DEADLINE, PgConnection::connect_with(options))
        .await
        .map_err(|_| Error::Silent)??;
    require_primary(&mut connection).await?;
    let encoding: String = query_scalar("SHOW server_encoding").fetch_one(&mut connection).await?;
    if !["UTF8", "SQL_ASCII"].contains(&encoding.as_str()) {
        return Err(Error::Encoding(encoding));
    }
    let mut transaction = connection.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
    // Of servers that start together, one migrates and the others find it done.
    query("SET LOCAL idle_in_transaction_session_timeout = '10s'")
        .execute(&mut *transaction)
        .await?;
    query("SELECT pg_advisory_xact_lock(hashtext('nucleon'))").execute(&mut *transaction).await?;
    if schema::exists(&query_scalar(TABLES).fetch_all(&mut *transaction).await?)? {
        schema::check_format(
            query_scalar("SELECT format FROM head").fetch_one(&mut *transaction).await?,
        )?;
    }
    let mut migrator = migrations::postgresql();
    migrator.set_locking(false).run(&mut *transaction).await.map_err(sqlx::Error::from)?;
    schema::first_head().execute(&mut *transaction).await?;
    Ok(transaction.commit().await?)
}

/// Passes on each commit's number, and the worker's announcements. Nothing depends on hearing
/// them all: they only shorten waits.
pub async fn listen(
    url: Secret,
    commits: watch::Sender<i64>,
    announcements: watch::Sender<Option<i64>>,
) {
    while !announcements.is_closed() {
        _ = hear(&url, &commits, &announcements).await;
        announcements.send_replace(None);
        sleep(Duration::from_millis(100)).await;
    }
}

/// Returns when the worker goes quiet, as it also seems to if this connection has died.
async fn hear(
    url: &Secret,
    commits: &watch::Sender<i64>,
    announcements: &watch::Sender<Option<i64>>,
) -> Option<()> {
    let pool = PgPoolOptions::new()
        .max_connections(1)
        .acquire_timeout(SILENCE)
        .max_lifetime(None)
        .idle_timeout(None);
    let mut listener =
        PgListener::connect_with(&pool.connect_lazy_with(options(url).ok()?)).await.ok()?;
    let mut deadline = Instant::now() + SILENCE;
    timeout_at(deadline, listener.listen(CHANNEL)).await.ok()?.ok()?;
    while !announcements.is_closed() {
        let notification = timeout_at(deadline, listener.recv()).await.ok()?.ok()?;
        match notification.payload().split_once(' ').unwrap_or_default() {
            ("commit", sequence) => _ = commits.send_replace(sequence.parse().ok()?),
            (_, applied) => {
                announcements.send_replace(applied.parse().ok());
                deadline = Instant::now() + SILENCE;
            }
        }
    }
    None
}
