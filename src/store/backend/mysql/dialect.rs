//! Rewrites the SQL that the databases share into that of the MySQL family.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sqlx::MySql;
use sqlx::mysql::MySqlArguments;
use sqlx::query::Query;

use crate::store::backend::driver::Argument;

pub const TABLE_PREFIX: &str = "nucleon_";

pub type Statement = Query<'static, MySql, MySqlArguments>;

static DIFFERENCES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) \$(?<placeholder>\d+)
        | \b(?<keyword>FROM|INTO|UPDATE)\ (?<table>head|worker|changes|outbox|memos|records)\b
        | \b(?<reserved>keys)\b
        | \bAS\ BIGINT\b";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Prepares shared SQL, and binds its arguments.
pub fn prepare(sql: &str, arguments: &[Argument<'_>]) -> Statement {
    let (sql, in_order) = translate(sql, arguments);
    in_order.into_iter().fold(sqlx::query(sqlx::AssertSqlSafe(sql)), bind)
}

/// Returns the rewritten SQL, and its arguments in the order of its placeholders.
fn translate<'a>(sql: &str, arguments: &'a [Argument<'a>]) -> (String, Vec<&'a Argument<'a>>) {
    let mut in_order = Vec::new();
    let rewrite = |found: &Captures<'_>| {
        if let Some(number) = found.name("placeholder") {
            let number: usize = number.as_str().parse().expect("a placeholder has digits");
            in_order.push(&arguments[number - 1]);
            vec!["?"; placeholders(&arguments[number - 1])].join(", ")
        } else if let Some(table) = found.name("table") {
            format!("{} {TABLE_PREFIX}{}", &found["keyword"], table.as_str())
        } else if let Some(word) = found.name("reserved") {
            format!("`{}`", word.as_str())
        } else {
            "AS SIGNED".into()
        }
    };
    (DIFFERENCES.replace_all(sql, rewrite).into_owned(), in_order)
}

/// MySQL has no arrays, so a list takes a placeholder for each item. Their number is rounded up to a
/// power of two, because each length has to be prepared separately.
fn placeholders(argument: &Argument<'_>) -> usize {
    match argument {
        Argument::Texts(list) => list.len().next_power_of_two(),
        Argument::Integers(list) => list.len().next_power_of_two(),
        Argument::Text(_) | Argument::Integer(_) | Argument::Boolean(_) => 1,
    }
}

/// A list's spare placeholders repeat its last item. An empty list is a null, which nothing equals.
fn bind(statement: Statement, argument: &Argument<'_>) -> Statement {
    let places = 0..placeholders(argument);
    match argument {
        Argument::Text(text) => statement.bind(text.as_deref()),
        Argument::Integer(number) => statement.bind(number),
        Argument::Boolean(flag) => statement.bind(flag),
        Argument::Texts(list) => {
            places.map(|place| list.get(place).or(list.last())).fold(statement, Query::bind)
        }
        Argument::Integers(list) => {
            places.map(|place| list.get(place).or(list.last())).fold(statement, Query::bind)
        }
    }
}

#[test]
fn shared_sql_gets_its_prefixes_and_placeholders() {
    let sql = "SELECT records, keys, CAST($2 AS BIGINT) FROM records WHERE id IN ($1) OR a = $2";
    let arguments = [Argument::Integers(&[1, 2, 3]), 7.into()];
    let (sql, in_order) = translate(sql, &arguments);
    assert_eq!(
        sql,
        "SELECT records, `keys`, CAST(? AS SIGNED) FROM nucleon_records \
         WHERE id IN (?, ?, ?, ?) OR a = ?"
    );
    assert_eq!(Vec::from_iter(in_order.into_iter().map(placeholders)), [1, 4, 1]);
}
