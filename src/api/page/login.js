// The login form.

import * as api from "./api.js";
import { byId, onSubmit, say, show } from "./element.js";

export function showLogin(reason) {
  say("refusal", reason);
  show({ login: true });
  byId("login").elements.user.focus();
}

export function onLogin(proceed) {
  const { submit, password, token } = byId("login").elements;
  onSubmit("login", async (given) => {
    // A disabled button keeps both a second click and a second Enter from submitting the form.
    submit.disabled = true;
    try {
      await api.logIn(given);
      byId("login").reset();
      show({ login: false });
      proceed();
    } catch (error) {
      password.value = token.value = "";
      showLogin(error.message);
    } finally {
      submit.disabled = false;
    }
  });
}
