//! Access rules, which confine an application credential to certain API calls.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct AccessRule {
    service: String,
    method: String,
    /// `*` and `{name}` stand for some text within one segment, and `**` for any text.
    path: String,
}

impl AccessRule {
    pub fn permits(&self, service: &str, method: &str, path: &str) -> bool {
        self.service == service && self.method == method && matches(&self.path, path.as_bytes())
    }
}

/// Matches a path against a pattern. Users write the patterns, so the matcher never backtracks: it
/// tracks every prefix of `path` that the pattern so far can match.
fn matches(mut pattern: &str, path: &[u8]) -> bool {
    let mut covers = vec![false; path.len() + 1];
    covers[0] = true;
    while let Some(first) = pattern.chars().next() {
        let name = pattern.find('}').filter(|_| first == '{');
        let length = if pattern.starts_with("**") {
            2
        } else {
            name.map_or(first.len_utf8(), |end| end + 1)
        };
        let (part, before) = (&pattern[..length], covers.clone());
        for end in 0..=path.len() {
            let grows = end > 0 && (before[end - 1] || covers[end - 1]);
            covers[end] = match part {
                "**" => before[end] || grows,
                _ if part == "*" || name.is_some() => grows && path[end - 1] != b'/',
                _ => path[..end].ends_with(part.as_bytes()) && before[end - length],
            };
        }
        pattern = &pattern[length..];
    }
    covers[path.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_keep_to_their_segments() {
        for (pattern, path, expected) in [
            ("/v2.0/ports", "/v2.0/ports", true),
            ("/v2.0/ports", "/v2x0/ports", false),
            ("/v2.0/ports", "/v2.0/ports/1", false),
            ("/v2.0/ports/*", "/v2.0/ports/1", true),
            ("/v2.0/ports/*", "/v2.0/ports/", false),
            ("/v2.0/ports/*", "/v2.0/ports/1/tags", false),
            ("/v2.0/ports/{id}/tags", "/v2.0/ports/12/tags", true),
            ("/v2.0/**", "/v2.0/ports/1/tags", true),
            ("/v2.0/ports**", "/v2.0/ports", true),
            ("/**/tags", "/v2.0/ports/1", false),
            ("/é{", "/é{", true),
        ] {
            assert_eq!(matches(pattern, path.as_bytes()), expected, "{pattern} {path}");
        }
    }
}
