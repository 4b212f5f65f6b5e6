//! Publishes notifications to RabbitMQ, as oslo.messaging does.
//!
//! One connection serves every topic. Each topic has a channel of its own, because the broker
//! answers a fault with one queue by closing the channel.

mod connection;
mod topology;

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use lapin::options::BasicPublishOptions;
use lapin::{BasicProperties, Channel, Confirmation, Connection, ErrorKind};
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::config::{Broker, notifications};
use crate::model::Publication;
use crate::net;

/// How long a broker may take over one batch before the next broker is tried.
const BATCH_TIMEOUT: Duration = Duration::from_secs(30);
/// AMQP's delivery mode for a message that a durable queue writes to disk.
const PERSISTENT: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot connect to RabbitMQ at {0}")]
    Connect(String, #[source] lapin::Error),
    #[error("RabbitMQ failed on {0}")]
    Topic(String, #[source] lapin::Error),
    #[error("RabbitMQ did not take a message for {0}, whose queue is full, failing or gone")]
    Rejected(String),
    #[error("RabbitMQ did not confirm the messages for {0} in time")]
    Timeout(String),
}

impl Error {
    /// Whether the broker will never accept one of the messages, because of the message's size.
    pub fn is_too_large(&self) -> bool {
        let Self::Topic(_, cause) = self else { return false };
        let ErrorKind::ProtocolError(refusal) = cause.kind() else { return false };
        refusal.get_message().as_str().starts_with("PRECONDITION_FAILED - message size")
    }
}

pub struct RabbitMq {
    config: notifications::RabbitMq,
    cluster: Mutex<Cluster>,
}

#[derive(Default)]
struct Cluster {
    session: Option<Arc<Session>>,
    /// The index of the broker to try first, when a connection is next needed.
    next_broker: usize,
}

struct Session {
    connection: Connection,
    /// The idle channel of each routing key. A channel is taken out while it is in use.
    channels: Mutex<HashMap<String, Channel>>,
}

impl RabbitMq {
    /// Creates the client, which connects only once it has something to publish.
    pub fn new(config: &notifications::RabbitMq) -> Result<Self, net::Error> {
        config.tls.iter().try_for_each(net::check)?;
        Ok(Self { config: config.clone(), cluster: Mutex::default() })
    }

    /// Checks that a broker admits our account, and would accept our declarations.
    pub async fn probe(&self, broker: &Broker) -> Result<(), Error> {
        let connection = connection::open(&self.config, broker).await?;
        for key in &self.config.routing_keys {
            let check = timeout(BATCH_TIMEOUT, topology::check(&connection, &self.config, key));
            let outcome = check.await.map_err(|_| Error::Timeout(key.clone()))?;
            outcome.map_err(|cause| Error::Topic(key.clone(), cause))?;
        }
        _ = timeout(BATCH_TIMEOUT, connection.close(200, "".into())).await;
        Ok(())
    }

    /// Publishes messages that all have the routing key `key`, in order. Returns how many of the
    /// first messages the broker has confirmed, and the error that stopped the rest.
    pub async fn publish(
        &self,
        key: &str,
        messages: &[&Publication],
    ) -> (usize, Result<(), Error>) {
        let mut confirmed = 0;
        let outcome = async {
            let session = self.session().await?;
            let mut publish = pin!(self.publish_on(&session, key, messages, &mut confirmed));
            loop {
                if let Ok(outcome) = timeout(BATCH_TIMEOUT, &mut publish).await {
                    return outcome;
                }
                // A broker that is short of memory or disk stops reading, and later takes all that
                // it was sent. Publishing the messages again would only repeat them.
                if !session.connection.status().blocked() {
                    self.cluster.lock().await.session.take_if(|it| Arc::ptr_eq(it, &session));
                    return Err(Error::Timeout(key.into()));
                }
                tracing::warn!("RabbitMQ blocks publishers: see its memory and disk alarms");
            }
        };
        let outcome = outcome.await;
        (confirmed, outcome)
    }

    /// Returns the open connection, or else connects to the first broker that answers.
    async fn session(&self) -> Result<Arc<Session>, Error> {
        let mut cluster = self.cluster.lock().await;
        if let Some(session) = &cluster.session
            && session.connection.status().connected()
        {
            return Ok(session.clone());
        }
        cluster.session = None;
        let (brokers, mut attempts) = (&self.config.brokers, 0);
        loop {
            let broker = &brokers[cluster.next_broker];
            cluster.next_broker = (cluster.next_broker + 1) % brokers.len();
            attempts += 1;
            match connection::open(&self.config, broker).await {
                Ok(connection) => {
                    tracing::info!("connected to RabbitMQ at {broker}");
                    let session = Arc::new(Session { connection, channels: Mutex::default() });
                    return Ok(cluster.session.insert(session).clone());
                }
                Err(error) if attempts == brokers.len() => return Err(error),
                Err(_) => {}
            }
        }
    }

    async fn publish_on(
        &self,
        session: &Session,
        key: &str,
        messages: &[&Publication],
        confirmed: &mut usize,
    ) -> Result<(), Error> {
        let failed = |cause| Error::Topic(key.into(), cause);
        let idle = session.channels.lock().await.remove(key);
        let channel = match idle.filter(|channel| channel.status().connected()) {
            Some(channel) => channel,
            None => topology::open_channel(&session.connection, &self.config, key)
                .await
                .map_err(failed)?,
        };
        // Without `mandatory`, the broker would confirm a message that no queue has taken.
        let options = BasicPublishOptions { mandatory: true, ..Default::default() };
        let mut confirmations = Vec::new();
        for message in messages {
            let (exchange, body) = (self.config.exchange.as_str().into(), body(message));
            let sent = channel.basic_publish(exchange, key.into(), options, &body, properties());
            confirmations.push(sent.await);
            if confirmations.last().is_some_and(Result::is_err) {
                break;
            }
        }
        for confirmation in confirmations {
            match confirmation.map_err(failed)?.await.map_err(failed)? {
                Confirmation::Ack(None) => *confirmed += 1,
                _ => return Err(Error::Rejected(key.into())),
            }
        }
        // After a failure the channel is dropped, so the next attempt declares the queue again.
        session.channels.lock().await.insert(key.into(), channel);
        Ok(())
    }
}

fn body(Publication { message, has_envelope, .. }: &Publication) -> Vec<u8> {
    match has_envelope {
        true => json!({"oslo.version": "2.0", "oslo.message": message}).to_string().into(),
        false => message.clone().into(),
    }
}

fn properties() -> BasicProperties {
    BasicProperties::default()
        .with_content_type("application/json".into())
        .with_content_encoding("utf-8".into())
        .with_delivery_mode(PERSISTENT)
        .with_priority(0)
}
