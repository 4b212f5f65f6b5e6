//! Changes to the users and projects of the built-in identity service.

use uuid::Uuid;

use super::User;
use crate::kinds::Project;
use crate::model::{Fork, Model};
use crate::policy::Role;
use crate::rest::{Error, Result};
use crate::types::{Id, Secret, Time};

const MAX_NAME_CHARACTERS: usize = 255;
/// The most revoked tokens that a user's record lists. One more ends all the user's tokens instead.
const MAX_REVOKED_TOKENS: usize = 1000;

pub fn user<'a>(model: &'a Model, name: &str) -> Result<&'a User> {
    model.with(User::BY_NAME, name).next().ok_or_else(|| Error::not_found(User::KIND, name))
}

pub fn project<'a>(model: &'a Model, name: &str) -> Result<&'a Project> {
    let project = model.with(Project::BY_NAME, name).next();
    project.ok_or_else(|| Error::not_found(Project::KIND, name))
}

pub fn add_user(fork: &mut Fork, name: &str, password_hash: Secret) -> Result<()> {
    check_name(name)?;
    if user(fork, name).is_ok() {
        return Err(Error::conflict("Conflict", format!("User {name} already exists.")));
    }
    let user = User { name: name.into(), password_hash, ..fork.draft("") };
    fork.put(user);
    Ok(())
}

/// Deletes a user. The user's projects and their resources stay.
pub fn remove_user(fork: &mut Fork, name: &str) -> Result<()> {
    fork.delete(user(fork, name)?.id);
    Ok(())
}

pub fn set_password(fork: &mut Fork, name: &str, password_hash: Secret) -> Result<()> {
    fork.edit(user(fork, name)?.id, |user| {
        user.password_hash = password_hash;
        user.generation = user.generation.wrapping_add(1);
    });
    Ok(())
}

pub fn revoke_token(fork: &mut Fork, user: Id<User>, token: Uuid, expires_at: Time) {
    let now = fork.now();
    fork.edit(user, |user| {
        user.revoked_tokens.retain(|_, expires_at| *expires_at >= now);
        user.revoked_tokens.insert(token, expires_at);
        if user.revoked_tokens.len() > MAX_REVOKED_TOKENS {
            user.revoked_tokens.clear();
            user.generation = user.generation.wrapping_add(1);
        }
    });
}

/// Gives a user roles in a project, creating the project if there is none of that name.
pub fn grant(fork: &mut Fork, name: &str, project_name: &str, roles: &[Role]) -> Result<()> {
    check_name(project_name)?;
    let existing = project(fork, project_name).cloned();
    let project =
        existing.unwrap_or_else(|_| Project { name: project_name.into(), ..fork.draft("") });
    fork.edit(user(fork, name)?.id, |user| {
        user.roles.entry(project.id).or_default().extend(roles.iter().cloned())
    });
    fork.put(project);
    Ok(())
}

/// Takes away every role that the user has in the project.
pub fn revoke(fork: &mut Fork, name: &str, project_name: &str) -> Result<()> {
    let (mut user, project) = (user(fork, name)?.clone(), project(fork, project_name)?);
    if user.roles.remove(&project.id).is_none() {
        return Err(Error::invalid(format!("{name} has no role in {project_name}")));
    }
    fork.put(user);
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.trim() == name && !name.contains(char::is_control);
    if is_plain && (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "a name has 1 to {MAX_NAME_CHARACTERS} printable characters, and no space at either end"
    )))
}
