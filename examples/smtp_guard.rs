//! An agent with an extension of its own, which keeps this host's guests from sending mail
//! straight onto a provider network.
//!
//! ```ini
//! [agent]
//! extensions = metadata, smtp_guard
//!
//! [smtp_guard]
//! port = 25
//! ```

use std::process::ExitCode;

use nucleon::agent::{Agent, Api, Extension, Flow, Port, Result};

struct SmtpGuard {
    api: Api,
    port: u16,
}

impl Extension for SmtpGuard {
    const NAME: &'static str = "smtp_guard";

    fn new(api: Api) -> Result<Self> {
        Ok(Self { port: api.option("port").unwrap_or("25").parse()?, api })
    }

    async fn handle_port(&mut self, _: &Port) -> Result {
        self.block().await
    }

    async fn delete_port(&mut self, _: &Port) -> Result {
        self.block().await
    }
}

impl SmtpGuard {
    /// Says which flows there should be. The agent does the rest.
    async fn block(&self) -> Result {
        let ports = self.api.ports();
        let flow = |mac, protocol| {
            Flow::new(0, 1000, format!("{protocol},dl_src={mac},tp_dst={}", self.port), "drop")
        };
        let macs = ports.iter().map(|port| &port.mac).filter(|mac| !mac.is_empty());
        let flows: Vec<_> = macs.flat_map(|mac| [flow(mac, "tcp"), flow(mac, "tcp6")]).collect();
        for bridge in self.api.provider_bridges().values() {
            bridge.replace(&flows).await?;
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    Agent::new().with::<SmtpGuard>().main()
}
