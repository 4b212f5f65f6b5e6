//! A real RabbitMQ on loopback, and a port that stands for a broker that is down.

use std::fs;
use std::net::TcpListener;
use std::process::Command;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use lapin::options::{BasicGetOptions, QueueDeclareOptions};
use lapin::types::FieldTable;
use lapin::{Channel, Connection};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::{Pki, eventually, output, source};

/// A broker needs four ports in a row, and has its TLS listener on a fifth.
const PORTS: u16 = 5;

pub struct RabbitMq {
    pub port: u16,
    pub tls_port: u16,
    /// The CA of the TLS listener, which admits only clients with a certificate from that CA.
    pub pki: Pki,
    dir: TempDir,
    runtime: Runtime,
}

impl RabbitMq {
    /// `settings` are lines of `rabbitmq.conf`.
    pub fn start(settings: &str) -> Self {
        // These ports are below those that the kernel hands out, so they stay free in a restart.
        static NEXT_PORT: AtomicU16 = AtomicU16::new(27_050);
        let is_free = |port| TcpListener::bind(("127.0.0.1", port)).is_ok();
        let mut firsts = (0..10).map(|_| NEXT_PORT.fetch_add(PORTS, Relaxed));
        let port = firsts.find(|&first| (first..first + PORTS).all(is_free)).unwrap();
        let (pki, dir, tls_port) = (Pki::new(), TempDir::new().unwrap(), port + PORTS - 1);
        let files = ["ssl_options.cacertfile", "ssl_options.certfile", "ssl_options.keyfile"];
        let tls = format!(
            "listeners.ssl.default = 127.0.0.1:{tls_port}\nssl_options.verify = verify_peer\n\
             ssl_options.fail_if_no_peer_cert = true\n{}",
            pki.options(files)
        );
        fs::write(dir.path().join("extra.conf"), tls + settings + "\n").unwrap();
        let broker = Self { port, tls_port, pki, dir, runtime: Runtime::new().unwrap() };
        broker.start_again();
        broker
    }

    fn script(&self, verb: &str) -> Command {
        let mut command = Command::new(source("tests/conformance/rabbitmq.sh"));
        command.arg(verb).arg(self.dir.path());
        command
    }

    pub fn start_again(&self) {
        output(self.script("start").arg(self.port.to_string()));
    }

    pub fn stop(&self) {
        output(&mut self.script("stop"));
    }

    /// Runs `rabbitmqctl`.
    pub fn control(&self, line: &str) -> String {
        output(self.script("ctl").arg(self.port.to_string()).args(line.split_whitespace()))
    }

    fn on_channel<T>(&self, job: impl AsyncFnOnce(Channel) -> T) -> T {
        self.runtime.block_on(async {
            let url = format!("amqp://127.0.0.1:{}", self.port);
            let connection = Connection::connect(&url, Default::default()).await.unwrap();
            job(connection.create_channel().await.unwrap()).await
        })
    }

    /// Declares a durable queue, and fails if the queue exists with other arguments.
    pub fn declare_durable_queue(&self, name: &str, arguments: FieldTable) {
        let options = QueueDeclareOptions { durable: true, ..Default::default() };
        self.on_channel(async |it| it.queue_declare(name.into(), options, arguments).await)
            .unwrap();
    }

    pub fn delete_queue(&self, name: &str) {
        self.on_channel(async |it| it.queue_delete(name.into(), Default::default()).await).unwrap();
    }

    /// Takes the JSON messages that are in a queue now. A missing queue has none.
    pub fn drain(&self, queue: &str) -> Vec<Value> {
        self.on_channel(async |channel| {
            let (mut all, options) = (Vec::new(), BasicGetOptions { no_ack: true });
            while let Ok(Some(message)) = channel.basic_get(queue.into(), options).await {
                let content_type = message.properties.content_type().as_ref().unwrap();
                assert_eq!(content_type.as_str(), "application/json");
                all.push(serde_json::from_slice(&message.data).unwrap());
            }
            all
        })
    }

    /// Takes a queue's messages, until at least `count` have come.
    #[track_caller]
    pub fn take(&self, queue: &str, count: usize) -> Vec<Value> {
        let mut all = Vec::new();
        eventually(&format!("{queue} has had {count} messages"), || {
            all.extend(self.drain(queue));
            all.len() >= count
        });
        all
    }
}

impl Drop for RabbitMq {
    fn drop(&mut self) {
        _ = self.script("stop").status();
    }
}

/// Returns a loopback port on which each connection is closed at once.
pub fn dead_broker_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    port
}
