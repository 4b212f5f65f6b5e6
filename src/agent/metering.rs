//! Prometheus counters for this host's ports and floating IPs. They are read from Open vSwitch at
//! each scrape, so between scrapes metering costs nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::future::pending;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::DescriptorEncoder;
use prometheus_client::encoding::text::encode_registry;
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use super::view::View;
use super::{
    Api, Bridge, Counters, Database, Event, Extension, Flow, Local, Need, Port, Result, Row,
};
use crate::api::Listener;
use crate::ovn::ROW_PREFIX;

const NAT: &str = "NAT";
const ROUTER: &str = "neutron:router_name";

pub(super) struct Metering {
    api: Api,
    /// The bridges that have counting flows, each with the addresses that its flows count.
    counted: BTreeMap<String, (Bridge, Vec<Ipv4Addr>)>,
    /// The view from which `counted` was computed. One view can cause thousands of events, and is
    /// handled only once.
    seen: Arc<View>,
}

/// The name and value of each label of a time series.
type Labels = Vec<(&'static str, String)>;

impl Extension for Metering {
    const NAME: &'static str = "metering";

    fn needs() -> Vec<Need> {
        vec![
            Need::new(Database::Northbound, NAT, &["type", "external_ip", "external_mac"])
                .only("logical_port", "", Local::Port)
                .only("external_ids:neutron:router_name", ROW_PREFIX, Local::Router),
            // This table gives the host's bridge mappings.
            Need::new(Database::Switch, "Open_vSwitch", &["external_ids"]),
            // This table says which gateways are active on this host.
            Need::new(Database::Southbound, "Port_Binding", &["type"]).only(
                "chassis",
                "",
                Local::ChassisRow,
            ),
        ]
    }

    fn new(api: Api) -> Result<Self> {
        Ok(Self { api, counted: BTreeMap::new(), seen: Arc::default() })
    }

    async fn start(&mut self) -> Result {
        let (api, address) = (self.api.clone(), self.api.config().metering);
        let socket = TcpListener::bind(address)
            .await
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        tracing::info!("metrics are at http://{}/metrics", socket.local_addr()?);
        let metrics = async move || match scrape(&api).await {
            Ok(text) => {
                Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
            }
            Err(error) => Err((StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n"))),
        };
        self.api.spawn(async {
            Listener { socket, tls: None }
                .serve(Router::new().route("/metrics", get(metrics)), pending::<()>())
                .await;
            Ok(())
        });
        self.update_flows().await
    }

    async fn handle_port(&mut self, _: &Port) -> Result {
        self.update_flows().await
    }

    async fn delete_port(&mut self, _: &Port) -> Result {
        self.update_flows().await
    }

    async fn handle_row(&mut self, _: Event, _: &Row) -> Result {
        self.update_flows().await
    }
}

impl Metering {
    /// Installs counting flows for this host's floating IPs on each provider bridge, and removes
    /// them from every other bridge.
    async fn update_flows(&mut self) -> Result {
        let before = std::mem::replace(&mut self.seen, self.api.view());
        if Arc::ptr_eq(&before, &self.seen) {
            return Ok(());
        }
        let (addresses, bridges) =
            (Vec::from_iter(floating_ips(&self.api).into_keys()), bridges(&self.api));
        for (name, bridge) in &bridges {
            self.counted.entry(name.clone()).or_insert((bridge.clone(), Vec::new()));
        }
        for (name, (bridge, counted)) in &mut self.counted {
            let wanted = if bridges.contains_key(name) { addresses.clone() } else { Vec::new() };
            if *counted != wanted {
                bridge
                    .replace(&Vec::from_iter(wanted.iter().flat_map(|&address| flows(address))))
                    .await?;
                *counted = wanted;
            }
        }
        Ok(())
    }
}

fn bridges(api: &Api) -> BTreeMap<String, Bridge> {
    api.provider_bridges().into_values().map(|bridge| (bridge.name().into(), bridge)).collect()
}

/// Returns the floating IPs that this host translates: the distributed floating IPs of its own
/// ports, and the centralised floating IPs of the routers whose gateway is on this host.
fn floating_ips(api: &Api) -> BTreeMap<Ipv4Addr, Labels> {
    let view = api.view();
    let is_here = |nat: &Row| match (
        nat.text("external_mac"),
        nat.key("external_ids", ROUTER).and_then(|name| name.strip_prefix(ROW_PREFIX)),
    ) {
        ("", router) => router.is_some_and(|id| {
            view.locals.values.get(&Local::Router).is_some_and(|all| all.contains(&id.into()))
        }),
        _ => view.ports.contains_key(nat.text("logical_port")),
    };
    let describe = |nat: Row| {
        let labels = [
            ("floating_ip", nat.text("external_ip")),
            ("floating_ip_id", nat.key("external_ids", "neutron:fip_id").unwrap_or_default()),
            ("port", nat.text("logical_port")),
        ];
        Some((
            nat.text("external_ip").parse().ok()?,
            labels.map(|(name, value)| (name, value.into())).into(),
        ))
    };
    api.rows(NAT)
        .into_iter()
        .filter(|nat| nat.text("type") == "dnat_and_snat" && is_here(nat))
        .filter_map(describe)
        .collect()
}

/// Returns the two flows that count what an address receives and what it sends. Each flow marks the
/// packet as counted and resubmits it to the table, so the bridge still handles the packet as it
/// otherwise would.
fn flows(address: Ipv4Addr) -> [Flow; 2] {
    [("nw_dst", 31, u16::MAX), ("nw_src", 30, u16::MAX - 1)].map(|(field, bit, priority)| {
        let mark = format!("{:#x}", 1_u32 << bit);
        Flow::new(
            0,
            priority,
            format!("ip,reg15=0/{mark},{field}={address}"),
            format!("set_field:{mark}/{mark}->reg15,resubmit(,0)"),
        )
    })
}

async fn scrape(api: &Api) -> Result<String> {
    let by_number = api.integration_bridge().port_counters().await?;
    let ports = api.ports().into_iter().filter_map(|port| {
        // What the bridge receives, the guest has sent.
        let &[sent, received] = by_number.get(&port.ofport?)?;
        Some((
            vec![("port", port.id), ("project", port.project_id), ("instance", port.device_id)],
            [received, sent],
        ))
    });
    let mut by_flow = BTreeMap::<Flow, Counters>::new();
    let floating = floating_ips(api);
    for bridge in bridges(api).into_values().filter(|_| !floating.is_empty()) {
        // A mapping may name a bridge that does not exist.
        for (flow, counters) in bridge.counters().await.unwrap_or_default() {
            let total = by_flow.entry(flow).or_default();
            (total.packets, total.bytes) =
                (total.packets + counters.packets, total.bytes + counters.bytes);
        }
    }
    let floating = floating.into_iter().filter_map(|(address, labels)| {
        let [received, sent] = flows(address).map(|flow| by_flow.get(&flow).copied());
        Some((labels, [received?, sent?]))
    });
    encode([
        Traffic { subject: "port", series: ports.collect() },
        Traffic { subject: "floating_ip", series: floating.collect() },
    ])
}

/// Writes counters in Prometheus's text format 0.0.4.
fn encode(all: impl IntoIterator<Item = Traffic>) -> Result<String> {
    let (mut registry, mut text) = (Registry::with_prefix("nucleon"), String::new());
    all.into_iter().for_each(|traffic| registry.register_collector(Box::new(traffic)));
    encode_registry(&mut text, &registry)?;
    Ok(text)
}

/// The counters of every port, or of every floating IP.
#[derive(Debug)]
struct Traffic {
    subject: &'static str,
    /// The labels of each port or floating IP, with what it has received and what it has sent.
    series: Vec<(Labels, [Counters; 2])>,
}

impl Collector for Traffic {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (subject, noun) = (self.subject, self.subject.replace("_ip", " IP"));
        for (side, direction) in ["received", "sent"].into_iter().enumerate() {
            for unit in ["bytes", "packets"] {
                let name = format!("{subject}_{direction}_{unit}_total");
                let help = format!("The {unit} {direction} by a guest's {noun}.");
                let mut metric =
                    encoder.encode_descriptor(&name, &help, None, MetricType::Counter)?;
                for (labels, counters) in &self.series {
                    let Counters { packets, bytes } = counters[side];
                    let value = if unit == "bytes" { bytes } else { packets };
                    // Format 0.0.4 has `_total` in the family's name too, and `encode_counter`
                    // would add a second one.
                    metric.encode_family(&escape(labels))?.encode_gauge(&value)?;
                }
            }
        }
        Ok(())
    }
}

/// Escapes label values, which prometheus-client writes as given. A device id is a user's text.
fn escape(labels: &Labels) -> Labels {
    let escape =
        |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    labels.iter().map(|(name, value)| (*name, escape(value))).collect()
}

#[test]
fn counters_are_in_prometheus_text_format_with_labels_escaped() {
    let labels = vec![("port", "p".into()), ("instance", "a\"\\\n".into())];
    let counters = [Counters { packets: 1, bytes: 60 }, Counters { packets: 2, bytes: 1 << 40 }];
    let text = encode([Traffic { subject: "floating_ip", series: vec![(labels, counters)] }]);
    let expected = [
        ("received", "bytes", 60_u64),
        ("received", "packets", 1),
        ("sent", "bytes", 1 << 40),
        ("sent", "packets", 2),
    ];
    let expected = expected.map(|(direction, unit, value)| {
        let name = format!("nucleon_floating_ip_{direction}_{unit}_total");
        let labels = r#"{port="p",instance="a\"\\\n"}"#;
        format!(
            "# HELP {name} The {unit} {direction} by a guest's floating IP.\n\
             # TYPE {name} counter\n\
             {name}{labels} {value}\n"
        )
    });
    assert_eq!(text.unwrap(), expected.concat());
}
