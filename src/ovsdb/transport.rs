//! Messages over one socket, and the probe that notices a silent peer.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::Duration;

use bytes::{BufMut, Bytes, BytesMut};
use serde::Serialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, split};
use tokio::net::{TcpStream, UnixStream};
use tokio::time::{Instant, sleep_until};

use super::Error;
use super::frame::Framer;
use crate::net::{Connector, Stream};
use crate::types::Remote;

const PROBE_AFTER: Duration = Duration::from_secs(5);
/// How long to wait for a probe's answer. The server has one thread, and a large transaction or
/// dump keeps that thread busy for seconds.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const READ_SIZE: usize = 16 * 1024;
/// The size of `sockaddr_un.sun_path`, less its terminator.
const MAX_SOCKET_PATH: usize = 107;

pub struct Transport {
    reader: Box<dyn AsyncRead + Send + Sync + Unpin>,
    writer: Box<dyn AsyncWrite + Send + Sync + Unpin>,
    framer: Framer,
    unsent: BytesMut,
    deadline: Instant,
    probing: bool,
}

impl Transport {
    pub async fn connect(remote: &Remote, tls: Option<&Connector>) -> io::Result<Self> {
        match remote {
            Remote::Unix(path) => Ok(Self::over(connect_unix(path).await?)),
            Remote::Tcp(address) => Ok(Self::over(connect_tcp(address).await?)),
            Remote::Ssl(address) => {
                let tls = tls.ok_or_else(|| io::Error::other("no certificate is configured"))?;
                Ok(Self::over(tls.connect(connect_tcp(address).await?).await?))
            }
        }
    }

    fn over(stream: impl Stream) -> Self {
        let (reader, writer) = split(stream);
        Self {
            reader: Box::new(reader),
            writer: Box::new(writer),
            framer: Framer::default(),
            unsent: BytesMut::new(),
            deadline: Instant::now() + PROBE_AFTER,
            probing: false,
        }
    }

    /// Queues a message, which is sent during [`Self::receive`].
    pub fn send(&mut self, message: &impl Serialize) -> Result<(), Error> {
        Ok(serde_json::to_writer((&mut self.unsent).writer(), message)?)
    }

    /// Returns the next message. Reading and writing go on together, because the server stops
    /// reading from a client that does not read. A probe gets `patience` as further time for its
    /// answer. This method is cancel safe.
    pub async fn receive(&mut self, patience: Duration) -> Result<Bytes, Error> {
        loop {
            if let Some(message) = self.framer.take()? {
                return Ok(message);
            }
            self.framer.buffer.reserve(READ_SIZE);
            tokio::select! {
                // The timer is polled last: if this process was the one that stalled, the answer is
                // already waiting to be read.
                biased;
                written = self.writer.write_buf(&mut self.unsent), if !self.unsent.is_empty() => {
                    written?;
                }
                read = self.reader.read_buf(&mut self.framer.buffer) => {
                    if read? == 0 {
                        return Err(Error::Closed);
                    }
                    (self.probing, self.deadline) = (false, Instant::now() + PROBE_AFTER);
                }
                () = sleep_until(self.deadline) => {
                    if self.probing {
                        return Err(Error::Timeout);
                    }
                    (self.probing, self.deadline) = (true, Instant::now() + PROBE_TIMEOUT + patience);
                    self.send(&json!({"id": "probe", "method": "echo", "params": []}))?;
                }
            }
        }
    }
}

async fn connect_tcp(address: &str) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Connects to a Unix socket. A path that is too long for a socket address is reached through its
/// folder's file descriptor.
async fn connect_unix(path: &Path) -> io::Result<UnixStream> {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) if path.as_os_str().len() > MAX_SOCKET_PATH => {
            let folder = File::open(folder)?;
            let short = Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(name);
            UnixStream::connect(short).await
        }
        _ => UnixStream::connect(path).await,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_busy_server_gets_as_much_further_time_as_is_asked_for() {
        let (ours, mut theirs) = tokio::io::duplex(1024);
        let mut link = Transport::over(ours);
        let answer = async {
            tokio::time::sleep(Duration::from_secs(40)).await;
            theirs.write_all(b"{}").await
        };
        let (received, _) = tokio::join!(link.receive(Duration::from_secs(30)), answer);
        assert_eq!(received.unwrap(), "{}");
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_server_is_probed_and_then_given_up() {
        let (ours, mut theirs) = tokio::io::duplex(1024);
        let mut link = Transport::over(ours);
        assert!(matches!(link.receive(Duration::ZERO).await, Err(Error::Timeout)));
        drop(link);
        let mut sent = String::new();
        theirs.read_to_string(&mut sent).await.unwrap();
        assert_eq!(sent, r#"{"id":"probe","method":"echo","params":[]}"#);
    }
}
