//! The language and the laying of a site's rules over the defaults. `make conformance` compares
//! both with the real oslo.policy.

use std::path::Path;

use serde_json::{Value, json};

use super::{Caller, Credential, Identity, Policy, Role, Rules, rules};
use crate::config::{Config, policy};

const POLICY: Policy = Policy::new(
    "port",
    rules! {
        "update_port": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
        "update_port:tags": [ADMIN, MEMBER] was [ADMIN, MANAGER];
    },
);

fn compile(file: &str, options: &str) -> Result<Rules, String> {
    let options = Config::from_text(format!("[oslo_policy]\n{options}")).unwrap().policy;
    let site = policy::parse(Path::new("policy.yaml"), file).map_err(|it| it.to_string())?;
    Rules::compile([&POLICY].into_iter(), &site, &options).map_err(|it| it.to_string())
}

fn caller(roles: &str, file: &str, options: &str) -> Caller {
    let identity = Identity {
        user: "ann".into(),
        project: "red".into(),
        roles: roles.split_whitespace().map(Role::from).collect(),
        details: [(Credential::ProjectName, "Red".into())].into(),
        ..Identity::default()
    };
    Caller::new(identity, compile(file, options).unwrap().into())
}

fn allows(caller: &Caller, rule: &str) -> bool {
    let target = json!({
        "project_id": "red", "network:project_id": "blue", "name": "ann", "mtu": 1400,
        "shared": true, "device_owner": "compute:nova", "description": "NetAdmin", "qos": null,
    });
    caller.allows(rule, target.as_object().unwrap())
}

#[test]
fn each_form_of_rule_has_the_meaning_that_oslo_policy_gives_it() {
    let allowed = json!([
        "",
        "@",
        null,
        [],
        "role:netadmin",
        "role:MEMBER",
        "! or @ and @",
        "@ or @ and !",
        "not ! and @",
        "NOT (! OR !)",
        "((role:member))",
        "not not @",
        "rule:owner",
        "rule:undefined_and_so_default",
        "tenant_id:%(tenant_id)s",
        "not rule:network_owner",
        "user_id:%(name)s",
        "project_name:Red",
        "role:%(description)s",
        "domain_id:None",
        "is_admin:False",
        "is_admin_project:True",
        "1400:%(mtu)s",
        "True:%(shared)s",
        "'ann-1400%':%(name)s-%(mtu)s%%",
        "None:%(qos)s",
        "field:networks:shared=true",
        "field:networks:mtu=1400",
        "field:port:device_owner=~compute:|x",
        [["role:member", "!"], ["role:member", "@"]],
        ["!", "@"],
    ]);
    let denied = json!([
        "!",
        [[]],
        "role:admin",
        "(@ or @) and !",
        "not @ and !",
        "project_name:red",
        "project_id:%(network:project_id)s",
        "project_id:%(network_tenant_id)s",
        "user_id:%(missing)s",
        "colour:red",
        "service_roles:service",
        "field:port:shared=True",
        "field:port:device_owner=~nova",
        "field:ports:qos=None",
        [["role:member", "!"]],
    ]);
    for (rules, verdict) in [(allowed, true), (denied, false)] {
        for rule in rules.as_array().unwrap() {
            let caller = caller("member NetAdmin", &json!({"tried": rule}).to_string(), "");
            assert_eq!(allows(&caller, "tried"), verdict, "{rule}");
        }
    }
}

#[test]
fn a_rule_that_cannot_be_used_is_refused_with_its_line() {
    let deep = format!("{}@{}", "(".repeat(9000), ")".repeat(9000));
    for (rule, problem) in [
        (json!("role:a or"), "a check is missing"),
        (json!(" "), "a check is missing"),
        (json!("role:a role:b"), "neither `and` nor `or`"),
        (json!("(role:a"), "expected `and`, `or` or )"),
        (json!("role:a)"), "a ) has no ("),
        (json!("admin"), "is not a check"),
        (json!("'role:a'"), "make it a string"),
        (json!("not http://user:secret@judge.test/%(name)s"), "http: checks"),
        (json!([["https://judge.test"]]), "https: checks"),
        (json!("user_id:100%"), "neither %(name)s nor %%"),
        (json!("field:shared=True"), "is not field:RESOURCE"),
        (json!("field:ports:name=~(?!a)"), "is not supported"),
        (json!("field:ports:name=~a)|(b"), "is not supported"),
        (json!("not rule:bad"), "circle: bad -> bad"),
        (json!(deep), "nested deeper"),
        (json!(true), "neither text nor a list"),
    ] {
        let error = compile(&format!("# A comment.\ngood: '@'\nbad: {rule}\n"), "").err().unwrap();
        assert!(error.starts_with("policy.yaml:3: rule \"bad\""), "{error}");
        assert!(error.contains(problem) && !error.contains("secret"), "{error}");
    }
    assert!(compile("a: '@'\nb: \"open\n", "").err().unwrap().starts_with("policy.yaml:"));
    assert!(compile("- a list\n", "").err().unwrap().starts_with("policy.yaml:1"));
}

#[test]
fn rules_that_would_take_too_long_are_refused() {
    let chain = |length, text: fn(usize) -> String| {
        let rules = (0..length).map(|at| (format!("r{at}"), text(at + 1)));
        Value::from_iter(rules.chain([(format!("r{length}"), "@".into())])).to_string()
    };
    let doubling = chain(20, |next| format!("rule:r{next} and rule:r{next}"));
    assert!(compile(&doubling, "").err().unwrap().contains("more than 10000 checks"));
    let long = chain(5000, |next| format!("rule:r{next}"));
    assert!(compile(&long, "").err().unwrap().contains("more than 24 rules"));
}

#[test]
fn files_work_as_people_save_them() {
    for file in [
        "\u{feff}\"update_port\": \"role:a\"\r\n",
        "{\n\t\"update_port\": \"role:a\"\n}\n",
        "---\nupdate_port: '!'\nupdate_port: >-\n  role:a or\n  role:b\n",
    ] {
        assert!(allows(&caller("a", file, ""), "update_port"), "{file}");
    }
    for empty in ["", "# Nothing.\n", "{}", "---\n"] {
        assert!(allows(&caller("member", empty, ""), "update_port"), "{empty}");
    }
}

#[test]
fn the_old_defaults_suffice_only_if_the_new_are_not_enforced() {
    let old = "enforce_new_defaults = false";
    assert!(!allows(&caller("_member_", "", ""), "update_port"));
    assert!(allows(&caller("_member_", "", old), "update_port"));
    assert!(!allows(&caller("_member_", "update_port: role:member", old), "update_port"));
    // Neutron then asks no rule about an administrator.
    assert!(!allows(&caller("admin", "update_port: '!'", ""), "update_port"));
    assert!(allows(&caller("admin", "update_port: '!'", old), "update_port"));
}

#[test]
fn a_rule_under_its_former_name_applies_unless_it_repeats_the_old_default() {
    let tags = |file| allows(&caller("member", file, ""), "update_port:tags");
    assert!(!tags("update_ports_tags: role:tagger"));
    assert!(tags("update_ports_tags: role:tagger\nupdate_port:tags: role:member"));
    assert!(tags("update_ports_tags: rule:update_port:tags"));
    assert!(tags(
        "update_ports_tags: (rule:admin_only) or (role:manager and project_id:%(project_id)s)"
    ));
}

#[test]
fn privileges_come_from_rules_and_never_from_the_default_rule() {
    let file = "context_is_admin: role:root\ncontext_with_global_access: role:audit or rule:typo";
    assert!(caller("ROOT", file, "").is_admin());
    assert!(!caller("admin", file, "").is_admin());
    assert!(caller("audit", file, "").sees_all_projects());
    assert!(!caller("member", file, "").sees_all_projects());
}
