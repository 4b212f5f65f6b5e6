//! Nova's event endpoint, on loopback.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use serde_json::Value;
use tokio::runtime::Runtime;

use super::{eventually, id, text};

type Judge = Box<dyn Fn(&[Value], &HeaderMap) -> u16 + Send>;

struct Inbox {
    judge: Judge,
    accepted: Vec<Value>,
    refusals: usize,
}

pub struct Nova {
    pub url: String,
    inbox: Arc<Mutex<Inbox>>,
    _runtime: Runtime,
}

/// Serves on a free port of loopback until the runtime is dropped.
pub fn serve(router: Router) -> (String, Runtime) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    runtime.spawn(axum::serve(listener, router).into_future());
    (url, runtime)
}

impl Nova {
    pub fn start() -> Self {
        let inbox = Arc::new(Mutex::new(Inbox {
            judge: Box::new(|_, _| 200),
            accepted: Vec::new(),
            refusals: 0,
        }));
        let router = Router::new().route("/v2.1/os-server-external-events", post(receive));
        let (url, runtime) = serve(router.with_state(inbox.clone()));
        Self { url: format!("{url}/v2.1"), inbox, _runtime: runtime }
    }

    /// From now on, `judge` gives the status for each batch.
    pub fn answer(&self, judge: impl Fn(&[Value], &HeaderMap) -> u16 + Send + 'static) {
        self.inbox.lock().unwrap().judge = Box::new(judge);
    }

    pub fn refusals(&self) -> usize {
        self.inbox.lock().unwrap().refusals
    }

    /// The accepted events about a port.
    pub fn events(&self, port: &Value) -> Vec<Value> {
        self.inbox
            .lock()
            .unwrap()
            .accepted
            .iter()
            .filter(|event| event["tag"] == id(port))
            .cloned()
            .collect()
    }

    /// Waits for that many events about a port, and asserts their names, less `network-`.
    #[track_caller]
    pub fn expect(&self, port: &Value, names: &[&str]) {
        eventually(&format!("Nova has had {names:?}"), || self.events(port).len() >= names.len());
        let events = self.events(port);
        assert_eq!(
            Vec::from_iter(events.iter().map(|event| &text(&event["name"])["network-".len()..])),
            names
        );
    }
}

async fn receive(
    State(inbox): State<Arc<Mutex<Inbox>>>,
    headers: HeaderMap,
    body: String,
) -> StatusCode {
    let body: Value = serde_json::from_str(&body).unwrap();
    let (events, mut inbox) = (body["events"].as_array().unwrap(), inbox.lock().unwrap());
    let status = StatusCode::from_u16((inbox.judge)(events, &headers)).unwrap();
    if status.is_success() {
        inbox.accepted.extend(events.iter().cloned());
    } else {
        inbox.refusals += 1;
    }
    status
}
