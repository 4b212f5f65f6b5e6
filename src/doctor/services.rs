//! Checks OpenStack's other services, or oVirt's engine, by calling each as a server would.

use std::time::Duration;

use futures_util::future::join_all;
use reqwest::{Method, StatusCode};

use super::store::StoreState;
use super::{Check, Report, projects};
use crate::auth::Keystone;
use crate::config::ovirt::{Plugin, Sso};
use crate::config::{self, Config};
use crate::model::Destination;
use crate::net::Http;
use crate::openstack::{self, Designate, Ironic, Nova, Placement, RabbitMq, rabbitmq};
use crate::telemetry::ErrorChain;

/// The age of an unsent event that earns a warning. Nova gives a boot 300 s for its event.
const MAX_EVENT_AGE: Duration = Duration::from_secs(30);
const MAX_NOTIFICATION_AGE: Duration = Duration::from_secs(300);

pub async fn examine(config: &Config, stored: Option<&StoreState>, report: &mut Report) {
    if let Some(account) = &config.keystone {
        keystone(account, stored, report).await;
    }
    if let Some(Plugin::Sso(sso, _)) = config.ovirt.as_ref().map(|site| &site.plugin) {
        engine(sso, report.check("engine")).await;
    }
    notifications(&config.notifications, stored, report.check("notifications")).await;
    if let Some(Ok(designate)) = config.designate.as_ref().map(Designate::new) {
        let mut check = report.check("designate");
        if let Err(error) = designate.probe().await {
            check.error(&error, advice(&error, "designate"));
        }
        check_backlog(stored, Destination::Designate, &mut check);
        check.pass("it lets our account act for projects");
    }
    if let Some(Ok(ironic)) = config.ironic.as_ref().map(Ironic::new) {
        let mut check = report.check("ironic");
        if let Err(error) = ironic.probe().await {
            check.error(&error, advice(&error, "ironic"));
        }
        check_backlog(stored, Destination::Ironic, &mut check);
        check.pass("it answers our account");
    }
    if let Some(Ok(nova)) = config.nova.as_ref().map(Nova::new) {
        let mut check = report.check("nova");
        if let Err(error) = nova.probe().await {
            check.error(&error, advice(&error, "nova"));
        }
        check_backlog(stored, Destination::Nova, &mut check);
        check.pass("it accepts our events");
    }
    if let Some(Ok(placement)) = config.placement.as_ref().map(Placement::new) {
        let mut check = report.check("placement");
        match placement.probe().await {
            Ok(()) => check.pass("it answers our account"),
            Err(error) => check.error(&error, advice(&error, "placement")),
        }
    }
}

fn check_backlog(stored: Option<&StoreState>, destination: Destination, check: &mut Check<'_>) {
    let backlog = stored.map(|stored| stored.backlog.of(destination));
    if let Some(backlog) = backlog.filter(|it| it.age > MAX_EVENT_AGE) {
        let message = format!("{} events wait, the first for {:?}", backlog.events, backlog.age);
        check.warn(
            message,
            "They are sent once a server is the worker and the service accepts them.",
        );
    }
}

async fn notifications(
    config: &config::Notifications,
    stored: Option<&StoreState>,
    mut check: Check<'_>,
) {
    if let Some(rabbitmq) = &config.rabbitmq {
        brokers(rabbitmq, &mut check).await;
    }
    let destinations =
        [(Destination::RabbitMq, config.rabbitmq.is_some()), (Destination::Log, config.is_logged)];
    for (stored, (destination, is_on)) in itertools::iproduct!(stored, destinations) {
        let (waiting, name) = (stored.backlog.of(destination), destination.name());
        let message = format!(
            "{} notifications wait for {name}, the first for {:?}",
            waiting.events, waiting.age
        );
        if !is_on && waiting.events > 0 {
            check.warn(message, "Turn their driver on, or discard them with max_backlog = 0.");
        } else if waiting.events > config.alarming_backlog() || waiting.age > MAX_NOTIFICATION_AGE {
            let advice = format!(
                "Past {}, the oldest are dropped. The worker's log says why they wait.",
                config.max_backlog
            );
            check.warn(message, advice);
        }
    }
    if config.rabbitmq.is_some() {
        check.pass("every broker admits us, and agrees with our exchange and queues");
    } else if config.is_logged {
        check.pass("they go to the log");
    }
}

/// Tries each broker. One that is down is only a warning while another works.
async fn brokers(config: &config::notifications::RabbitMq, check: &mut Check<'_>) {
    let Ok(client) = RabbitMq::new(config) else { return };
    let outcomes = join_all(config.brokers.iter().map(|broker| client.probe(broker))).await;
    let is_any_working = outcomes.iter().any(Result::is_ok);
    for error in outcomes.into_iter().filter_map(Result::err) {
        let advice = match error {
            rabbitmq::Error::Connect(..) => {
                "See that it runs, transport_url, and the ssl options in [oslo_messaging_rabbit]."
            }
            _ => "The queue options in [oslo_messaging_rabbit] must be those of the listeners.",
        };
        match is_any_working {
            true => check.warn(ErrorChain(&error), advice),
            false => check.error(&error, advice),
        }
    }
}

async fn keystone(account: &config::Keystone, stored: Option<&StoreState>, report: &mut Report) {
    let Ok(keystone) = Keystone::new(account) else { return };
    let mut check = report.check("keystone");
    match keystone.probe().await {
        Ok(true) => {
            check.pass("we can log in, and validate tokens");
            if let Some(stored) = stored {
                projects::examine(&keystone, &stored.snapshot.model, report.check("projects"))
                    .await;
            }
        }
        Ok(false) => check.fail(
            "our account has neither the admin nor the service role, so it cannot validate tokens",
            "Grant it with `openstack role add --user USER --project PROJECT service`.",
        ),
        Err(error) => check.error(
            &error,
            "See that Keystone runs, and [keystone_authtoken] auth_url, username and password.",
        ),
    }
}

/// Checks that the engine answers. No login is tried, as a wrong login could lock an account.
async fn engine(sso: &Sso, mut check: Check<'_>) {
    let Ok(http) = Http::new(&sso.peer) else { return };
    let advice = "See that the engine runs, and [OVIRT] ovirt-host and ovirt-ca-file.";
    match http.request(Method::GET, &sso.base).timeout(Duration::from_secs(10)).send().await {
        Ok(reply) if reply.status().is_server_error() => {
            check.fail(format!("{} answers {}", sso.base, reply.status()), advice);
        }
        Ok(_) => check.pass(format!("{} answers", sso.base)),
        Err(error) => check.error(&error, advice),
    }
}

fn advice(error: &openstack::Error, section: &str) -> String {
    let (openstack::Error::Unavailable(_, status) | openstack::Error::Intercepted(_, status)) =
        error
    else {
        return format!("See that it runs, and the account, endpoint and region in [{section}].");
    };
    match *status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            format!("Give the account in [{section}] the admin and service roles.")
        }
        StatusCode::NOT_FOUND => {
            format!(
                "Its URL lacks a part, such as /v2.1: see the catalog, or [{section}] endpoint."
            )
        }
        _ => format!("See its log and that of any proxy before it, and [{section}] endpoint."),
    }
}
