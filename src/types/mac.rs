use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

/// An Ethernet address. It prints in lower case, with colons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Mac(pub [u8; 6]);

#[derive(Debug, thiserror::Error)]
#[error("expected a MAC address such as fa:16:3e:00:00:01")]
pub struct NotAMac;

impl Mac {
    /// Whether a port can have this address, which must be neither all zeros nor broadcast.
    pub fn is_assignable(self) -> bool {
        self.0 != [0; 6] && self.0 != [0xff; 6]
    }

    /// Returns the address as it is displayed, in ASCII bytes.
    pub fn ascii(self) -> [u8; 17] {
        let mut text = [b':'; 17];
        for (digits, octet) in text.chunks_mut(3).zip(self.0) {
            let hex = [octet >> 4, octet & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
            digits[..2].copy_from_slice(&hex);
        }
        text
    }

    pub fn link_local(self) -> Ipv6Addr {
        self.eui64(Ipv6Addr::new(0xfe80, 0, 0, 0, 0, 0, 0, 0))
    }

    /// The address that a guest with this MAC gives itself in a /64 (RFC 4291, appendix A).
    pub fn eui64(self, prefix: Ipv6Addr) -> Ipv6Addr {
        let [a, b, c, d, e, f] = self.0;
        let mut octets = prefix.octets();
        octets[8..].copy_from_slice(&[a ^ 2, b, c, 0xff, 0xfe, d, e, f]);
        octets.into()
    }
}

impl FromStr for Mac {
    type Err = NotAMac;

    fn from_str(text: &str) -> Result<Self, NotAMac> {
        let octet = |part: &str| {
            let is_hex = part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
            u8::from_str_radix(part, 16).ok().filter(|_| is_hex)
        };
        let parts = Vec::from_iter(text.split([':', '-', '.']));
        let octets: Option<Vec<u8>> = match parts[..] {
            // These forms are `fa163e000001` and Cisco's `fa16.3e00.0001`.
            [_] | [_, _, _] if parts.iter().all(|part| part.len() * parts.len() == 12) => {
                let digits = parts.concat();
                (0..6).map(|at| octet(digits.get(at * 2..at * 2 + 2)?)).collect()
            }
            _ => text.split([':', '-']).map(octet).collect(),
        };
        octets.and_then(|octets| octets.try_into().ok()).map(Self).ok_or(NotAMac)
    }
}

impl TryFrom<String> for Mac {
    type Error = NotAMac;

    fn try_from(text: String) -> Result<Self, NotAMac> {
        text.parse()
    }
}

impl fmt::Display for Mac {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&self.ascii()).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Mac {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_normalised() {
        for text in ["FA:16:3E:00:00:01", "fa-16-3e-00-00-01", "fa:16:3e:0:0:1"] {
            assert_eq!(text.parse::<Mac>().unwrap().to_string(), "fa:16:3e:00:00:01");
        }
        for text in ["", "fa:16:3e:00:00", "fa:16:3e:00:00:01:02", "fa:16:3e:00:00:+1"] {
            assert!(text.parse::<Mac>().is_err(), "{text}");
        }
    }

    #[test]
    fn eui64_flips_the_local_bit() {
        let mac: Mac = "fa:16:3e:8f:87:9f".parse().unwrap();
        let address = mac.eui64("fd00:a::".parse().unwrap());
        assert_eq!(address.to_string(), "fd00:a::f816:3eff:fe8f:879f");
    }
}
