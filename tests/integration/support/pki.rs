//! Certificates for tests.

use std::fs;
use std::path::PathBuf;
use std::pin::Pin;
use std::process::Command;

use openssl::ssl::{Ssl, SslAcceptor, SslFiletype, SslMethod, SslVerifyMode};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::output;

/// A CA, with one certificate for `localhost` that serves as a server's and as a client's.
pub struct Pki(TempDir);

impl Pki {
    pub fn new() -> Self {
        Self::lasting(9)
    }

    pub fn lasting(days: u32) -> Self {
        let pki = Self(TempDir::new().unwrap());
        let new =
            format!("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days {days}");
        let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";
        for line in [
            format!("{new} -subj /CN=ca -keyout ca.key -out ca.pem"),
            format!("{new} -subj /CN=localhost -keyout key.pem -out cert.pem {leaf}"),
        ] {
            output(Command::new("openssl").args(line.split(' ')).current_dir(pki.0.path()));
        }
        pki
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Option lines that name its files.
    pub fn options(&self, names: [&str; 3]) -> String {
        names
            .iter()
            .zip(["ca.pem", "cert.pem", "key.pem"])
            .map(|(name, file)| format!("{name} = {}\n", self.path(file).display()))
            .collect()
    }

    pub fn replace_with(&self, other: &Self) {
        ["ca.pem", "cert.pem", "key.pem"]
            .iter()
            .for_each(|name| _ = fs::copy(other.path(name), self.path(name)).unwrap());
    }

    /// The HTTPS URL of a plain one, for clients with a certificate from this CA only.
    pub fn front(&self, url: &str, runtime: &Runtime) -> String {
        let mut tls = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls_server()).unwrap();
        tls.set_certificate_chain_file(self.path("cert.pem")).unwrap();
        tls.set_private_key_file(self.path("key.pem"), SslFiletype::PEM).unwrap();
        tls.set_ca_file(self.path("ca.pem")).unwrap();
        tls.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
        let (tls, mut url) = (tls.build(), url::Url::parse(url).unwrap());
        let (listener, behind) = (
            runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap(),
            url.port().unwrap(),
        );
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        runtime.spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let mut near =
                    tokio_openssl::SslStream::new(Ssl::new(tls.context()).unwrap(), socket)
                        .unwrap();
                tokio::spawn(async move {
                    Pin::new(&mut near).accept().await.ok()?;
                    let mut far =
                        tokio::net::TcpStream::connect(("127.0.0.1", behind)).await.ok()?;
                    tokio::io::copy_bidirectional(&mut near, &mut far).await.ok()
                });
            }
        });
        url.as_str().replace("http://127.0.0.1", "https://localhost")
    }

    /// Whether the API answers a client that trusts this CA, and perhaps shows its certificate.
    pub fn is_served(&self, url: &str, shows: bool) -> bool {
        let read = |name| fs::read(self.path(name)).unwrap();
        let mut client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_certs_only([reqwest::Certificate::from_pem(&read("ca.pem")).unwrap()]);
        if shows {
            client = client.identity(
                reqwest::Identity::from_pkcs8_pem(&read("cert.pem"), &read("key.pem")).unwrap(),
            );
        }
        let reply = client.build().unwrap().get(url.replace("127.0.0.1", "localhost")).send();
        reply.is_ok_and(|reply| reply.text().unwrap().contains("\"https://localhost"))
    }
}
