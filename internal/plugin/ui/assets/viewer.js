// Who looks at the page, and signing in to a team's.
import { call } from './api.js';
import { h, problem, put } from './dom.js';

// about says how the page is served, and to whom.
export const about = {};

// identify resolves once the server knows the viewer.
export async function identify(main) {
  try {
    Object.assign(about, await call('about'));
  } catch (error) {
    await new Promise(resolve => put(main, error.status === 401 ? signInForm(resolve) : [problem(error), h('button.more', { onclick: resolve }, 'Try again')]));
    return identify(main);
  }
  const signOut = () => call('sign-out', { body: {} }).then(() => location.reload());
  put(document.getElementById('viewer'), about.user, about.signedIn && h('button.quiet', { onclick: signOut }, 'Sign out'));
}

function signInForm(done) {
  const token = h('input', { type: 'password', name: 'token', required: true, autocomplete: 'off' }), notice = h('div', { role: 'alert' });
  function submit(event) {
    event.preventDefault();
    call('sign-in', { body: { token: token.value } }).then(done, error => put(notice, problem(error.status === 401 ? 'The cluster does not accept that token.' : error)));
  }
  return h('form.card.sign-in', { onsubmit: submit }, h('h1', 'Sign in'),
    h('p.faint', 'This page has no rights of its own. It shows and does what your Kubernetes identity may.'),
    isSecureContext ? [
      h('label.field', h('span', 'Your bearer token'), token, h('small', 'For a service account: ', h('code', 'kubectl create token NAME'))),
      h('div.buttons', h('button.primary', 'Sign in')), notice,
    ] : problem('A token is only taken over HTTPS. Open this page by its https address.'));
}
