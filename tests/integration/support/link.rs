//! A link between a server and some Unix sockets, which a test can break and listen in on.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use serde_json::Value;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Open,
    Cut,
    /// Everything waits, even a close, and arrives when the link is mended.
    Stalled,
    /// Like `Stalled`, from the next message of the server's that has this text.
    StallingAt(&'static str),
    /// Each transaction runs twice, and only the second is answered, as a raft election can have it.
    Repeating,
    Dropped,
}

#[derive(Default)]
struct State {
    mode: Mode,
    streams: HashMap<usize, UnixStream>,
    /// What the server has sent on each connection.
    sent: Vec<Vec<u8>>,
    /// What it has been sent, on them all.
    heard: Vec<u8>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

pub struct Link {
    pub sockets: Vec<PathBuf>,
    shared: Arc<Shared>,
}

impl Link {
    /// Takes each socket to listen on, with the one that it leads to.
    pub fn new(ends: impl IntoIterator<Item = (PathBuf, PathBuf)>) -> Self {
        let mut link = Self { sockets: Vec::new(), shared: Arc::default() };
        for (socket, target) in ends {
            let (listener, shared) = (UnixListener::bind(&socket).unwrap(), link.shared.clone());
            link.sockets.push(socket);
            thread::spawn(move || {
                for near in listener.incoming().flatten() {
                    let mut state = shared.state();
                    match (state.mode, UnixStream::connect(&target)) {
                        (Mode::Dropped, _) => return,
                        (Mode::Cut, _) | (_, Err(_)) => {}
                        (_, Ok(far)) => {
                            let index = state.sent.len();
                            state.sent.push(Vec::new());
                            state.streams.insert(index, near.try_clone().unwrap());
                            shared.pump(&near, &far, Some(index));
                            shared.pump(&far, &near, None);
                        }
                    }
                }
            });
        }
        link
    }

    /// As an OVN connection option.
    pub fn remotes(&self) -> String {
        Vec::from_iter(self.sockets.iter().map(|socket| format!("unix:{}", socket.display())))
            .join(",")
    }

    pub fn cut(&self) {
        self.set(Mode::Cut);
    }

    pub fn stall(&self) {
        self.set(Mode::Stalled);
    }

    /// Stalls at the next write to OVN.
    pub fn delay(&self) {
        self.stall_at("nucleon:stamp");
    }

    pub fn stall_at(&self, text: &'static str) {
        self.set(Mode::StallingAt(text));
    }

    pub fn repeat(&self) {
        self.set(Mode::Repeating);
    }

    pub fn mend(&self) {
        self.set(Mode::Open);
    }

    fn set(&self, mode: Mode) {
        let mut state = self.shared.state();
        state.mode = mode;
        if matches!(mode, Mode::Cut | Mode::Dropped) {
            state.streams.drain().for_each(|(_, stream)| drop(stream.shutdown(Shutdown::Both)));
        }
        self.shared.changed.notify_all();
    }

    /// How often the server has sent `text`, whether or not it has arrived.
    pub fn count(&self, text: &str) -> usize {
        self.shared
            .state()
            .sent
            .iter()
            .map(|bytes| String::from_utf8_lossy(bytes).matches(text).count())
            .sum()
    }

    /// How many it has carried, open or closed.
    pub fn connections(&self) -> usize {
        self.shared.state().sent.len()
    }

    pub fn has_heard(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.shared.state().heard).contains(text)
    }

    /// The transactions so far that write anything but NB_Global, each as its operations.
    pub fn writes(&self) -> Vec<Vec<Value>> {
        let sent = self.shared.state().sent.clone();
        let messages = sent.iter().flat_map(|bytes| {
            serde_json::Deserializer::from_slice(bytes).into_iter::<Value>().map_while(Result::ok)
        });
        let transactions = messages.filter(|message| message["method"] == "transact");
        let is_write = |operation: &&Value| {
            operation["table"].as_str().is_some_and(|table| table != "NB_Global")
                && operation["op"] != "wait"
        };
        let writes = |message: Value| {
            message["params"].as_array().unwrap().iter().filter(is_write).cloned().collect()
        };
        transactions.map(writes).filter(|operations: &Vec<Value>| !operations.is_empty()).collect()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.set(Mode::Dropped);
        self.sockets.iter().for_each(|socket| drop(UnixStream::connect(socket)));
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Copies one way. `index` is given for the way from the server.
    fn pump(self: &Arc<Self>, from: &UnixStream, to: &UnixStream, index: Option<usize>) {
        let (mut from, mut to, shared) =
            (from.try_clone().unwrap(), to.try_clone().unwrap(), self.clone());
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let count = from.read(&mut buffer).unwrap_or(0);
                let (mut bytes, mut state) = (buffer[..count].to_vec(), shared.state());
                match index {
                    Some(index) => state.sent[index].extend(&bytes),
                    None => state.heard.extend(&bytes),
                }
                if let Mode::StallingAt(text) = state.mode
                    && index.is_some()
                    && String::from_utf8_lossy(&bytes).contains(text)
                {
                    state.mode = Mode::Stalled;
                }
                let mode = shared
                    .changed
                    .wait_while(state, |state| state.mode == Mode::Stalled)
                    .unwrap()
                    .mode;
                if mode == Mode::Repeating
                    && let Ok(mut copy) = serde_json::from_slice::<Value>(&bytes)
                    && copy["method"] == "transact"
                {
                    copy["id"] = "unheard".into();
                    bytes.splice(..0, copy.to_string().into_bytes());
                }
                if count == 0 || to.write_all(&bytes).is_err() {
                    break;
                }
            }
            // What was delayed must still be read, so the far end hears of the close only after it.
            _ = to.shutdown(if index.is_some() { Shutdown::Write } else { Shutdown::Both });
            index.map(|index| shared.state().streams.remove(&index))
        });
    }
}
