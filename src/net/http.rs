//! An HTTP client for one of OpenStack's services.

use reqwest::{Certificate, Client, Identity, Method, RequestBuilder, redirect};

use super::Error;
use super::credentials::TlsCredentials;
use super::reloadable::Reloadable;
use crate::config::ClientOptions;

pub struct Http(Reloadable<Client>);

impl Http {
    pub fn new(peer: &ClientOptions) -> Result<Self, Error> {
        let (timeout, insecure) = (peer.timeout, peer.tls.insecure);
        let make = move |TlsCredentials { authorities, identity }| {
            // Following a redirect would send the token elsewhere, or turn a POST into a GET that
            // succeeds.
            let mut client = Client::builder()
                .timeout(timeout)
                .redirect(redirect::Policy::none())
                .user_agent(concat!("nucleon/", env!("CARGO_PKG_VERSION")))
                .tls_danger_accept_invalid_certs(insecure);
            if !authorities.is_empty() {
                let convert = |ca: &openssl::x509::X509| Ok(Certificate::from_der(&ca.to_der()?)?);
                client =
                    client.tls_certs_only(
                        authorities.iter().map(convert).collect::<Result<Vec<_>, Error>>()?,
                    );
            }
            if let Some(own) = identity {
                let chain = own
                    .chain
                    .iter()
                    .map(|certificate| certificate.to_pem())
                    .collect::<Result<Vec<_>, _>>()?;
                client = client.identity(Identity::from_pkcs8_pem(
                    &chain.concat(),
                    &own.key.private_key_to_pem_pkcs8()?,
                )?);
            }
            Ok(client.build()?)
        };
        Reloadable::new(&peer.tls, make).map(Self)
    }

    pub fn request(&self, method: Method, url: &str) -> RequestBuilder {
        self.0.get().request(method, url)
    }
}
