//! Writes many records of one table in few statements.

use sqlx::{AssertSqlSafe, PgConnection, SqliteConnection, query};

use super::digest::Checksums;
use super::line::{Connection, Lease, run};
use super::{Error, damaged};
use crate::model::{Key, Model};

#[derive(Default)]
pub struct Batch<'a> {
    gone: Vec<String>,
    ids: Vec<String>,
    projects: Vec<&'a str>,
    documents: Vec<String>,
}

/// Each call is a trip to SQLite's thread, so short statements go with the one that commits.
#[derive(Default)]
pub struct Unsent {
    pub sql: String,
    pub values: Vec<String>,
}

const ON_CONFLICT: &str =
    "ON CONFLICT (id) DO UPDATE SET project = excluded.project, document = excluded.document";

impl<'a> Batch<'a> {
    /// The rows of these records, which `checksums` comes to know.
    pub fn of(keys: &[&Key], model: &'a Model, checksums: &mut Checksums) -> Result<Self, Error> {
        let mut batch = Self::default();
        for &&key in keys {
            let (id, row) = (key.uuid.to_string(), model.document(key).map_err(damaged(key))?);
            checksums.set(key, &id, row.as_ref().map(|(_, document)| document.as_str()));
            match row {
                Some((project, document)) => batch.put(id, project, document),
                None => batch.gone.push(id),
            }
        }
        Ok(batch)
    }

    pub fn put(&mut self, id: String, project: &'a str, document: String) {
        self.ids.push(id);
        self.projects.push(project);
        self.documents.push(document);
    }

    /// Adds it to statements that are yet to be sent, if it is a single record, as most are.
    pub fn join(&mut self, table: &str, unsent: &mut Unsent) -> bool {
        let sql = match (self.gone.len(), &self.projects[..]) {
            (1, []) => format!("DELETE FROM {table} WHERE id = ?;"),
            (0, [_]) => format!("INSERT INTO {table} VALUES (?, ?, ?) {ON_CONFLICT};"),
            _ => return false,
        };
        unsent.sql += &sql;
        let project = self.projects.pop().map(Into::into);
        unsent.values.extend(
            [self.gone.pop(), self.ids.pop(), project, self.documents.pop()].into_iter().flatten(),
        );
        true
    }

    pub async fn write(&self, table: &str, lease: &mut Lease) -> Result<(), Error> {
        run!(lease, |c| self.write_to_sqlite(table, c).await, |c| {
            self.write_to_postgres(table, c).await
        })
    }

    async fn write_to_sqlite(
        &self,
        table: &str,
        connection: &mut SqliteConnection,
    ) -> sqlx::Result<()> {
        if !self.gone.is_empty() {
            let sql = AssertSqlSafe(format!(
                "DELETE FROM {table} WHERE id IN (SELECT value FROM json_each($1))"
            ));
            query(sql)
                .bind(serde_json::json!(self.gone).to_string())
                .execute(&mut *connection)
                .await?;
        }
        // Each statement is a trip to SQLite's thread, and each length is prepared once.
        let mut first = 0;
        while first < self.ids.len() {
            let rows = first..first + if self.ids.len() - first >= 32 { 32 } else { 1 };
            let values = vec!["(?, ?, ?)"; rows.len()].join(", ");
            let insert =
                query(AssertSqlSafe(format!("INSERT INTO {table} VALUES {values} {ON_CONFLICT}")));
            first = rows.end;
            let insert = rows.fold(insert, |insert, at| {
                insert.bind(&self.ids[at]).bind(self.projects[at]).bind(&self.documents[at])
            });
            insert.execute(&mut *connection).await?;
        }
        Ok(())
    }

    async fn write_to_postgres(
        &self,
        table: &str,
        connection: &mut PgConnection,
    ) -> sqlx::Result<()> {
        let sql = format!(
            "WITH gone AS (DELETE FROM {table} WHERE id = ANY($1)) \
             INSERT INTO {table} SELECT * FROM unnest($2::text[], $3::text[], $4::text[]) {ON_CONFLICT}"
        );
        let statement = query(AssertSqlSafe(sql)).bind(&self.gone).bind(&self.ids);
        statement.bind(&self.projects).bind(&self.documents).execute(connection).await.map(drop)
    }
}
