//! The `nucleon serve` command.

use std::time::Duration;

use tokio::runtime::Handle;

use super::reload::{self, Hangups, Settings};
use super::{Result, ServerOptions, supervision};
use crate::api::{Server, termination};

const WAKE_INTERVAL: Duration = Duration::from_millis(20);

pub async fn run(options: ServerOptions) -> Result {
    let (stop, hangups, config) = (termination()?, Hangups::new()?, options.clone().load()?);
    config.log.init();
    let (mut settings, running) = (Settings::new(&config.log, &config.review), config.clone());
    let server = Server::start(config).await?;
    keep_sockets_polled()?;
    let rules = server.rules();
    let reload = || {
        let reading = options.clone().load();
        settings.apply(reading.as_ref().map(|new| (&new.log, &new.review)));
        if let Ok(new) = &reading {
            rules.reload(&new.policy);
        }
        reload::check_certificates(&running);
    };
    tokio::select! {
        () = server.run(supervision::until(stop)) => Ok(()),
        never = hangups.for_each(reload) => match never {},
    }
}

/// Wakes an idle thread of the runtime now and then. Tokio has one thread poll the sockets, and if
/// that thread takes up a long computation, the sleeping threads leave every request waiting.
fn keep_sockets_polled() -> std::io::Result<()> {
    let runtime = Handle::current();
    let wake = move || {
        loop {
            std::thread::sleep(WAKE_INTERVAL);
            runtime.spawn(async {});
        }
    };
    std::thread::Builder::new().name("waker".into()).spawn(wake).map(drop)
}
