//! How the commands that call the API log in.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn a_cloud_of_clouds_yaml_is_found_as_the_openstack_client_finds_it() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let (ann, _) = cloud.account("ann", "7", "member");
    ann.port(&ann.network("10.0.0.0/24").0, json!({"name": "web"}));
    let folder = cloud.path("home/.config/openstack");
    fs::create_dir_all(&folder).unwrap();
    let explain = |name: &str| {
        let mut command = nucleon();
        command.args(["explain", "198.51.100.7", "web"]).current_dir(cloud.path(""));
        outcome(
            command
                .env("HOME", cloud.path("home"))
                .env("OS_CLOUD", name)
                .env("OS_USERNAME", "other"),
        )
    };
    let clouds = format!(
        "\u{feff}clouds:\r\n  mine:\r\n    auth: {{auth_url: '{}/v3', username: ann, project_name: 7, domain_name: Default}}\r\n",
        cloud.url
    );
    fs::write(folder.join("clouds.yaml"), clouds).unwrap();
    assert!(explain("theirs").1.contains("clouds.yaml has no cloud \"theirs\""));
    assert!(explain("mine").1.contains("the cloud \"mine\" has no password"));
    fs::write(folder.join("secure.yml"), "clouds: {mine: {auth: {password: 'hunter2}}}").unwrap();
    let (_, printed) = explain("mine");
    assert!(printed.contains("secure.yml:1") && !printed.contains("hunter2"), "{printed}");
    fs::write(folder.join("secure.yml"), "clouds: {mine: {auth: {password: secret}}}").unwrap();
    let (status, printed) = explain("mine");
    assert!(status == 3 && printed.contains("outside 198.51.100.7 sends icmp"), "{printed}");
}
