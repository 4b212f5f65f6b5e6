use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::types::NetworkType::{Geneve, Vlan, Vxlan};
use crate::types::Remote;

fn error(text: &str) -> String {
    Config::from_text(text).unwrap_err().to_string()
}

#[test]
fn a_file_works_as_people_save_it() {
    let text = "\u{feff}# a comment\r\n[ default ]\r\n  Bind_Port:1234  \r\n\
        \x20 auth_strategy = \"NoAuth\"\r\n; another\r\n\r\n\
        [OVN]\r\novn_nb_connection = tcp:a:1,\r\n    tcp:[::1]:2\r\novs_create_tap=False";
    let config = Config::from_text(text).unwrap();
    assert_eq!((config.bind_port, config.auth_strategy), (1234, AuthStrategy::NoAuth));
    assert_eq!(
        config.ovn.northbound.remotes,
        [Remote::Tcp("a:1".into()), Remote::Tcp("[::1]:2".into())]
    );
    assert_eq!(config.ovn.create_tap, Some(false));
    assert!(config.review.unknown.is_empty());
}

#[test]
fn later_files_win_and_folders_come_last() {
    let dir = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        fs::write(dir.path().join(name), bytes).unwrap();
        dir.path().join(name)
    };
    let first = write("a.ini", b"[database]\nconnection=sqlite:////a\n[DEFAULT]\nbind_port=1");
    let second = write("b.ini", b"# caf\xe9\n[DEFAULT]\nbind_port=2\nbind_host=b");
    let utf16 = "\u{feff}[DEFAULT]\nbind_host=d".encode_utf16().flat_map(u16::to_le_bytes);
    write("20.conf", &utf16.collect::<Vec<_>>());
    write("10.conf", b"[DEFAULT]\nbind_host=c");
    let config = Config::load(&[first, second], &[dir.path().into()]).unwrap();
    assert_eq!((config.bind_host.as_str(), config.bind_port), ("d", 2));
    assert_eq!(config.database, Database::Sqlite("/a".into()));
}

#[test]
fn options_refer_to_each_other() {
    let text = "[DEFAULT]\nstate_path = /s\n[x]\nname = n\n\
        [database]\nconnection = sqlite:///$state_path/${x.name}$$1.db";
    assert_eq!(Config::from_text(text).unwrap().database, Database::Sqlite("/s/n$1.db".into()));
    assert!(error("[DEFAULT]\nbind_host = $bind_host").contains("refers back to itself"));
    assert!(error("[DEFAULT]\nbind_host = $nothing").contains("is not set"));
    let database =
        |text| Config::from_text(format!("[database]\nconnection = {text}")).unwrap().database;
    assert_eq!(
        database(r"sqlite:///$state_path/\$a"),
        Database::Sqlite("/var/lib/nucleon/$a".into())
    );

    let levels =
        (0..7).map(|level| format!("a{level} = {}\n", format!("$a{}", level + 1).repeat(99)));
    let text = format!("[DEFAULT]\nbind_host = $a0\na7 =\n{}", String::from_iter(levels));
    assert!(error(&text).contains("stand for too much"));
}

#[test]
fn a_bad_value_is_named_by_file_line_and_option() {
    assert_eq!(
        error("[DEFAULT]\n\nbind_port = many"),
        "test.conf:3: [DEFAULT] bind_port: expected a number from 0 to 65535"
    );
    assert_eq!(error("[DEFAULT]\nbind_port"), "test.conf:2: expected option = value");
    assert!(error("[ml2_type_vlan]\nnetwork_vlan_ranges = p:9:5000").contains("within 1:4094"));
    assert_eq!(error("[nova]\nauth_type = none"), "[nova] endpoint must be set");
}

#[test]
fn an_error_never_repeats_a_password() {
    for text in [
        "[database]\nconnection = mysql://root:hunter2@db:port/neutron",
        "[database]\nconnection = mysql://root:$hunter2@db/neutron",
        "[nova]\nendpoint = http://nova:hunter2@host",
        "[nova]\nhunter2",
    ] {
        assert!(!error(text).contains("hunter2"), "{text}");
    }
}

#[test]
fn unknown_options_are_listed_once_and_harmless_ones_never() {
    let config = Config::from_text(
        "[DEFAULT]
api_workers = 2
hue = 2
hue = 3
[a]
b = c",
    );
    assert_eq!(config.unwrap().review.unknown, ["[a] b", "[DEFAULT] hue"]);
}

#[test]
fn only_a_value_that_asks_for_more_is_not_supported() {
    let problems = |text: &str| {
        let unsupported = Config::from_text(text).unwrap().review.unsupported;
        Vec::from_iter(unsupported.into_iter().map(|it| it.problem))
    };
    let fine = "[DEFAULT]
service_plugins = QoS,
 neutron.services.ovn_l3.plugin.OVNL3RouterPlugin
\
        external_dns_driver =
[securitygroup]
enable_security_group = Yes";
    assert_eq!(problems(fine), [""; 0]);
    assert_eq!(
        problems(
            "[DEFAULT]
service_plugins = qos,vpnaas,metering
[securitygroup]
enable_security_group = 0"
        ),
        [
            "test.conf:2: [DEFAULT] service_plugins = vpnaas, metering is not supported",
            "test.conf:4: [securitygroup] enable_security_group = 0 is not supported"
        ]
    );
}

#[test]
fn middleware_that_a_site_has_added_is_not_supported() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("neutron.conf");
    fs::write(
        &file,
        "[database]
connection = sqlite:///a",
    )
    .unwrap();
    let problems = |pipeline: &str| {
        let text = format!(
            "[composite:neutronapi_v2_0]
keystone = cors authtoken {pipeline} extensions"
        );
        fs::write(dir.path().join("api-paste.ini"), text).unwrap();
        Config::load(std::slice::from_ref(&file), &[]).unwrap().review.unsupported
    };
    assert!(problems("keystonecontext").is_empty());
    assert!(
        problems("audit")[0]
            .problem
            .ends_with("api-paste.ini:2: the middleware audit is not supported")
    );
}

#[test]
fn a_deprecated_name_works_and_yields_to_the_current_one() {
    let types = |lines: &str| {
        let config = Config::from_text(format!(
            "[ml2]
{lines}"
        ))
        .unwrap();
        config.networks.default_types(false).to_vec()
    };
    assert_eq!(types("tenant_network_types = VXLAN, gre, vlan"), [Vxlan, Vlan]);
    assert_eq!(
        types(
            "project_network_types = vlan
tenant_network_types = vxlan"
        ),
        [Vlan]
    );
    assert!(
        error(
            "[ml2]
type_drivers = vlan
tenant_network_types = vxlan"
        )
        .contains("in type_drivers")
    );
}

#[test]
fn an_mtu_leaves_room_for_the_headers_and_fits_its_physical_network() {
    let mtu = |text, kind, name| Config::from_text(text).unwrap().networks.mtu(kind, name);
    assert_eq!([mtu("", Geneve, None), mtu("", Vxlan, None)], [1442, 1450]);
    assert_eq!(
        mtu(
            "[ml2]
path_mtu = 1400
overlay_ip_version = 6",
            Geneve,
            None
        ),
        1322
    );
    let jumbo = "[DEFAULT]
global_physnet_mtu = 9000
[ml2]
physical_network_mtus = a:1500, b : 9200";
    assert_eq!(mtu(jumbo, Geneve, None), 8942);
    assert_eq!(["a", "b", "c"].map(|name| mtu(jumbo, Vlan, Some(name))), [1500, 9000, 9000]);
    assert!(
        error(
            "[ml2]
physical_network_mtus = a:1500,a:1400"
        )
        .contains("given twice")
    );
    assert!(
        error(
            "[ml2]
physical_network_mtus = 1500"
        )
        .contains("expected KEY:VALUE")
    );
    assert!(
        error(
            "[ml2_type_geneve]
vni_ranges = 16711681:16711690"
        )
        .contains("cannot use ids")
    );
}

#[test]
fn an_account_may_have_any_of_keystoneauths_scopes() {
    let request = |lines: &str| {
        let text = format!(
            "[nova]
auth_section = own
[own]
auth_type = password
auth_url = http://k
username = u
password = p
{lines}"
        );
        let Access::Account(login, _) =
            Config::from_text(text).unwrap().nova.unwrap().service.access
        else {
            panic!("no account")
        };
        serde_json::from_str::<Value>(login.request.expose()).unwrap()["auth"].take()
    };
    assert_eq!(
        request(
            "project_name = s
default_domain_name = D"
        )["scope"],
        json!({"project": {"name": "s", "domain": {"name": "D"}}})
    );
    assert_eq!(request("system_scope = all")["scope"], json!({"system": {"all": true}}));
    assert_eq!(request("domain_id = d")["scope"], json!({"domain": {"id": "d"}}));
    assert_eq!(request("trust_id = t")["scope"], json!({"OS-TRUST:trust": {"id": "t"}}));
    let named = "auth_type = v3applicationcredential
application_credential_name = n
application_credential_secret = s";
    assert_eq!(
        request(named)["identity"]["application_credential"],
        json!({"name": "n", "secret": "s", "user": {"name": "u", "domain": {"id": "default"}}})
    );
}

/// `make conformance` runs these files against a real Keystone.
#[test]
fn installers_files_are_taken_as_they_are() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/config");
    let said = |review: Review| {
        let problems = review.unsupported.into_iter().map(|it| it.problem);
        let all = problems.chain(review.typos.into_iter().map(|it| it.text));
        Vec::from_iter(all.map(|text| text[text.find('[').unwrap()..].to_owned()))
    };
    for installer in ["charms", "devstack", "kolla-ansible", "openstack-ansible"] {
        let own = ["neutron.conf", "ml2_conf.ini"]
            .map(|it| folder.join("installers").join(installer).join(it));
        let config =
            Config::load(&[&own[..], &[folder.join("nucleon.conf")]].concat(), &[]).unwrap();
        assert!(config.keystone.is_some() && config.nova.is_some() && config.placement.is_some());
        let expected = (installer == "charms")
            .then_some("[DEFAULT] service_plugins = metering is not supported");
        assert_eq!(said(config.review), expected.as_slice(), "{installer}");
    }
    let agent = |names: [&str; 2]| {
        let files = names.map(|name| folder.join("installers").join(name));
        agent::Agent::load(&files, &[], &["metadata", "metering"]).unwrap()
    };
    let old = agent(["kolla-ansible/neutron.conf", "kolla-ansible/neutron_ovn_metadata_agent.ini"]);
    assert_eq!(
        (old.metadata.url.as_str(), old.southbound.remotes.len()),
        ("http://192.0.2.10:8775", 2)
    );
    assert_eq!(said(old.review), [""; 0]);
    let new = agent(["devstack/neutron.conf", "devstack/ovn_agent.ini"]);
    assert!(new.extensions.keys().eq(&["metadata"]));
    assert_eq!(said(new.review), ["[agent] extensions = qos_hwol is not supported"]);
}

#[test]
fn the_ovirt_providers_sections_are_read_by_pythons_rules() {
    let ovirt = |text: &str| {
        Config::from_text(format!("[DEFAULT]\nauth_strategy = ovirt\n{text}")).unwrap()
    };
    let config = ovirt(
        "[OVN REMOTE]\novn-remote=ssl:127.0.0.1:6641\n[OVIRT]\nx=y\nOvirt-SSO-Client-Secret: '$a;%%%(x)s'",
    );
    let Some(Ovirt {
        plugin: ovirt::Plugin::Sso(sso, ovirt::Authorization::UserName(name)), ..
    }) = config.ovirt
    else {
        panic!()
    };
    assert_eq!((sso.client_secret.expose(), name.as_str()), ("'$a;%y'", "admin@internal"));
    assert_eq!(
        config.ovn.northbound.tls.unwrap().ca.unwrap(),
        Path::new("/etc/pki/ovirt-engine/ca.pem")
    );
    assert!(config.ovn.southbound.is_none() && config.quotas.values().all(|limit| *limit == -1));
    assert!(
        error("[DEFAULT]\nauth_strategy = ovirt\n[AUTH]\nauth-plugin = mine")
            .starts_with("test.conf:4: [AUTH] auth-plugin: expected one of")
    );
}

#[test]
fn a_typo_gets_a_suggestion_and_neutrons_other_options_get_none() {
    let typos = |text: &str| {
        let typos = Config::from_text(text).unwrap().review.typos.into_iter();
        Vec::from_iter(typos.map(|typo| typo.intended))
    };
    assert_eq!(typos("[DEFAULT]\nbind_prot = 1"), ["[DEFAULT] bind_port"]);
    assert_eq!(typos("[DEFAULT]\nagent-down-time = 1"), ["[DEFAULT] agent_down_time"]);
    assert_eq!(typos("[DEFAULT]\novn_nb_connection = x"), ["[ovn] ovn_nb_connection"]);
    assert_eq!(typos("[quota]\nquota_port = 1"), ["[quotas] quota_port"]);
    assert_eq!(
        error("[nova]\nauth_type = none\nendpiont = http://nova"),
        "[nova] endpoint must be set; \
         test.conf:3: [nova] endpiont is unknown; did you mean [nova] endpoint?"
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/config");
    let files = ["neutron.conf", "ml2_conf.ini", "nucleon.conf"].map(|name| folder.join(name));
    let config = Config::load(&files, &[]).unwrap();
    assert!(
        config.review.unknown.is_empty() && config.review.typos.is_empty(),
        "{:?}",
        config.review
    );
    assert_eq!(config.ovn.northbound.remotes.len(), 3);
    assert_eq!(config.networks.mtu(Geneve, None), 8942);
    assert!(config.keystone.unwrap().login.request.expose().contains(r#""pa$word""#));

    let alone = Config::load(&files[..2], &[]).unwrap().database;
    assert!(matches!(alone, Database::Mysql(server) if server.database == "neutron"));
}

#[test]
fn keystone_is_the_default_where_one_is_named() {
    let account = "[keystone_authtoken]\nauth_url = http://127.0.0.1:5000\nusername = u\npassword = p\nproject_name = s\n";
    let strategy = |text: &str| Config::from_text(text).unwrap().auth_strategy;
    assert_eq!(strategy(account), AuthStrategy::Keystone);
    assert_eq!(strategy("[keystone_authtoken]\nauth_url =\n"), AuthStrategy::Builtin);
    assert_eq!(
        strategy(&format!("{account}[DEFAULT]\nauth_strategy = builtin")),
        AuthStrategy::Builtin
    );
}
