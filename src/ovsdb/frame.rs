//! Splits a byte stream into messages. OVSDB sends JSON objects back to back, with no length or
//! delimiter, so the end of a message is found by counting braces. Each byte is scanned once.

use bytes::{Buf, Bytes, BytesMut};

use super::Error;

#[derive(Default)]
pub struct Framer {
    pub buffer: BytesMut,
    scanned: usize,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Framer {
    /// Takes the next whole message out of the buffer.
    pub fn take(&mut self) -> Result<Option<Bytes>, Error> {
        if self.depth == 0 {
            let blank = self.buffer.len() - self.buffer.trim_ascii_start().len();
            self.buffer.advance(blank);
            if self.buffer.first().is_some_and(|&byte| byte != b'{') {
                return Err(Error::Protocol("something other than a JSON object".into()));
            }
        }
        for (offset, &byte) in self.buffer[self.scanned..].iter().enumerate() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = self.in_string,
                b'{' if !self.in_string => self.depth += 1,
                b'}' if !self.in_string => self.depth -= 1,
                _ => continue,
            }
            if self.depth == 0 {
                let end = std::mem::take(&mut self.scanned) + offset + 1;
                let message = self.buffer.split_to(end).freeze();
                // Without this copy, the rest of the buffer would keep all the memory of a large
                // first reply.
                if end > 1 << 20 {
                    self.buffer = self.buffer[..].into();
                }
                return Ok(Some(message));
            }
        }
        self.scanned = self.buffer.len();
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_found_wherever_the_reads_end() {
        let messages = [r#"{"a":{"b":"}\"{"}}"#, "{}", r#"{"é":"\\"}"#];
        let stream = format!(" {}{}\n{}", messages[0], messages[1], messages[2]);
        for size in 1..=stream.len() {
            let (mut framer, mut found) = (Framer::default(), Vec::new());
            for piece in stream.as_bytes().chunks(size) {
                framer.buffer.extend_from_slice(piece);
                found.extend(std::iter::from_fn(|| framer.take().unwrap()));
            }
            assert_eq!(found, messages, "in reads of {size} bytes");
        }
    }

    #[test]
    fn another_protocol_is_an_error() {
        let mut framer = Framer::default();
        framer.buffer.extend_from_slice(b"HTTP/1.1 400 Bad Request");
        assert!(framer.take().is_err());
    }
}
