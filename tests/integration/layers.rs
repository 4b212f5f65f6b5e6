//! Holds the source to the layers of `docs/architecture.md`.

use std::fs;
use std::path::Path;

/// A module may import from the rows above its own, and from its own row.
const LAYERS: &[&[&str]] = &[
    &["types", "config", "net", "telemetry", "ovsdb"],
    ENGINE,
    &["kinds"],
    &["features"],
    &["store", "auth", "openstack"],
    &["worker", "adopt"],
    &["api", "agent", "dev", "doctor", "hook"],
    &["cli", "fuzz", "lib", "main"],
];
const ENGINE: &[&str] = &["model", "rest", "policy", "ovn"];

/// The words by which code does I/O, waits, or reads the wall clock.
const EFFECTS: &[&str] = &[
    "async",
    "await",
    "tokio",
    "reqwest",
    "rustix",
    "fs",
    "io",
    "env",
    "process",
    "thread",
    "TcpStream",
    "UdpSocket",
    "UnixStream",
    "Session",
    "Cluster",
    "SystemTime",
    "println",
];
const SQL: &[&str] =
    &["sqlx", "SELECT ", "INSERT INTO", "DELETE FROM", "CREATE TABLE", "PRAGMA ", " SET "];

/// One file under `src`, without its comments and its unit tests.
struct Source {
    path: String,
    text: String,
    /// The text without its string literals.
    code: String,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let end = ["#[cfg(test)]\nmod tests {", "#[test]"].map(|mark| text.find(mark));
        let text = &text[..end.into_iter().flatten().min().unwrap_or(text.len())];
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let text = Vec::from_iter(lines).join("\n");
        let unescaped = text.replace("\\\\", "").replace("\\\"", "").replace("'\"'", "");
        Self { path: path.into(), code: unescaped.split('"').step_by(2).collect(), text }
    }

    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    /// The top-level modules that the file names in `crate::a` and `crate::{a, b}`.
    fn imports(&self) -> Vec<&str> {
        let paths = self.code.split("crate::").skip(1);
        let lists = paths.map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap(),
            None => words(rest).next().unwrap(),
        });
        lists.flat_map(words).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|modules| modules.contains(&module));
    found.unwrap_or_else(|| panic!("{module} is in no layer"))
}

fn sources(folder: &Path, root: &Path) -> Vec<Source> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| match path.file_name().unwrap().to_str().unwrap() {
        "tests" | "tests.rs" => Vec::new(),
        _ if path.is_dir() => sources(path, root),
        name if name.ends_with(".rs") => {
            let relative = path.strip_prefix(root).unwrap().to_str().unwrap();
            vec![Source::new(relative, &fs::read_to_string(path).unwrap())]
        }
        _ => Vec::new(),
    };
    paths.flat_map(|path| read(&path)).collect()
}

/// The queries that kinds add to the Model, which the engine could call with no import.
fn queries_of_kinds(sources: &[Source]) -> Vec<&str> {
    let kinds = sources.iter().filter(|source| source.module() == "kinds");
    let blocks = kinds.flat_map(|source| source.code.split("impl Model {").skip(1));
    let bodies = blocks.map(|block| block.split("\n}").next().unwrap());
    bodies.flat_map(|body| body.split("pub fn ").skip(1)).flat_map(|it| words(it).next()).collect()
}

fn violations(sources: &[Source]) -> Vec<String> {
    let (queries, mut found) = (queries_of_kinds(sources), Vec::new());
    for source @ Source { path, text, code } in sources {
        let (module, mut report) = (source.module(), |what| found.push(format!("{path} {what}")));
        for import in source.imports().into_iter().filter(|it| layer(it) > layer(module)) {
            report(format!("imports {import}"));
        }
        if ENGINE.contains(&module) {
            let called = queries.iter().filter(|query| code.contains(&format!(".{query}(")));
            called.for_each(|query| report(format!("calls a kind's query {query}")));
        }
        if (layer("model")..=layer("features")).contains(&layer(module)) {
            let effects = words(code).filter(|word| EFFECTS.contains(word));
            let others = ["Time::now", "crate::net"].into_iter().filter(|it| code.contains(it));
            effects.chain(others).for_each(|word| report(format!("does I/O with {word}")));
        }
        if layer(module) <= layer("kinds") && module != "config" && code.contains(".ovirt") {
            report("asks for the dialect".into());
        }
        if !path.starts_with("store/backend/") {
            let statements = SQL.iter().filter(|word| text.contains(*word));
            statements.for_each(|word| report(format!("has SQL: {}", word.trim())));
            let databases = ["Database::Sqlite", "Database::Postgresql", "Database::Mysql"];
            if module != "config" && databases.iter().any(|it| code.contains(it)) {
                report("asks which database it has".into());
            }
        }
    }
    found
}

#[test]
fn the_source_keeps_to_its_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let sources = sources(&root, &root);
    assert!(queries_of_kinds(&sources).contains(&"ports_of"));
    assert_eq!(violations(&sources), [""; 0]);
}

#[test]
fn each_kind_of_violation_is_noticed() {
    let kind = "impl Model {\n    pub fn ports_of(&self) {}\n}";
    for (path, text, violation) in [
        ("rest/list.rs", "use crate::kinds::Port;", "imports kinds"),
        ("kinds/port/api.rs", "use crate::{model, store};", "imports store"),
        ("ovn/plan.rs", "model.ports_of(id)", "calls a kind's query ports_of"),
        ("features/batch.rs", "std::fs::read(path)", "does I/O with fs"),
        ("kinds/agent/api.rs", "async fn record() {}", "does I/O with async"),
        ("kinds/port/mac.rs", "config.ovirt.is_some()", "asks for the dialect"),
        ("store/outbox.rs", r#"run("DELETE FROM outbox")"#, "has SQL: DELETE FROM"),
        ("doctor/store.rs", "Database::Sqlite(_) => {}", "asks which database it has"),
    ] {
        let sources = [Source::new("kinds/port/record.rs", kind), Source::new(path, text)];
        assert_eq!(violations(&sources), [format!("{path} {violation}")]);
    }
}
