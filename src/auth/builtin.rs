//! The built-in identity service's tokens: JWTs, signed with the store's key.
//!
//! A token names a user and a project, and no roles. The roles are looked up at each use, so
//! removing a user, revoking a role or changing a password takes effect at once.

use std::collections::BTreeSet;

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Credentials;
use crate::kinds::{Project, User};
use crate::policy::{Caller, Role};
use crate::store::Snapshot;
use crate::types::{Id, Secret, Time};

#[derive(Serialize, Deserialize)]
struct Claims {
    jti: Uuid,
    sub: Id<User>,
    generation: u32,
    project: Option<Id<Project>>,
    iat: i64,
    exp: i64,
}

/// The user, project and lifetime that a token stands for.
pub struct Grant<'a> {
    pub id: Uuid,
    pub user: &'a User,
    pub project: Option<&'a Project>,
    pub issued_at: Time,
    pub expires_at: Time,
}

impl Grant<'_> {
    /// Returns the user's roles in the token's project, including the roles that those imply.
    pub fn roles(&self) -> BTreeSet<Role> {
        let granted = self.project.and_then(|project| self.user.roles.get(&project.id));
        granted.into_iter().flatten().flat_map(|role| role.implied()).collect()
    }

    /// A token for a project is valid only while its user has a role in that project.
    pub fn is_valid(&self) -> bool {
        self.project.is_none_or(|project| self.user.roles.contains_key(&project.id))
    }

    pub fn caller(&self) -> Caller {
        let project = self.project.map(Project::public_id).unwrap_or_default();
        Caller { user: self.user.public_id(), project, roles: self.roles(), ..Caller::default() }
    }

    pub fn sign(&self, snapshot: &Snapshot) -> jsonwebtoken::errors::Result<Secret> {
        let claims = Claims {
            jti: self.id,
            sub: self.user.id,
            generation: self.user.generation,
            project: self.project.map(|project| project.id),
            iat: self.issued_at.seconds(),
            exp: self.expires_at.seconds(),
        };
        let key = EncodingKey::from_secret(snapshot.head.token_key.expose().as_bytes())?;
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key).map(Secret::from)
    }
}

pub fn verify<'a>(token: &str, snapshot: &'a Snapshot) -> Option<Grant<'a>> {
    let key = DecodingKey::from_secret(snapshot.head.token_key.expose().as_bytes()).ok()?;
    let mut validation = Validation::new(Algorithm::HS256);
    validation.leeway = 0;
    let claims: Claims = jsonwebtoken::decode(token, &key, &validation).ok()?.claims;
    let grant = Grant {
        id: claims.jti,
        user: snapshot.model.get(claims.sub).filter(|user| user.generation == claims.generation)?,
        project: claims.project.map(|id| snapshot.model.get(id).ok_or(())).transpose().ok()?,
        issued_at: Time::from_seconds(claims.iat),
        expires_at: Time::from_seconds(claims.exp),
    };
    grant.is_valid().then_some(grant)
}

/// Identifies the caller. As with Keystone, a service token without the service role makes the
/// request fail even if the user's token is valid.
pub fn caller(credentials: Credentials<'_>, snapshot: &Snapshot) -> Option<Caller> {
    if let Some(token) = credentials.service_token {
        verify(token, snapshot).filter(|grant| grant.roles().contains(&Role::Service))?;
    }
    Some(Caller {
        via_service: credentials.service_token.is_some(),
        ..verify(credentials.token?, snapshot)?.caller()
    })
}
