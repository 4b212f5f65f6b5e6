//! An OpenFlow 1.3 connection on which a bridge reports only the removal of flows.
//!
//! An ovn-controller that starts removes every flow of the integration bridge, and an ovs-vswitchd
//! that stops closes the connection. So the agent notices both without polling.

use std::io;
use std::path::Path;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::Cookie;

const VERSION: u8 = 4;
const HELLO: u8 = 0;
const ERROR: u8 = 1;
const ECHO_REQUEST: u8 = 2;
const ECHO_REPLY: u8 = 3;
const FLOW_REMOVED: u8 = 11;
const SET_ASYNC: u8 = 28;
/// The body of `SET_ASYNC`: masks of reasons, each as master and as slave. They ask for no packets,
/// no port changes, and every flow removal.
const ONLY_REMOVALS: [u32; 6] = [0, 0, 0, 0, 0xf, 0xf];

pub struct RemovalMonitor(UnixStream);

impl RemovalMonitor {
    /// Connects to a bridge. Every removal that happens after this returns is reported.
    pub async fn connect(socket: &Path) -> io::Result<Self> {
        let mut monitor = Self(UnixStream::connect(socket).await?);
        monitor.send(HELLO, [0; 4], &[]).await?;
        monitor.send(SET_ASYNC, [0; 4], &ONLY_REMOVALS.map(u32::to_be_bytes).concat()).await?;
        monitor.send(ECHO_REQUEST, [0; 4], &[]).await?;
        while monitor.receive().await?.0 != ECHO_REPLY {}
        Ok(monitor)
    }

    /// Waits until a flow with this cookie is removed.
    pub async fn removal(&mut self, cookie: Cookie) -> io::Result<()> {
        loop {
            if let (FLOW_REMOVED, body) = self.receive().await?
                && body.starts_with(&cookie.0.to_be_bytes())
            {
                return Ok(());
            }
        }
    }

    async fn receive(&mut self) -> io::Result<(u8, Vec<u8>)> {
        let mut header = [0; 8];
        self.0.read_exact(&mut header).await?;
        let [_, kind, high, low, id @ ..] = header;
        let mut body =
            vec![0; usize::from(u16::from_be_bytes([high, low])).saturating_sub(header.len())];
        self.0.read_exact(&mut body).await?;
        match kind {
            ERROR => {
                return Err(io::Error::other(
                    "the bridge's protocols must include OpenFlow 1.3 and 1.4",
                ));
            }
            ECHO_REQUEST => self.send(ECHO_REPLY, id, &body).await?,
            _ => {}
        }
        Ok((kind, body))
    }

    async fn send(&mut self, kind: u8, id: [u8; 4], body: &[u8]) -> io::Result<()> {
        let length = u16::try_from(8 + body.len()).map_err(io::Error::other)?;
        self.0.write_all(&[&[VERSION, kind], &length.to_be_bytes()[..], &id, body].concat()).await
    }
}
