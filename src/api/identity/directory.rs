//! The look-ups by which clients turn a project's name into its id.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::routing::get;
use serde_json::{Value, json};

use super::{catalog, domain};
use crate::api::error::ApiError;
use crate::api::{ApiResult, App, request, respond};
use crate::kinds::{Project, User};
use crate::model::Model;
use crate::policy::Caller;

struct Lookup<'a> {
    model: &'a Model,
    caller: &'a Caller,
    origin: String,
    /// The path's `{id}`.
    id: String,
    /// The query's `name`.
    name: Option<String>,
}

/// Builds the reply to one kind of look-up. A result of `None` becomes a 404.
type Find = fn(&Lookup) -> Option<Value>;

pub fn routes() -> Router<Arc<App>> {
    let lookups: [(&str, Find); _] = [
        ("/v3/auth/catalog", |lookup| Some(json!({"catalog": catalog(&lookup.origin)}))),
        ("/v3/auth/projects", |lookup| lookup.projects_of(&lookup.caller.user)),
        ("/v3/users/{id}/projects", |lookup| lookup.projects_of(&lookup.id)),
        ("/v3/projects", |lookup| Some(lookup.list(|project| lookup.can_see(project)))),
        ("/v3/projects/{id}", |lookup| {
            let project = lookup.model.get(lookup.id.parse().ok()?)?;
            lookup.can_see(project).then(|| json!({"project": describe(project)}))
        }),
        ("/v3/domains", |lookup| {
            let is_listed =
                lookup.name.as_ref().is_none_or(|name| name.eq_ignore_ascii_case("default"));
            Some(json!({"domains": Vec::from_iter(is_listed.then(domain)), "links": {}}))
        }),
        ("/v3/domains/{id}", |lookup| {
            (lookup.id == "default").then(|| json!({"domain": domain()}))
        }),
    ];
    lookups.into_iter().fold(Router::new(), |router, (path, find)| {
        let serve = async move |State(app), request| {
            serve(app, find, request).await.map_err(ApiError::for_identity)
        };
        router.route(path, get(serve))
    })
}

async fn serve(app: Arc<App>, find: Find, request: Request) -> ApiResult {
    let (mut parts, snapshot) = (request.into_parts().0, app.store.current().await?);
    let caller = request::caller(&app, &parts, &snapshot).await?;
    let lookup = Lookup {
        model: &snapshot.model,
        caller: &caller,
        origin: request::origin(&app.config, &parts.headers),
        id: request::path(&mut parts).await?.pop().unwrap_or_default(),
        name: request::query(parts.uri.query())?
            .into_iter()
            .find(|(key, _)| key == "name")
            .map(|(_, name)| name),
    };
    let body = find(&lookup)
        .ok_or_else(|| ApiError::Identity(404, format!("Could not find {}.", lookup.id)))?;
    Ok(respond(200, body.to_string()))
}

impl Lookup<'_> {
    fn user(&self, id: &str) -> Option<&User> {
        let may_see = id == self.caller.user || self.caller.acts_for_others();
        self.model.get(id.parse().ok().filter(|_| may_see)?)
    }

    fn can_see(&self, project: &Project) -> bool {
        self.caller.acts_for_others()
            || self.user(&self.caller.user).is_some_and(|user| user.roles.contains_key(&project.id))
    }

    fn projects_of(&self, user: &str) -> Option<Value> {
        let user = self.user(user)?;
        Some(self.list(|project| user.roles.contains_key(&project.id)))
    }

    fn list(&self, is_listed: impl Fn(&Project) -> bool) -> Value {
        let is_named =
            |project: &Project| self.name.as_ref().is_none_or(|name| *name == project.name);
        let projects =
            self.model.all::<Project>().filter(|project| is_named(project) && is_listed(project));
        json!({"projects": projects.map(describe).collect::<Vec<_>>(), "links": {}})
    }
}

fn describe(project: &Project) -> Value {
    json!({"id": project.public_id(), "name": project.name, "description": "", "enabled": true,
        "domain_id": "default", "parent_id": "default", "is_domain": false, "tags": []})
}
