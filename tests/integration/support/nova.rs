//! Nova's event endpoint, on loopback.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{eventually, id, text};

type Judge = Box<dyn Fn(&[Value], &HeaderMap) -> u16 + Send>;

struct Inbox {
    judge: Judge,
    /// Set while a proxy answers in Nova's place.
    page: Option<&'static str>,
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
            page: None,
            accepted: Vec::new(),
            refusals: 0,
        }));
        let router = Router::new().route("/v2.1/os-server-external-events", post(receive));
        let (url, runtime) = serve(router.with_state(inbox.clone()));
        Self { url: format!("{url}/v2.1"), inbox, _runtime: runtime }
    }

    /// From now on, `judge` gives the status for each batch.
    pub fn answer(&self, judge: impl Fn(&[Value], &HeaderMap) -> u16 + Send + 'static) {
        let mut inbox = self.inbox.lock().unwrap();
        (inbox.judge, inbox.page) = (Box::new(judge), None);
    }

    /// From now on, something in front of Nova answers every request with this status and page.
    pub fn intercept(&self, status: u16, page: &'static str) {
        let mut inbox = self.inbox.lock().unwrap();
        inbox.judge = Box::new(move |_, _| status);
        inbox.page = Some(page);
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
) -> (StatusCode, String) {
    let body: Value = serde_json::from_str(&body).unwrap();
    let (events, mut inbox) = (body["events"].as_array().unwrap(), inbox.lock().unwrap());
    let status = StatusCode::from_u16((inbox.judge)(events, &headers)).unwrap();
    if status.is_success() && inbox.page.is_none() {
        inbox.accepted.extend(events.iter().cloned());
        return (status, body.to_string());
    }
    inbox.refusals += 1;
    (status, inbox.page.map_or_else(|| fault(status.as_u16()).to_string(), Into::into))
}

/// The body of one of Nova's errors.
pub fn fault(status: u16) -> Value {
    let name = match status {
        400 => "badRequest",
        404 => "itemNotFound",
        _ => "computeFault",
    };
    json!({name: {"code": status, "message": "It went wrong."}})
}
