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
    pub const HOME: &str = "\u{e011}";
    pub const RIGHT: &str = "\u{e014}";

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
        let wanted = json!({"acceptInsecureCerts": true, "goog:chromeOptions": {"args": arguments}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let reply =
            driver.post("/session", json!({"capabilities": {"alwaysMatch": wanted}})).expect(200);
        let session = format!("/session/{}", text(&reply["value"]["sessionId"]));
        let browser = Self { driver, session, _process: process, _dir: dir };
        browser.go_to(url);
        browser
    }

    pub fn go_to(&self, url: &str) {
        self.command("url", json!({"url": url}));
    }

    /// Opens a window beside the others, and turns to it. Unlike a tab, it hides none of them.
    pub fn open_window(&self, url: &str) {
        let window = self.command("window/new", json!({"type": "window"}));
        self.command("window", json!({"handle": window["handle"]}));
        self.go_to(url);
    }

    /// Gives the page this many pixels, and the colour scheme `light` or `dark`.
    pub fn emulate(&self, [width, height]: [u32; 2], scheme: &str) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        for (name, parameters) in [("setDeviceMetricsOverride", size), ("setEmulatedMedia", media)]
        {
            let command = json!({"cmd": format!("Emulation.{name}"), "params": parameters});
            self.command("goog/cdp/execute", command);
        }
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
        eventually(&format!("{selector} says {wanted:?}"), || self.text(selector).contains(wanted));
    }

    /// The text that the matching elements show, a line for each.
    pub fn text(&self, selector: &str) -> String {
        let shown = format!("all({}).map((it) => it.innerText).join('\\n')", json!(selector));
        text(&self.value(&shown)).into()
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Value {
        self.command("element", json!({"using": "css selector", "value": selector}))
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let element = self.element(selector);
        let id = element.as_object().unwrap().values().next().unwrap();
        self.command(&format!("element/{}/click", text(id)), json!({}));
    }

    #[track_caller]
    pub fn double_click(&self, selector: &str) {
        let to = json!({"type": "pointerMove", "origin": self.element(selector), "x": 0, "y": 0});
        let clicks = ["pointerDown", "pointerUp"].repeat(2).into_iter();
        let actions = [to].into_iter().chain(clicks.map(|it| json!({"type": it, "button": 0})));
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": Vec::from_iter(actions)});
        self.command("actions", json!({"actions": [mouse]}));
    }

    /// Types over what a field has.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.value(&format!("all({})[0].select()", json!(selector)));
        self.press(&[text]);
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
        if std::thread::panicking() {
            let script = json!({"script": "return document.body.innerText", "args": []});
            let path = format!("{}/execute/sync", self.session);
            if let Ok(reply) = self.driver.try_send("POST", &path, script.to_string()) {
                eprintln!("--- The page says:\n{:.3000}", reply.body.to_string());
            }
        }
        _ = self.driver.try_send("DELETE", &self.session, "");
    }
}
