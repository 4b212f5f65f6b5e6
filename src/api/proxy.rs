//! Reads the headers that a reverse proxy adds: `Forwarded` (RFC 7239) and `X-Forwarded-…`.
//!
//! Each proxy on the way adds an entry. As in oslo.middleware, the first entry gives the URL that
//! the client used. The last entry gives the client's address, because the client can forge any
//! earlier entry.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use axum::http::uri::PathAndQuery;

pub struct Forwarded<'a>(pub &'a HeaderMap);

impl<'a> Forwarded<'a> {
    pub fn scheme(&self) -> Option<&'static str> {
        let named = self.parameters("proto").chain(self.entries("x-forwarded-proto")).next()?;
        ["http", "https"].into_iter().find(|scheme| scheme.eq_ignore_ascii_case(named))
    }

    pub fn host(&self) -> Option<&'a str> {
        self.parameters("host").chain(self.entries("x-forwarded-host")).next()
    }

    /// The part of the path that the proxy has removed, with no closing slash.
    pub fn prefix(&self) -> Option<&'a str> {
        let prefix = self.entries("x-forwarded-prefix").next()?.trim_end_matches('/');
        let is_path = prefix.parse::<PathAndQuery>().is_ok_and(|parsed| parsed.path() == prefix);
        (is_path && prefix.starts_with('/')).then_some(prefix)
    }

    pub fn client(&self) -> Option<IpAddr> {
        let node = self.entries("x-forwarded-for").last().or(self.parameters("for").last())?;
        let with_port = node.parse::<SocketAddr>().map(|socket| socket.ip());
        with_port.or_else(|_| node.trim_matches(['[', ']']).parse()).ok()
    }

    /// The comma-separated entries of every header of this name.
    fn entries(&self, name: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = self.0.get_all(name).iter().filter_map(|value| value.to_str().ok());
        lines.flat_map(|line| line.split(',')).map(str::trim)
    }

    /// The values of one parameter of `Forwarded`.
    fn parameters(&self, name: &'static str) -> impl Iterator<Item = &'a str> + use<'a> {
        let pairs = self.entries("forwarded").flat_map(|entry| entry.split(';'));
        let pairs = pairs.filter_map(|pair| pair.split_once('='));
        let named = pairs.filter(move |(key, _)| key.trim().eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.trim().trim_matches('"'))
    }
}
