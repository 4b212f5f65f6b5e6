use super::*;
use crate::config::Config;

fn mysql(url: &str) -> MysqlServer {
    match url.parse() {
        Ok(Database::Mysql(server)) => *server,
        other => panic!("{url}: {other:?}"),
    }
}

/// The parameters of each host's URL, without the usual name of the application.
fn postgresql(url: &str) -> Vec<String> {
    let Ok(Database::Postgresql(servers)) = url.parse() else { panic!("{url}") };
    let query =
        |url: &str| url.replace("postgresql://?", "").replace("&application_name=nucleon", "");
    servers.urls.iter().map(|url| query(url.expose())).collect()
}

#[test]
fn a_mysql_password_may_be_escaped_or_not() {
    for (written, password) in
        [("p%40ss%2Fw%3Ard%25", "p@ss/w:rd%"), ("a/b?c#d:e+f", "a/b?c#d:e+f"), ("100%", "100%")]
    {
        let server =
            mysql(&format!("mysql+pymysql://neutron:{written}@[::1]:3307/db?charset=utf8"));
        assert_eq!(server.password.unwrap().expose(), password);
        assert_eq!((&*server.user, &*server.host, server.port), ("neutron", "::1", 3307));
        assert_eq!((&*server.database, server.warnings.len()), ("db", 0));
    }
}

#[test]
fn mysql_tls_is_as_strict_as_in_pymysql() {
    for (query, mode) in [
        ("", TlsMode::Preferred),
        ("ssl_disabled=True&ssl_ca=/ca", TlsMode::Disabled),
        ("ssl_cert=/c&ssl_key=/k", TlsMode::Required),
        ("ssl_ca=/ca", TlsMode::VerifyIdentity),
        ("ssl_ca=/ca&ssl_check_hostname=false", TlsMode::VerifyCa),
        ("ssl_verify_cert=true", TlsMode::VerifyCa),
        ("ssl_verify_cert=true&ssl_verify_identity=true", TlsMode::VerifyIdentity),
        ("ssl_mode=VERIFY_CA&ssl_ca=/ca", TlsMode::VerifyCa),
    ] {
        assert_eq!(mysql(&format!("mariadb://u@h/db?{query}")).tls, mode, "{query}");
    }
}

#[test]
fn an_option_file_fills_in_what_the_url_leaves_out() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "\u{feff}!includedir /etc/my.cnf.d\r\n[client]\r\nport = 1\r\n[site]\r\n# A comment\r\n\
        user=other\r\npassword = \"a#b\"\r\nssl\r\nSSL-CA=/old\r\nssl-ca=/ca\r\nbind-address=192.0.2.1\r\n";
    std::fs::write(&file, text).unwrap();
    let url = format!("mysql://u@h/db?read_default_file={}", file.path().display());
    assert_eq!(mysql(&url).port, 1);
    let server = mysql(&format!("{url}&read_default_group=site"));
    assert_eq!((&*server.user, server.password.unwrap().expose()), ("u", "a#b"));
    assert_eq!(
        (server.port, server.ca, server.tls),
        (3306, Some("/ca".into()), TlsMode::VerifyIdentity)
    );
    assert_eq!(
        server.warnings,
        ["[database] connection: the parameter bind_address has no effect"]
    );
    assert!(mysql(&format!("{url}.absent")).warnings[0].ends_with("is missing"));
}

#[test]
fn postgresql_keeps_every_host() {
    let both = ["host=a&port=1&user=u&dbname=db", "host=b&port=2&user=u&dbname=db"];
    for url in [
        "postgresql://u@a:1,b:2/db?target_session_attrs=read-write",
        "postgresql://u@/db?host=a,b&port=1,2",
        "postgresql+psycopg2://u@/db?host=a:1&host=b:2",
    ] {
        assert_eq!(postgresql(url), both, "{url}");
    }
    assert_eq!(postgresql("postgres://[::1]:1,b"), ["host=%3A%3A1&port=1", "host=b"]);
    assert_eq!(
        postgresql("postgres://u:p@ss@:1?host=/run"),
        ["host=%2Frun&port=1&user=u&password=p%40ss"]
    );
    assert_eq!(
        postgresql("postgres://h?sslmode=require&sslrootcert=ca"),
        ["host=h&sslmode=verify-ca&sslrootcert=ca"]
    );
}

#[test]
fn a_parameter_without_effect_draws_a_warning() {
    for url in ["postgresql://u@h/db?keepalives=1", "mysql://u@h/db?plugin=dbcounter"] {
        assert_eq!(url.parse::<Database>().unwrap().warnings().len(), 1, "{url}");
    }
}

#[test]
fn a_url_that_cannot_be_honoured_is_refused_without_its_password() {
    for (url, cause) in [
        (
            "postgresql://u:hunter2@h/db?channel_binding=require",
            "channel_binding asks for security",
        ),
        ("postgresql://u:hunter2@h/db?target_session_attrs=standby", "needs the primary"),
        ("postgresql://u:hunter2@a,b,c/db?port=1,2", "for each host"),
        ("postgresql://u:hunter2@h/db?sslmode=strict", "sslmode must be"),
        ("postgresql://u:1?hunter2@h/db", "percent-encode"),
        ("postgresql://u:1/hunter2@h/db", "percent-encode"),
        ("mysql://u:hunter2@h/db?ssl_cipher=AES", "ssl_cipher asks for security"),
        ("mysql://u:hunter2@h/db?ssl_verify_cert=perhaps", "true or false"),
        ("mysql://u:a@hunter2@h/db", "percent-encode"),
        ("mysql://u:hunter2@h:99999/db", "port"),
        ("mysql://u:hunter2@h", "no database"),
    ] {
        let said = url.parse::<Database>().unwrap_err();
        assert!(said.contains(cause) && !said.contains("hunter2"), "{url}: {said}");
    }
}

#[test]
fn connection_parameters_join_those_of_the_url() {
    for url in ["mysql://u@h/db", "mysql://u@h/db?charset=utf8"] {
        let text = format!("[database]\nconnection = {url}\nconnection_parameters = ssl_ca=/ca");
        let Database::Mysql(server) = Config::from_text(text).unwrap().database else { panic!() };
        assert_eq!(server.tls, TlsMode::VerifyIdentity);
    }
}
