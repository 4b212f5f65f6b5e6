//! Opens a connection to one broker.

use std::io;
use std::time::Duration;

use lapin::tcp::AMQPUriTcpExt;
use lapin::uri::{
    AMQPAuthority, AMQPQueryString, AMQPScheme, AMQPUri, AMQPUserInfo, SASLMechanism,
};
use lapin::{Connection, ConnectionProperties};
use tokio::time::timeout;

use super::Error;
use crate::config::Broker;
use crate::config::notifications::{LoginMethod, RabbitMq};
use crate::net;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Connects and logs in. The TLS files are read each time, so a renewed certificate is used.
pub async fn open(config: &RabbitMq, broker: &Broker) -> Result<Connection, Error> {
    let open = async {
        let tls = config.tls.clone();
        let runtime = lapin::runtime::default_runtime()?;
        let properties = ConnectionProperties::default().with_connection_name("nucleon".into());
        // lapin's own TLS would trust the system's CAs as well as the configured CA.
        let connect = async move |uri: AMQPUri, runtime| {
            let socket = uri.connect_with_config_async(Default::default(), &runtime).await?;
            let Some(files) = &tls else { return Ok(socket) };
            Ok(socket.into_native_tls(net::amqp_connector(files)?, &uri.authority.host).await?)
        };
        Connection::connector(uri(config, broker), runtime, connect, properties).await
    };
    let timed_out = |_| Err(io::Error::from(io::ErrorKind::TimedOut).into());
    let outcome = timeout(CONNECT_TIMEOUT, open).await.unwrap_or_else(timed_out);
    outcome.map_err(|cause| Error::Connect(broker.to_string(), cause))
}

fn uri(config: &RabbitMq, Broker { host, port, user, password }: &Broker) -> AMQPUri {
    let userinfo = AMQPUserInfo { username: user.clone(), password: password.expose().into() };
    let mechanism = match config.login_method {
        LoginMethod::Plain => SASLMechanism::Plain,
        LoginMethod::Amqplain => SASLMechanism::AMQPlain,
        LoginMethod::External => SASLMechanism::External,
        LoginMethod::RabbitCrDemo => SASLMechanism::RabbitCrDemo,
    };
    AMQPUri {
        scheme: AMQPScheme::AMQP,
        authority: AMQPAuthority { userinfo, host: host.clone(), port: *port },
        vhost: config.virtual_host.clone(),
        query: AMQPQueryString {
            heartbeat: Some(config.heartbeat_timeout),
            auth_mechanism: Some(mechanism),
            ..AMQPQueryString::default()
        },
    }
}
