//! SIGHUP.

use std::fs;

use rustix::process::Signal;

use crate::support::*;

#[test]
fn a_hangup_reopens_the_log_and_applies_its_level_whatever_else_the_files_say() {
    let logging = "[DEFAULT]\nlog_dir = .\nuse_stderr = true\n";
    let mut cloud = Cloud::configured(logging);
    let reload = |cloud: &mut Cloud, options: &str| {
        fs::rename(cloud.path("nucleon.log"), cloud.path("nucleon.log.1")).unwrap();
        cloud.configure(&format!("{logging}{options}"));
        cloud.server().signal(Signal::HUP);
        let log = || fs::read_to_string(cloud.path("nucleon.log")).unwrap_or_default();
        eventually("the server has reloaded", || log().contains("the reload is done"));
        cloud.get("subnets").expect(200);
        log()
    };
    let log = reload(&mut cloud, "debug = true\nagent_down_time = 9");
    assert!(
        log.contains("GET /v2.0/subnets")
            && log.contains("need a restart: [DEFAULT] agent_down_time\n"),
        "{log}"
    );
    assert!(fs::read_to_string(cloud.path("nucleon.log.1")).unwrap().contains("listening on"));

    let log = reload(&mut cloud, "debug = perhaps");
    assert!(
        log.contains("keeping the old options: options.conf:4")
            && log.contains("GET /v2.0/subnets"),
        "{log}"
    );
    let log = reload(&mut cloud, "");
    assert!(!log.contains("GET /v2.0/subnets") && !log.contains("restart"), "{log}");
}

#[test]
fn a_log_file_that_cannot_be_opened_does_not_stop_the_start() {
    let mut cloud = Cloud::configured("[DEFAULT]\nlog_file = missing/server.log");
    assert!(cloud.server().log().contains("cannot log to missing/server.log"));
}

#[test]
fn a_hangup_reports_a_broken_certificate_and_takes_up_a_new_one() {
    let (live, old, new) = (Pki::new(), Pki::new(), Pki::new());
    live.replace_with(&old);
    let files = live.options(["ca_file", "cert_file", "key_file"]);
    let mut cloud = Cloud::configured(&format!("[DEFAULT]\nuse_ssl = true\n[ssl]\n{files}"));
    fs::copy(new.path("cert.pem"), live.path("cert.pem")).unwrap();
    cloud.server().signal(Signal::HUP);
    cloud.server().await_log("keeping the old certificates");
    assert!(old.is_served(&cloud.url, true));
    live.replace_with(&new);
    cloud.server().signal(Signal::HUP);
    assert!(new.is_served(&cloud.url, true));
}
