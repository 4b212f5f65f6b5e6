//! An agent whose extensions say what they hear, and misbehave on request. Tests run it.

use std::process::ExitCode;

use nucleon::agent::{
    Agent, Api, Database, Event, Extension, Flow, Local, Need, Port, Result, Row,
};

/// Prints each call, and keeps one flow for each port.
struct Probe(Api);

fn flow(port: &Port, actions: &str) -> Flow {
    Flow::new(200, 10, format!("dl_src={}", port.mac), actions)
}

impl Extension for Probe {
    const NAME: &'static str = "probe";

    fn needs() -> Vec<Need> {
        let need = Need::new(Database::Northbound, "Logical_Switch_Port", &["enabled"]);
        vec![need.only("name", "", Local::Port).on(&[Event::Insert, Event::Update])]
    }

    fn new(api: Api) -> Result<Self> {
        println!("probe: new");
        Ok(Self(api))
    }

    async fn initialize(&mut self) -> Result {
        println!("probe: initialize");
        Ok(())
    }

    async fn start(&mut self) -> Result {
        println!("probe: start with {} on {}", self.0.ports().len(), self.0.tunnel_bridge().name());
        Ok(())
    }

    async fn handle_port(&mut self, port: &Port) -> Result {
        self.0.integration_bridge().add(&[flow(port, "drop")]).await?;
        println!("probe: port {} of {:?}", port.id, port.device_id);
        Ok(())
    }

    async fn delete_port(&mut self, port: &Port) -> Result {
        self.0.integration_bridge().remove(&[flow(port, "drop")]).await?;
        println!("probe: gone {}", port.id);
        Ok(())
    }

    async fn handle_row(&mut self, event: Event, row: &Row) -> Result {
        println!("probe: {event:?} {} {:?}", row.text("name"), row.values("enabled"));
        Ok(())
    }
}

/// Does what a port's device id tells it to.
struct Rogue(Api);

impl Extension for Rogue {
    const NAME: &'static str = "rogue";

    fn needs() -> Vec<Need> {
        vec![
            Need::new(Database::Southbound, "Port_Binding", &["no_such_column"]),
            Need::new(Database::Southbound, "Port_Binding", &[]).only(
                "tunnel_key",
                "",
                Local::Port,
            ),
        ]
    }

    fn new(api: Api) -> Result<Self> {
        Ok(Self(api))
    }

    async fn handle_port(&mut self, port: &Port) -> Result {
        let bridge = self.0.integration_bridge();
        match port.device_id.as_str() {
            "panic" => panic!("as asked"),
            "fail" => self.0.spawn(async { Err("a task fails as asked".into()) }),
            "block" => {
                println!("rogue: blocks");
                std::thread::park();
            }
            "group" => {
                let flows = [(1, "drop"), (2, "group:7777"), (3, "drop")];
                bridge
                    .add(&flows.map(|(priority, actions)| Flow::new(202, priority, "", actions)))
                    .await?;
            }
            "steal" => {
                let respelt =
                    Flow::new(200, 10, format!("eth_src={}/ff:ff:ff:ff:ff:ff", port.mac), "normal");
                let tricks = [
                    ("cookie=1", "drop"),
                    ("ip", "drop\ndelete"),
                    ("ip", "learn(table=200)"),
                    ("tcp", "fin_timeout(idle_timeout=1)"),
                    ("nonsense", "drop"),
                ];
                let mut refused = usize::from(bridge.add(&[respelt]).await.is_err());
                for (matches, actions) in tricks {
                    refused += usize::from(
                        bridge.add(&[Flow::new(200, 1, matches, actions)]).await.is_err(),
                    );
                }
                bridge.add(&[Flow::new(201, 32768, "", "drop")]).await?;
                bridge.remove(&[flow(port, "drop"), Flow::new(200, 10, "", "drop")]).await?;
                println!("rogue: refused {refused}");
            }
            _ => {}
        }
        Ok(())
    }

    async fn handle_row(&mut self, _: Event, row: &Row) -> Result {
        println!("rogue: a row of {}, which no need of its own can yield", row.table());
        Ok(())
    }
}

fn main() -> ExitCode {
    Agent::new().with::<Probe>().with::<Rogue>().main()
}
