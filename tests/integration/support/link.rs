//! A link between the server and a Unix socket, which a test can cut and listen in on.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

#[derive(Default)]
struct State {
    is_cut: bool,
    streams: Vec<UnixStream>,
    /// What the server has sent on each connection.
    sent: Vec<Vec<u8>>,
}

pub struct Link {
    pub socket: PathBuf,
    state: Arc<Mutex<State>>,
}

impl Link {
    pub fn to(target: &Path) -> Self {
        let (socket, target) = (target.with_extension("link"), target.to_owned());
        let (listener, state) =
            (UnixListener::bind(&socket).unwrap(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = shared.lock().unwrap();
                let Some(far) = UnixStream::connect(&target).ok().filter(|_| !state.is_cut) else {
                    continue;
                };
                let (index, shared) = (state.sent.len(), shared.clone());
                state.sent.push(Vec::new());
                state.streams.push(near.try_clone().unwrap());
                pump(&near, &far, move |bytes| shared.lock().unwrap().sent[index].extend(bytes));
                pump(&far, &near, |_| {});
            }
        });
        Self { socket, state }
    }

    pub fn cut(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_cut = true;
        state.streams.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }

    pub fn mend(&self) {
        self.state.lock().unwrap().is_cut = false;
    }

    /// The transactions so far that write anything but NB_Global, each as its operations.
    pub fn writes(&self) -> Vec<Vec<Value>> {
        let sent = self.state.lock().unwrap().sent.clone();
        let messages = sent
            .iter()
            .flat_map(|bytes| serde_json::Deserializer::from_slice(bytes).into_iter::<Value>());
        let transactions =
            messages.map_while(Result::ok).filter(|message| message["method"] == "transact");
        let is_write = |operation: &Value| {
            operation["table"].as_str().is_some_and(|table| table != "NB_Global")
                && operation["op"] != "wait"
        };
        let writes = |message: Value| {
            message["params"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|op| is_write(op))
                .cloned()
                .collect()
        };
        transactions.map(writes).filter(|operations: &Vec<Value>| !operations.is_empty()).collect()
    }
}

fn pump(from: &UnixStream, to: &UnixStream, mut record: impl FnMut(&[u8]) + Send + 'static) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    thread::spawn(move || {
        let mut buffer = [0; 16_384];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            record(&buffer[..count]);
            if to.write_all(&buffer[..count]).is_err() {
                break;
            }
        }
        _ = to.shutdown(Shutdown::Both);
    });
}
