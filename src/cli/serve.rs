//! The `nucleon serve` command.

use super::reload::{self, Hangups, Settings};
use super::{Result, ServerOptions, supervision};
use crate::api::{Server, termination};

pub async fn run(options: ServerOptions) -> Result {
    let (stop, hangups, config) = (termination()?, Hangups::new()?, options.clone().load()?);
    config.log.init();
    let (mut settings, running) = (Settings::new(&config.log, &config.review), config.clone());
    let server = Server::start(config).await?;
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
