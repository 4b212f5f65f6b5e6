//! A cloud with users who can log in to the page.

use std::ops::{Deref, DerefMut};

use serde_json::{Value, json};

use crate::support::*;

pub struct Site {
    cloud: Cloud,
    /// The real Keystone, as its administrator.
    keystone: Option<Client>,
    pub admin: Account,
    _pki: Option<Pki>,
}

/// A user, who has a project of the same name. It acts as that user's client.
pub struct Account {
    pub name: String,
    pub project_id: String,
    client: Client,
}

impl Site {
    /// Has the built-in identity service. If `NUCLEON_TEST_KEYSTONE` is the URL of the Keystone of
    /// `make conformance`, it has that instead, and TLS.
    pub fn start(options: &str) -> Self {
        let mut cloud = Cloud::stopped("");
        let url = std::env::var("NUCLEON_TEST_KEYSTONE").ok();
        let pki = url.as_ref().map(|_| Pki::new());
        let identity = match url.as_ref().zip(pki.as_ref()) {
            None => "auth_strategy = builtin".into(),
            Some((url, pki)) => format!(
                "auth_strategy = keystone\nuse_ssl = true\n[ssl]\ncert_file = {}\nkey_file = {}\n\
                 [keystone_authtoken]\nauth_type = password\nauth_url = {url}/v3\nusername = service\n\
                 password = service-password\nproject_name = service",
                pki.path("cert.pem").display(),
                pki.path("key.pem").display()
            ),
        };
        cloud.configure(&format!("{NO_QUOTAS}[DEFAULT]\n{identity}\n{options}"));
        cloud.start_server();
        let keystone = url.map(|url| {
            let anonymous = Client::new(&url);
            anonymous.with("x-auth-token", &token(&anonymous, "admin", "admin-password"))
        });
        let admin = add_account(&cloud, keystone.as_ref(), "ops", "admin");
        Self { cloud, keystone, admin, _pki: pki }
    }

    pub fn member(&self, name: &str) -> Account {
        add_account(&self.cloud, self.keystone.as_ref(), name, "member")
    }

    pub fn page(&self) -> String {
        format!("{}/ui/", self.cloud.url)
    }

    /// A browser in which an account has logged in.
    pub fn open_as(&self, account: &Account) -> Browser {
        let browser = Browser::open(&self.page());
        account.log_in(&browser);
        browser
    }
}

fn add_account(cloud: &Cloud, keystone: Option<&Client>, name: &str, role: &str) -> Account {
    let Some(keystone) = keystone else {
        let (client, project_id) = cloud.account(name, name, role);
        return Account { name: name.into(), project_id, client };
    };
    // All the tests share this Keystone.
    let name = format!("{name}-{:.6}", uuid::Uuid::new_v4().to_string());
    let create = |kind: &str, body| {
        keystone.post(&format!("/v3/{kind}s"), json!({kind: body})).expect(201)[kind].take()
    };
    let project = create("project", json!({"name": name}));
    let user = create("user", json!({"name": name, "password": "secret"}));
    let role = keystone.get(&format!("/v3/roles?name={role}")).expect(200)["roles"][0].take();
    let grant = format!("/v3/projects/{}/users/{}/roles/{}", id(&project), id(&user), id(&role));
    keystone.send("PUT", &grant, "").expect(204);
    let client = cloud.with("x-auth-token", &token(keystone, &name, "secret"));
    Account { name, project_id: id(&project).into(), client }
}

fn token(keystone: &Client, name: &str, password: &str) -> String {
    let named = json!({"name": name, "domain": {"name": "Default"}});
    let user = merge(named.clone(), json!({"password": password}));
    let identity = json!({"methods": ["password"], "password": {"user": user}});
    let login = json!({"auth": {"identity": identity, "scope": {"project": named}}});
    keystone.post("/v3/auth/tokens", login).header("x-subject-token").unwrap().into()
}

impl Account {
    pub fn type_login(&self, browser: &Browser, password: &str) {
        browser.until("document.activeElement.name === 'user'");
        browser.fill("#login [name=user]", &self.name);
        browser.press(&[Browser::TAB, password]);
    }

    pub fn log_in(&self, browser: &Browser) {
        self.type_login(browser, "secret");
        browser.press(&[Browser::ENTER]);
        browser.await_text("#who", &self.name);
    }

    /// A network of this name with one subnet.
    pub fn named_network(&self, name: &str, cidr: &str) -> (Value, Value) {
        let network = self.create("network", json!({"name": name}));
        let subnet = self.subnet(&network, cidr, json!({}));
        (network, subnet)
    }
}

impl Deref for Account {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Deref for Site {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.cloud
    }
}

impl DerefMut for Site {
    fn deref_mut(&mut self) -> &mut Cloud {
        &mut self.cloud
    }
}
