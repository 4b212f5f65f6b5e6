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
use crate::policy::{Credential, Identity, Role};
use crate::store::Snapshot;
use crate::types::{Id, Secret, Time};

/// The id of the built-in identity service's only domain.
const DOMAIN: &str = "default";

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
        granted.into_iter().flatten().flat_map(Role::implied).collect()
    }

    /// A token is valid until it is revoked, and only while its user has a role in its project.
    pub fn is_valid(&self) -> bool {
        self.project.is_none_or(|project| self.user.roles.contains_key(&project.id))
            && !self.user.revoked_tokens.contains_key(&self.id)
    }

    pub fn identity(&self) -> Identity {
        let user = [(Credential::UserName, &*self.user.name), (Credential::UserDomainId, DOMAIN)];
        let project = self.project.into_iter().flat_map(|project| {
            [(Credential::ProjectName, &*project.name), (Credential::ProjectDomainId, DOMAIN)]
        });
        Identity {
            user: self.user.public_id(),
            project: self.project.map(Project::public_id).unwrap_or_default(),
            roles: self.roles(),
            details: project.chain(user).map(|(name, value)| (name, value.into())).collect(),
            ..Identity::default()
        }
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
pub fn identify(credentials: Credentials<'_>, snapshot: &Snapshot) -> Option<Identity> {
    let user = verify(credentials.token?, snapshot)?.identity();
    let Some(token) = credentials.service_token else { return Some(user) };
    let service = verify(token, snapshot)?.identity();
    service.is_service().then(|| user.accompanied_by(service))
}
