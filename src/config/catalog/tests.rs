//! Checks the catalog against the code, and generates the sample files and the tables in
//! `docs/configuration.md`. After a change to the catalog, run these tests with `UPDATE_DOCS=1`.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use itertools::Itertools;

use super::harmless::{self, HARMLESS};
use super::unsupported::{self, LIMITS};
use super::{GROUPS, Group, Program, neutron};
use crate::config::agent::Agent;
use crate::config::reader::qualified_name;
use crate::config::{AuthStrategy, Config, files};

fn groups(program: Program) -> impl Iterator<Item = &'static Group> {
    GROUPS.iter().filter(move |group| group.programs.contains(&program))
}

/// Lists each section of a program with its options.
fn sections(program: Program) -> Vec<(&'static str, Vec<[&'static str; 3]>)> {
    let options = |section| {
        let groups = groups(program).filter(|group| group.sections.contains(section));
        (*section, groups.flat_map(|group| group.options).copied().collect())
    };
    groups(program).flat_map(|group| group.sections).unique().map(options).collect()
}

/// Returns configuration files that together make the program read every option.
fn settings(program: Program) -> Vec<String> {
    let accounts = |lines: &str| {
        let account = |section| format!("[{section}]\nauth_url = http://k\n{lines}");
        let all = ["keystone_authtoken", "nova", "placement", "designate", "ironic"]
            .map(account)
            .concat();
        let all = all
            + "[DEFAULT]\nexternal_dns_driver = designate\n[ironic]\nenable_notifications = true\n";
        format!("[DEFAULT]\nauth_strategy = keystone\n[ovn]\novn_metadata_enabled = true\n{all}")
    };
    match program {
        Program::Server => vec![
            accounts("auth_type = password\nusername = u\npassword = p\nproject_name = s\n"),
            accounts(
                "auth_type = v3applicationcredential\napplication_credential_id = i\n\
                 application_credential_secret = s\n",
            ),
            accounts(
                "auth_type = v3applicationcredential\napplication_credential_name = n\n\
                 application_credential_secret = s\nusername = u\n",
            ),
            "[oslo_messaging_notifications]\ndriver = messagingv2\n".into(),
            "[DEFAULT]\nuse_ssl = true\n[ssl]\ncert_file = c\n".into(),
            "[cors]\nallowed_origin = *\n[ovn]\nha_failover_strategy = manual\n".into(),
            String::new(),
        ],
        Program::Provider => vec!["[SSL]\nhttps-enabled = true\n".into(), String::new()],
        Program::Agent => vec![String::new()],
    }
}

/// Returns the configuration that a program reads from a file, as text, and the options that the
/// program looked up.
fn read(program: Program, text: &str) -> (String, BTreeSet<(String, String)>) {
    let reader = files::with_database(text.as_bytes()).unwrap();
    let server = |forced| format!("{:?}", Config::read(&reader, forced).unwrap());
    let whole = match program {
        Program::Server => server(None),
        Program::Provider => server(Some(AuthStrategy::Ovirt)),
        Program::Agent => format!("{:?}", Agent::read(&reader, &["metadata"]).unwrap()),
    };
    (whole.split("review:").next().unwrap().into(), reader.looked_up.take())
}

#[test]
fn it_lists_the_options_that_are_read_with_their_defaults() {
    let mut of_server = BTreeSet::new();
    for program in [Program::Server, Program::Provider, Program::Agent] {
        let (mut listed, mut looked_up) = (BTreeSet::new(), BTreeSet::new());
        for text in settings(program) {
            let (usual, names) = read(program, &text);
            looked_up.extend(names);
            for (section, options) in sections(program) {
                for [name, default, _] in options {
                    listed.insert((section.to_lowercase(), name.to_owned()));
                    let with_default = format!("[{section}]\n{name} = {default}\n\n{text}");
                    let is_same = default.is_empty() || read(program, &with_default).0 == usual;
                    assert!(is_same, "[{section}] {name} is not {default}");
                }
            }
        }
        if program == Program::Provider {
            // The provider's sections inherit from DEFAULT, and the provider also reads the
            // server's options.
            looked_up.retain(|name| !name.1.contains('-') || name.0 != "default");
            looked_up.retain(|name| listed.contains(name) || !of_server.contains(name));
        }
        let odd = Vec::from_iter(looked_up.symmetric_difference(&listed));
        assert!(odd.is_empty(), "{odd:?}");
        of_server.extend(listed);
    }
}

#[test]
fn each_of_neutrons_options_has_a_class() {
    let names = Vec::from_iter(neutron::options().map(|(name, _)| name));
    assert!(names.len() > 600);
    let unclassified =
        Vec::from_iter(names.iter().filter(|(section, option)| !super::is_known(section, option)));
    assert!(unclassified.is_empty(), "{unclassified:?}");
}

#[test]
fn no_option_is_named_as_harmless_and_in_another_class_too() {
    for (sections, options) in HARMLESS.iter().flat_map(|group| group.options) {
        for (section, option) in sections.split(' ').cartesian_product(options.split_whitespace()) {
            assert!(harmless::includes(section, option));
            let has_class = super::find(section, option).is_some()
                || unsupported::find(section, option).is_some();
            assert!(!has_class, "[{section}] {option}");
        }
    }
}

/// The files are those under which `make conformance` compares nucleon with Neutron.
#[test]
fn the_comparison_with_neutron_sets_each_option_that_shapes_replies_or_rows() {
    // These say how to reach a peer or where to log, and each has tests of its own.
    const ELSEWHERE: &[&str] = &[
        "[database]",
        "[keystone_authtoken]",
        "[nova]",
        "[placement]",
        "[designate]",
        "[ironic]",
        // The suite `bgp` sets these, and compares its rows with Neutron's.
        "[bgp]",
        "[DEFAULT] external_dns_driver",
        "[ml2] mechanism_drivers",
        "[ml2] tunnelled_network_rp_name",
        "[ssl]",
        "[oslo_",
        "[ovn] ovn_nb_",
        "[ovn] ovn_sb_",
        "[DEFAULT] auth_strategy",
        "[DEFAULT] notify_nova_",
        "[DEFAULT] debug",
        "[DEFAULT] log_",
        "[DEFAULT] use_",
        "[DEFAULT] transport_url",
        "[DEFAULT] control_exchange",
        "[DEFAULT] host",
    ];
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/options");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "conf"));
    let entries = Vec::from_iter(files.flat_map(|file| files::parse(&file).unwrap()));
    let is_changed = |section: &str, option: &str| {
        let default = super::find(section, option).map(|known| known.default);
        let mut same = entries.iter().filter(|it| it.section == section && it.option == option);
        // Every other run has these two options away from nucleon's defaults.
        let is_usually_set = ["ovn_metadata_enabled", "ovs_create_tap"].contains(&option);
        same.any(|entry| Some(entry.value.as_str()) != default || is_usually_set)
    };
    let of_server =
        Vec::from_iter(sections(Program::Server).into_iter().flat_map(|(section, options)| {
            options.into_iter().map(move |[name, ..]| (section.to_lowercase(), name))
        }));
    let honoured = neutron::options()
        .map(|(name, _)| name)
        .filter(|(section, option)| of_server.contains(&(section.to_string(), option)));
    let unset = honoured.filter(|(section, option)| !is_changed(section, option));
    let unset = unset.map(|(section, option)| qualified_name(section, option));
    let unset =
        Vec::from_iter(unset.filter(|name| !ELSEWHERE.iter().any(|it| name.starts_with(it))));
    assert!(unset.is_empty(), "{unset:?}");
}

/// The tables of the options that are not honoured.
fn other_classes() -> String {
    let code =
        |words: &str, form: fn(&str) -> String| words.split_whitespace().map(form).join(", ");
    let (section, word) = (|it: &str| format!("`[{it}]`"), |it: &str| format!("`{it}`"));
    let mut text = String::from(
        "\n## Not supported\n\n| Option | Values that are fine | With any other value |\n|---|---|---|\n",
    );
    for limit in LIMITS {
        // Python's class paths are left out: each stands for a short name that is listed.
        let is_path = |word: &&str| word.contains(".services.") || word.starts_with("networking_");
        let accepted = limit.accepted.split_whitespace().filter(|word| !is_path(word)).join(" ");
        let (sections, accepted) = (code(limit.sections, section), code(&accepted, word));
        text += &format!("| {sections} `{}` | {accepted} | {} |\n", limit.option, limit.effect);
    }
    text += "\n## Harmless\n\n| What they tune | Sections that have them |\n|---|---|\n";
    for group in HARMLESS {
        let sections = group.options.iter().map(|(sections, _)| sections).join(" ");
        text += &format!("| {} | {} |\n", group.reason, code(&sections, section));
    }
    text
}

fn reference() -> String {
    let titles = [
        (Program::Server, "The server"),
        (Program::Agent, "The host agent"),
        (Program::Provider, "The server in an oVirt site"),
    ];
    let mut text = String::new();
    for (program, title) in titles {
        text += &format!("\n## {title}\n");
        for (sections, alike) in &groups(program).chunk_by(|group| group.sections) {
            let sections = sections.iter().map(|section| format!("`[{section}]`")).join(", ");
            text += &format!("\n| {sections} | Default | Meaning |\n|---|---|---|\n");
            for [name, default, meaning] in alike.flat_map(|group| group.options) {
                let default =
                    if default.is_empty() { String::new() } else { format!("`{default}`") };
                text += &format!("| `{name}` | {default} | {meaning} |\n");
            }
        }
    }
    text
}

fn sample(program: Program, command: &str) -> String {
    let mut text = format!("# For `nucleon {command}`. Each option is shown with its default.\n");
    for (section, options) in sections(program) {
        text += &format!("\n[{section}]\n");
        for [name, default, meaning] in options {
            let line = match name {
                "connection" => "connection = sqlite:////var/lib/nucleon/nucleon.db".into(),
                _ => format!("#{name} = {default}"),
            };
            text += &format!("\n# {}.\n{}\n", meaning.replace('`', ""), line.trim_end());
        }
    }
    text
}

#[test]
fn the_manual_and_the_samples_follow_it() {
    const MARK: &str = "<!-- The rest is generated from src/config/catalog. -->\n";
    let path = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let manual = fs::read_to_string(path("docs/configuration.md")).unwrap();
    for (name, text) in [
        (
            "docs/configuration.md",
            [manual.split_once(MARK).unwrap().0, MARK, &reference(), &other_classes()].concat(),
        ),
        ("deploy/nucleon.conf", sample(Program::Server, "serve")),
        ("deploy/agent.conf", sample(Program::Agent, "agent")),
    ] {
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(path(name), &text).unwrap();
        }
        let is_current = fs::read_to_string(path(name)).unwrap() == text;
        assert!(is_current, "{name} is out of date: run this with UPDATE_DOCS=1");
    }
    let config = Config::load(&[path("deploy/nucleon.conf")], &[]).unwrap();
    assert!(config.review.unknown.is_empty());
}
