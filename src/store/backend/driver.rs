//! Runs a statement on any database, so that SQL which the databases share is written once.
//!
//! Shared SQL has the placeholders `$1`, `$2` and so on, and plain table names. All of it passes
//! through [`Driver::execute`] or [`Driver::for_each`], where a backend whose database needs other
//! placeholders or a table prefix can rewrite it.

use std::borrow::Cow;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::{Stream, TryStreamExt};
use sqlx::{ColumnIndex, Decode, Type};
use uuid::Uuid;

use super::Error;
use crate::store::damaged;

/// A function that receives the rows of a query, one at a time.
pub type Visitor<'a> = &'a mut (dyn FnMut(Columns) -> Result<(), Error> + Send);
/// One row of a query's result.
pub type Columns = Box<dyn ReadColumn>;

/// An open connection. Only backends can call these methods, which keeps SQL inside them.
#[async_trait]
pub(super) trait Driver: Send {
    fn state(&mut self) -> &mut State;

    /// Returns the SQL that follows a column's name to test whether the column's value is in the
    /// list that is bound to `placeholder`.
    fn is_in_list(&self, placeholder: &str) -> String;

    /// Runs a statement, and returns the number of rows that it changed.
    async fn execute(&mut self, sql: &str, arguments: &[Argument<'_>]) -> Result<u64, Error>;

    /// Runs a query without holding all of its rows in memory.
    async fn for_each(
        &mut self,
        sql: &str,
        arguments: &[Argument<'_>],
        visit: Visitor<'_>,
    ) -> Result<(), Error>;

    /// Closes the connection, if dropping it is not enough.
    async fn close(self: Box<Self>) {}

    async fn fetch(
        &mut self,
        sql: &str,
        arguments: &[Argument<'_>],
    ) -> Result<Vec<Columns>, Error> {
        let mut rows = Vec::new();
        let mut keep = |row| {
            rows.push(row);
            Ok(())
        };
        self.for_each(sql, arguments, &mut keep).await?;
        Ok(rows)
    }

    async fn fetch_one(&mut self, sql: &str, arguments: &[Argument<'_>]) -> Result<Columns, Error> {
        Ok(self.fetch(sql, arguments).await?.pop().ok_or(sqlx::Error::RowNotFound)?)
    }

    /// Runs a query that has one column of text.
    async fn fetch_texts(&mut self, sql: &str) -> Result<Vec<String>, Error> {
        self.fetch(sql, &[]).await?.iter().map(|row| row.text(0)).collect()
    }
}

/// The state of a connection, which decides whether the next session may use it.
pub struct State {
    pub timeout: Duration,
    pub in_transaction: bool,
    /// Whether the last statement failed, timed out or was cancelled.
    has_failed: bool,
}

impl State {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, in_transaction: false, has_failed: false }
    }

    pub fn is_reusable(&self) -> bool {
        !self.in_transaction && !self.has_failed
    }

    /// Allows further statements after a failure that the backend knows how to recover from.
    pub fn clear_failure(&mut self) {
        self.has_failed = false;
    }

    /// Runs a statement within the timeout. Every use of a connection goes through this method.
    pub async fn run<T, E: Into<Error>>(
        &mut self,
        statement: impl Future<Output = Result<T, E>>,
    ) -> Result<T, Error> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(Error::Abandoned);
        }
        let outcome = tokio::time::timeout(self.timeout, statement).await;
        let value = outcome.map_err(|_| Error::Timeout)?.map_err(Into::into)?;
        self.has_failed = false;
        Ok(value)
    }
}

/// Hands each of a query's rows to `visit`.
pub async fn visit_rows(
    mut rows: impl Stream<Item = sqlx::Result<impl ReadColumn + 'static>> + Unpin,
    visit: Visitor<'_>,
) -> Result<(), Error> {
    while let Some(row) = rows.try_next().await? {
        visit(Box::new(row))?;
    }
    Ok(())
}

/// The value that is bound to a placeholder. `None` is a null of that type.
pub enum Argument<'a> {
    Text(Option<Cow<'a, str>>),
    Integer(Option<i64>),
    Boolean(bool),
    /// A list for [`Driver::is_in_list`].
    Texts(&'a [String]),
    /// A list for [`Driver::is_in_list`].
    Integers(&'a [i64]),
}

impl<'a> From<&'a str> for Argument<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Some(text.into()))
    }
}

impl<'a> From<Option<&'a str>> for Argument<'a> {
    fn from(text: Option<&'a str>) -> Self {
        Self::Text(text.map(Cow::from))
    }
}

impl From<Uuid> for Argument<'_> {
    fn from(id: Uuid) -> Self {
        Self::Text(Some(id.to_string().into()))
    }
}

impl From<i64> for Argument<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(Some(number))
    }
}

/// Reads the columns of any database's row, by their position.
pub trait ReadColumn: Send {
    fn text(&self, column: usize) -> Result<String, Error>;
    fn optional_text(&self, column: usize) -> Result<Option<String>, Error>;
    fn integer(&self, column: usize) -> Result<i64, Error>;
    fn optional_integer(&self, column: usize) -> Result<Option<i64>, Error>;
    fn boolean(&self, column: usize) -> Result<bool, Error>;

    /// Reads a UUID that is stored as text. `table` names the row's table in an error.
    fn uuid(&self, column: usize, table: &str) -> Result<Uuid, Error> {
        self.text(column)?.parse().map_err(damaged(table))
    }
}

impl<R: sqlx::Row> ReadColumn for R
where
    usize: ColumnIndex<R>,
    String: for<'r> Decode<'r, R::Database> + Type<R::Database>,
    i64: for<'r> Decode<'r, R::Database> + Type<R::Database>,
    bool: for<'r> Decode<'r, R::Database> + Type<R::Database>,
{
    fn text(&self, column: usize) -> Result<String, Error> {
        Ok(self.try_get(column)?)
    }

    fn optional_text(&self, column: usize) -> Result<Option<String>, Error> {
        Ok(self.try_get(column)?)
    }

    fn integer(&self, column: usize) -> Result<i64, Error> {
        Ok(self.try_get(column)?)
    }

    fn optional_integer(&self, column: usize) -> Result<Option<i64>, Error> {
        Ok(self.try_get(column)?)
    }

    fn boolean(&self, column: usize) -> Result<bool, Error> {
        Ok(self.try_get(column)?)
    }
}
