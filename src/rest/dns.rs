//! The `dns_name` and `dns_domain` attributes. Both are stored in lower case, because OVN looks
//! names up in lower case.

use super::{Error, Input, Result};
use crate::types::dns;

/// The `dns_name` that a request gives, if any. An empty string means that there is no name.
pub fn name(input: &Input) -> Result<Option<String>> {
    read(input, "dns_name")
}

pub fn domain(input: &Input) -> Result<Option<String>> {
    match read(input, "dns_domain")? {
        Some(domain) if !domain.is_empty() && !domain.ends_with('.') => {
            Err(Error::attribute("dns_domain", format_args!("'{domain}' does not end with a dot")))
        }
        domain => Ok(domain),
    }
}

fn read(input: &Input, attribute: &str) -> Result<Option<String>> {
    let name = input.get::<Option<String>>(attribute)?.map(Option::unwrap_or_default);
    if let Some(name) = name.as_ref().filter(|name| !name.is_empty()) {
        let is_keyword = |label: &str| attribute == "dns_domain" && dns::KEYWORDS.contains(&label);
        let name = name.to_lowercase();
        let labels =
            Vec::from_iter(name.split('.').map(|it| if is_keyword(it) { "keyword" } else { it }));
        dns::check(&labels.join(".")).map_err(|problem| Error::attribute(attribute, problem))?;
    }
    Ok(name.map(|name| name.to_lowercase()))
}
