//! The packet that a reachability check follows.

use std::fmt;
use std::net::SocketAddr;

use crate::kinds::security_group_rule::Protocol;
use crate::types::ip::Family;

/// The first packet of a connection, or the reply to that packet. For ICMP, the packet is a ping.
#[derive(Clone, Copy, PartialEq)]
pub struct Packet {
    /// The source address and port. Here and in `destination`, the port counts only if the protocol
    /// has ports.
    pub source: SocketAddr,
    pub destination: SocketAddr,
    pub protocol: Protocol,
    pub is_reply: bool,
}

impl Packet {
    /// The source port that a client is assumed to connect from.
    pub const EPHEMERAL_PORT: u16 = 49152;

    pub fn family(&self) -> Family {
        Family::of(self.source.ip())
    }

    pub fn reply(self) -> Self {
        Self { source: self.destination, destination: self.source, is_reply: true, ..self }
    }

    /// The type of an echo request, or of its reply.
    pub fn icmp_type(&self) -> u16 {
        match self.family() {
            Family::V4 => {
                if self.is_reply {
                    0
                } else {
                    8
                }
            }
            Family::V6 => 128 + u16::from(self.is_reply),
        }
    }
}

/// Formats the protocol and the destination port, as in `tcp port 22`.
impl fmt::Display for Packet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.protocol.transport() {
            Some(name) => write!(f, "{name} port {}", self.destination.port()),
            None if self.protocol.is_icmp() => f.write_str("icmp"),
            None => write!(f, "protocol {}", self.protocol.number),
        }
    }
}
