//! Turns notifications into oslo.messaging's messages, one for each driver and topic.

use serde::Serialize;
use serde_json::{Map, Value};
use uuid::Uuid;

use super::{Notification, context};
use crate::config::notifications::MessageFormat;
use crate::model::{Event, Fork, Publication};
use crate::rest::Call;

/// The log hides the value of any member whose name has one of these words. Users choose the names
/// in a port's `binding:profile`.
const SECRET_WORDS: [&str; 5] = ["password", "passphrase", "private_key", "secret", "token"];

/// A message as the driver `log` writes it.
#[derive(Clone, Copy, Serialize)]
struct Message<'a> {
    message_id: Uuid,
    publisher_id: &'a str,
    event_type: &'a str,
    priority: &'a str,
    payload: &'a Value,
    timestamp: &'a str,
}

/// A message as it goes to RabbitMQ.
#[derive(Serialize)]
struct Published<'a> {
    #[serde(flatten)]
    message: Message<'a>,
    /// A listener skips a message whose unique id it has just seen.
    _unique_id: String,
    #[serde(flatten)]
    context: &'a Map<String, Value>,
}

/// Puts notifications in the outbox, if the fork is to raise any.
pub fn raise(notifications: Vec<Notification>, fork: &mut Fork, call: &Call) {
    let Some(notifying) = fork.notifying else { return };
    let (config, raised_at) = (&call.config.notifications, fork.now());
    let timestamp = &notifying.at.strftime("%Y-%m-%d %H:%M:%S%.6f").to_string();
    let context =
        &context::members(&call.caller, fork.request, notifying.global_request, timestamp);
    for Notification { service, event_type, payload } in &notifications {
        let (message_id, publisher_id) = (fork.new_uuid(), &format!("{service}.{}", config.host));
        let message =
            Message { message_id, publisher_id, event_type, priority: "INFO", payload, timestamp };
        if config.is_logged {
            let message = to_json(Message { payload: &without_secrets(payload), ..message });
            fork.raise(Event::Log { message, raised_at });
        }
        let Some(rabbitmq) = &config.rabbitmq else { continue };
        for (format, key) in itertools::iproduct!(&rabbitmq.formats, &rabbitmq.routing_keys) {
            let _unique_id = fork.new_uuid().simple().to_string();
            fork.raise(Event::RabbitMq(Publication {
                routing_key: key.clone(),
                message: to_json(Published { message, _unique_id, context }),
                has_envelope: *format == MessageFormat::Enveloped,
                raised_at,
            }));
        }
    }
}

fn to_json(message: impl Serialize) -> String {
    serde_json::to_string(&message).expect("a message has text keys only")
}

fn without_secrets(value: &Value) -> Value {
    let member = |(name, value): (&String, &Value)| {
        let lower_case = name.to_lowercase();
        let is_secret = SECRET_WORDS.iter().any(|word| lower_case.contains(word));
        (name.clone(), if is_secret { "***".into() } else { without_secrets(value) })
    };
    match value {
        Value::Object(members) => members.iter().map(member).collect(),
        Value::Array(items) => items.iter().map(without_secrets).collect(),
        scalar => scalar.clone(),
    }
}
