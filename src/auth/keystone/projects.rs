//! Looks projects up in Keystone.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Keystone};
use crate::auth::account;

#[derive(Deserialize, Serialize)]
pub struct Project {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub domain_id: String,
}

#[derive(Deserialize)]
struct List {
    projects: Vec<Project>,
}

#[derive(Deserialize)]
struct One {
    project: Project,
}

impl Keystone {
    /// The projects that a user's token shows, whose id is `text` or whose name contains it.
    pub async fn find_projects(&self, token: &str, text: &str) -> Result<Vec<Project>, Error> {
        let path =
            format!("projects?name__icontains={}", utf8_percent_encode(text, NON_ALPHANUMERIC));
        let by_name = self.get::<List>(token, &path).await?.map_or(Vec::new(), |it| it.projects);
        Ok(self.project(token, text).await?.into_iter().chain(by_name).collect())
    }

    /// The first `limit` of these ids that no project has.
    pub async fn missing_projects<'a>(
        &self,
        mut ids: BTreeSet<&'a str>,
        limit: usize,
    ) -> Result<Vec<&'a str>, Error> {
        let token = self.account.token().await?;
        let list = self.get::<List>(token.expose(), "projects").await?;
        for project in list.ok_or(Error::Status(StatusCode::NOT_FOUND))?.projects {
            ids.remove(project.id.as_str());
        }
        // Keystone may cut a list short, or leave other domains out of it.
        let mut missing = Vec::new();
        for id in ids {
            if missing.len() < limit && self.project(token.expose(), id).await?.is_none() {
                missing.push(id);
            }
        }
        Ok(missing)
    }

    async fn project(&self, token: &str, id: &str) -> Result<Option<Project>, Error> {
        // As a path's last segment, these would lead to another resource.
        if matches!(id, "" | "." | "..") {
            return Ok(None);
        }
        let path = format!("projects/{}", utf8_percent_encode(id, NON_ALPHANUMERIC));
        Ok(self.get::<One>(token, &path).await?.map(|it| it.project))
    }

    /// Returns `None` if there is no such resource.
    async fn get<T: DeserializeOwned>(&self, token: &str, path: &str) -> Result<Option<T>, Error> {
        let request = self.account.request_as(token, Method::GET, path);
        let response = request.send().await.map_err(account::Error::from)?;
        match response.status() {
            StatusCode::OK => Ok(Some(response.json().await.map_err(account::Error::from)?)),
            StatusCode::NOT_FOUND => Ok(None),
            status => Err(Error::Status(status)),
        }
    }
}
