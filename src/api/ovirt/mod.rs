//! What an oVirt site's clients expect of HTTP itself. `resources::ovirt` has the rest of the dialect.

pub mod identity;

use axum::extract::Request;
use axum::http::{Method, header};
use axum::response::Response;
use serde_json::json;

use super::failure::Complaint;
use crate::config::Config;
use crate::config::ovirt::Ovirt;

/// Where clients are told to find us.
pub struct Site {
    pub config: Ovirt,
    pub network_url: String,
    pub identity_url: String,
    compute_url: String,
}

impl Site {
    /// The ports are those that we listen on.
    pub fn new(config: &Config, site: &Ovirt, network_port: u16, identity_port: u16) -> Self {
        let (scheme, host) = (config.scheme(), site.catalog.host.trim_matches(['[', ']']));
        let url = |port| match host.contains(':') {
            true => format!("{scheme}://[{host}]:{port}"),
            false => format!("{scheme}://{host}:{port}"),
        };
        Self {
            config: site.clone(),
            network_url: config.public_endpoint.clone().unwrap_or_else(|| url(network_port)),
            identity_url: url(identity_port),
            compute_url: url(site.catalog.compute_port),
        }
    }
}

/// The engine may double a slash, and scripts update with POST.
pub fn accept(request: &mut Request) {
    let path = request.uri().path().to_owned();
    let segments = Vec::from_iter(path.split('/').filter(|segment| !segment.is_empty()));
    if request.method() == Method::POST
        && matches!(segments[..], ["v2.0", "networks" | "subnets" | "ports", _])
    {
        *request.method_mut() = Method::PUT;
    }
    if path.contains("//") {
        let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
        if let Ok(uri) = format!("/{}{query}", segments.join("/")).parse() {
            *request.uri_mut() = uri;
        }
    }
}

/// Gives an error both Neutron's form and ovirt-provider-ovn's, and returns its message.
pub fn reword(response: &mut Response) -> Option<String> {
    let complaint = response.extensions_mut().remove::<Complaint>()?;
    let body = json!({"NeutronError": complaint.as_neutron(), "error": complaint.as_keystone()});
    *response.body_mut() = body.to_string().into();
    response.headers_mut().remove(header::CONTENT_LENGTH);
    Some(complaint.message)
}
