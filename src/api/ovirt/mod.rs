//! The HTTP behaviour that an oVirt site's clients expect. `features::ovirt` has the rest of the
//! dialect.

pub mod identity;

use axum::extract::Request;
use axum::http::{Method, header};
use axum::response::Response;
use serde_json::json;

use super::error::ErrorDetails;
use crate::config::Config;
use crate::config::ovirt::Ovirt;

/// The settings and advertised URLs of a server that stands in for ovirt-provider-ovn.
pub struct Provider {
    pub config: Ovirt,
    pub network_url: String,
    pub identity_url: String,
    compute_url: String,
}

impl Provider {
    /// Builds the URLs from the ports on which the server actually listens.
    pub fn new(config: &Config, ovirt: &Ovirt, network_port: u16, identity_port: u16) -> Self {
        let (scheme, host) = (config.scheme(), ovirt.catalog.host.trim_matches(['[', ']']));
        let url = |port| match host.contains(':') {
            true => format!("{scheme}://[{host}]:{port}"),
            false => format!("{scheme}://{host}:{port}"),
        };
        Self {
            config: ovirt.clone(),
            network_url: config.public_endpoint.clone().unwrap_or_else(|| url(network_port)),
            identity_url: url(identity_port),
            compute_url: url(ovirt.catalog.compute_port),
        }
    }
}

/// Removes the doubled slashes that the engine may send, and turns the POST with which scripts
/// update a resource into a PUT.
pub fn normalize_request(request: &mut Request) {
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

/// Rewrites an error response to hold both Neutron's form and ovirt-provider-ovn's form. Returns
/// the error's message.
pub fn rewrite_error(response: &mut Response) -> Option<String> {
    let details = response.extensions_mut().remove::<ErrorDetails>()?;
    let body = json!({"NeutronError": details.as_neutron(), "error": details.as_keystone()});
    *response.body_mut() = body.to_string().into();
    response.headers_mut().remove(header::CONTENT_LENGTH);
    Some(details.message)
}
