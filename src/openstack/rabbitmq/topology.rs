//! Declares the exchange and a topic's queue. RabbitMQ refuses a declaration that differs from an
//! earlier one, so these match what oslo.messaging declares for a notifier and for a listener.

use lapin::options::{ExchangeDeclareOptions, QueueDeclareOptions};
use lapin::protocol::{AMQPErrorKind, AMQPSoftError};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, Connection, ErrorKind, ExchangeKind, Result};

use crate::config::notifications::{QueueType, RabbitMq};

/// Whether a declaration may create what it names.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Create,
    /// The declaration only fails if what it names is missing.
    Passive,
}

/// Opens a channel on which messages for one routing key can be published and confirmed. The queue
/// keeps those messages until a listener starts.
pub async fn open_channel(
    connection: &Connection,
    config: &RabbitMq,
    routing_key: &str,
) -> Result<Channel> {
    let channel = connection.create_channel().await?;
    channel.confirm_select(Default::default()).await?;
    declare_exchange(&channel, config, Mode::Create).await?;
    declare_queue(&channel, config, routing_key, Mode::Create).await?;
    let (queue, exchange) = (routing_key.into(), config.exchange.as_str().into());
    let (options, arguments) = Default::default();
    channel.queue_bind(queue, exchange, routing_key.into(), options, arguments).await?;
    Ok(channel)
}

/// Fails if the exchange or the queue exists with other properties than ours. Creates nothing.
pub async fn check(connection: &Connection, config: &RabbitMq, routing_key: &str) -> Result<()> {
    // The broker closes a channel on which it has refused anything, so each check has its own.
    let channel = connection.create_channel().await?;
    if exists(declare_exchange(&channel, config, Mode::Passive).await)? {
        declare_exchange(&channel, config, Mode::Create).await?;
    }
    let channel = connection.create_channel().await?;
    if exists(declare_queue(&channel, config, routing_key, Mode::Passive).await)? {
        declare_queue(&channel, config, routing_key, Mode::Create).await?;
    }
    Ok(())
}

fn exists(passive_declaration: Result<()>) -> Result<bool> {
    let Err(error) = passive_declaration else { return Ok(true) };
    let not_found = AMQPErrorKind::Soft(AMQPSoftError::NOTFOUND);
    match error.kind() {
        ErrorKind::ProtocolError(refusal) if *refusal.kind() == not_found => Ok(false),
        _ => Err(error),
    }
}

async fn declare_exchange(channel: &Channel, config: &RabbitMq, mode: Mode) -> Result<()> {
    let options = ExchangeDeclareOptions {
        passive: mode == Mode::Passive,
        durable: config.is_durable,
        auto_delete: config.is_auto_deleted,
        ..Default::default()
    };
    let name = config.exchange.as_str().into();
    channel.exchange_declare(name, ExchangeKind::Topic, options, FieldTable::default()).await
}

async fn declare_queue(channel: &Channel, config: &RabbitMq, name: &str, mode: Mode) -> Result<()> {
    let options = QueueDeclareOptions {
        passive: mode == Mode::Passive,
        durable: config.is_durable,
        auto_delete: config.is_auto_deleted,
        ..Default::default()
    };
    channel.queue_declare(name.into(), options, queue_arguments(config.queue_type)).await.map(drop)
}

fn queue_arguments(queue_type: QueueType) -> FieldTable {
    let mut arguments = FieldTable::default();
    let text = |text: &str| AMQPValue::LongString(text.into());
    match queue_type {
        QueueType::Classic => {}
        QueueType::Mirrored => _ = arguments.insert("x-ha-policy".into(), text("all")),
        QueueType::Quorum { delivery_limit, max_memory_length, max_memory_bytes } => {
            arguments.insert("x-queue-type".into(), text("quorum"));
            let limits = [
                ("x-delivery-limit", delivery_limit),
                ("x-max-in-memory-length", max_memory_length),
                ("x-max-in-memory-bytes", max_memory_bytes),
            ];
            for (name, limit) in limits.into_iter().filter(|(_, limit)| *limit != 0) {
                arguments.insert(name.into(), AMQPValue::LongLongInt(limit.into()));
            }
        }
    }
    arguments
}
