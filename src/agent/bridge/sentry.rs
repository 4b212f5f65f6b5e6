//! An OpenFlow 1.3 connection on which a bridge says only that flows have been removed.
//!
//! An ovn-controller that starts removes every flow of the integration bridge, and an
//! ovs-vswitchd that stops closes the connection. So neither takes polling to notice.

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
/// Masks of reasons, as master and as slave: no packets, no port changes, any removal.
const ONLY_REMOVALS: [u32; 6] = [0, 0, 0, 0, 0xf, 0xf];

pub struct Sentry(UnixStream);

impl Sentry {
    /// No removal after this returns is missed.
    pub async fn post(socket: &Path) -> io::Result<Self> {
        let mut sentry = Self(UnixStream::connect(socket).await?);
        sentry.send(HELLO, [0; 4], &[]).await?;
        sentry.send(SET_ASYNC, [0; 4], &ONLY_REMOVALS.map(u32::to_be_bytes).concat()).await?;
        sentry.send(ECHO_REQUEST, [0; 4], &[]).await?;
        while sentry.receive().await?.0 != ECHO_REPLY {}
        Ok(sentry)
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
