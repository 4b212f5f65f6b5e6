//! Headless Chromium, driven through its WebDriver.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Process, eventually, text};

pub struct Browser {
    driver: Client,
    session: String,
    _process: Process,
    _dir: TempDir,
}

impl Browser {
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e007}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const END: &str = "\u{e010}";
    pub const RIGHT: &str = "\u{e014}";
    pub const DOWN: &str = "\u{e015}";

    pub fn open(url: &str) -> Self {
        let dir = TempDir::new().unwrap();
        let mut process =
            Process::start(Command::new("chromedriver").arg("--port=0"), &dir.path().join("log"));
        let port = process.await_log("started successfully on port ");
        let driver = Client::new(&format!("http://127.0.0.1:{}", port.trim_end_matches('.')));
        let profile = format!("--user-data-dir={}", dir.path().join("profile").display());
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1340,880",
            &profile,
        ];
        arguments.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let wanted = json!({"goog:chromeOptions": {"args": arguments}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let reply =
            driver.post("/session", json!({"capabilities": {"alwaysMatch": wanted}})).expect(200);
        let session = format!("/session/{}", text(&reply["value"]["sessionId"]));
        let browser = Self { driver, session, _process: process, _dir: dir };
        browser.command("url", json!({"url": url}));
        browser
    }

    #[track_caller]
    fn command(&self, path: &str, body: Value) -> Value {
        self.driver.post(&format!("{}/{path}", self.session), body).expect(200)["value"].take()
    }

    /// The value of an expression in the page, where `all(SELECTOR)` lists elements.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let script =
            format!("const all = (it) => [...document.querySelectorAll(it)]; return {expression}");
        self.command("execute/sync", json!({"script": script, "args": []}))
    }

    #[track_caller]
    pub fn until(&self, expression: &str) {
        eventually(expression, || self.value(&format!("Boolean({expression})")) == true);
    }

    #[track_caller]
    pub fn await_text(&self, selector: &str, wanted: &str) {
        self.until(&format!(
            "all({}).some((it) => it.innerText.includes({}))",
            json!(selector),
            json!(wanted)
        ));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let element = self.command("element", json!({"using": "css selector", "value": selector}));
        let id = element.as_object().unwrap().values().next().unwrap();
        self.command(&format!("element/{}/click", text(id)), json!({}));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &[&str]) {
        let strokes = keys.iter().flat_map(|keys| keys.chars());
        let actions = strokes
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        self.command(
            "actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": Vec::from_iter(actions)}]}),
        );
    }

    /// What has gone wrong in the page since the last call, but for refusals by the API.
    pub fn errors(&self) -> Vec<String> {
        let entries = self.command("se/log", json!({"type": "browser"}));
        let messages =
            super::items(&entries).iter().map(|entry| text(&entry["message"]).to_owned());
        messages.filter(|it| !it.contains("Failed to load resource")).collect()
    }

    /// Saved as `NAME.png` in the folder `NUCLEON_SCREENSHOTS`, if that is set.
    pub fn screenshot(&self, name: &str) {
        let Ok(folder) = std::env::var("NUCLEON_SCREENSHOTS") else { return };
        let reply = self.driver.get(&format!("{}/screenshot", self.session)).expect(200);
        let image = openssl::base64::decode_block(text(&reply["value"])).unwrap();
        std::fs::write(format!("{folder}/{name}.png"), image).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.driver.try_send("DELETE", &self.session, "");
    }
}
