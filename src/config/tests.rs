use std::fs;
use std::path::Path;

use super::*;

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
    assert!(!config.ovn.create_tap);
    assert!(config.unknown.options.is_empty());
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
fn unknown_options_are_listed_once() {
    let config = Config::from_text("[DEFAULT]\napi_workers = 2\napi_workers = 3\n[a]\nb = c");
    assert_eq!(config.unwrap().unknown.options, ["[a] b", "[DEFAULT] api_workers"]);
}

#[test]
fn the_tunnel_mtu_leaves_room_for_the_headers() {
    let mtu = |text| Config::from_text(text).unwrap().networks.tunnel_mtu;
    assert_eq!(mtu(""), 1442);
    assert_eq!(mtu("[DEFAULT]\nglobal_physnet_mtu = 9000"), 8942);
    assert_eq!(mtu("[ml2]\npath_mtu = 1400\noverlay_ip_version = 6"), 1322);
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
        let typos = Config::from_text(text).unwrap().unknown.typos.into_iter();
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
        config.unknown.options.len() > 30 && config.unknown.typos.is_empty(),
        "{:?}",
        config.unknown
    );
    assert_eq!(config.ovn.northbound.remotes.len(), 3);
    assert_eq!(config.networks.tunnel_mtu, 8942);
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
