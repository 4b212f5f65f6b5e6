use std::fmt;

/// The OpenFlow cookie that marks a flow's owner: 16 bits identify the agent, 24 the extension, and
/// 24 one run of that extension. OVN's own cookies fit in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cookie(pub u64);

const AGENT: u64 = 0x6e75 << 48;
const RUN_BITS: u32 = 24;

impl Cookie {
    pub fn new(extension: &str) -> Self {
        let [a, b, c, ..] = openssl::sha::sha256(extension.as_bytes());
        Self(
            AGENT
                | u64::from_be_bytes([0, 0, a, b, c, 0, 0, 0])
                | rand::random_range(0..1 << RUN_BITS),
        )
    }

    /// Returns an `ovs-ofctl` filter that matches the flows of every extension.
    pub fn any() -> String {
        format!("cookie={AGENT:#x}/{:#x}", u64::MAX << 48)
    }

    /// Returns an `ovs-ofctl` filter that matches the flows with exactly this cookie.
    pub fn filter(self) -> String {
        format!("cookie={self}/-1")
    }

    pub fn is_same_extension(self, other: Self) -> bool {
        self.0 >> RUN_BITS == other.0 >> RUN_BITS
    }

    pub fn supersedes(self, other: Self) -> bool {
        self.is_same_extension(other) && self != other
    }
}

impl fmt::Display for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
