// Calls the server, and keeps views fresh.
import { empty, h, problem, put } from './dom.js';
import { steadily } from './pointer.js';

export async function call(path, { signal, body } = {}) {
  let response;
  try {
    response = await fetch(`api/${path}`, { signal, redirect: 'manual', ...body && { method: 'POST', body: JSON.stringify(body) } });
  } catch (cause) {
    throw signal?.aborted ? cause : new Error('The page\'s server does not answer. If kubectl reprise ui has stopped, start it again and open its new address.');
  }
  if (response.type === 'opaqueredirect') throw Object.assign(new Error('Your sign-in has expired.'), { status: 401 }); // by a sign-in proxy
  if (response.ok) return response.json();
  const ours = response.headers.get('Content-Type')?.startsWith('text/plain');
  throw Object.assign(new Error(ours ? (await response.text()).trim() : `A proxy answered with error ${response.status} in place of the page's server.`), { status: response.status });
}

// follow shows what a path answers once a second, until the signal aborts. It skips a turn for which path returns
// nothing. It returns a function that asks at once.
export function follow(path, signal, show, fail) {
  let timer, latest = 0;
  async function ask() {
    const turn = ++latest, asked = !document.hidden && !signal.aborted && path();
    clearTimeout(timer);
    if (asked) {
      const outcome = await call(asked, { signal }).then(value => () => show(value), error => () => fail(error));
      if (signal.aborted || turn !== latest) return;
      steadily(outcome);
    }
    if (!signal.aborted && turn === latest) timer = setTimeout(ask, 1000);
  }
  signal.addEventListener('abort', () => clearTimeout(timer));
  timer = setTimeout(ask); // by when the view has been told what is selected
  return ask;
}

// load fills an element once with what a path answers. It keeps trying while the server or the manager is away.
export function load(element, path, signal, draw) {
  const attempt = () => call(path, { signal }).then(draw, error => {
    if (!signal.aborted && !(error.status < 500)) setTimeout(attempt, 3000);
    return problem(error);
  }).then(content => signal.aborted || steadily(() => put(element, content)));
  attempt();
  return element.firstChild ? element : put(element, empty('Loading…'));
}

// trouble says above the page why it may be out of date, or nothing.
export function trouble(error) {
  const banner = document.getElementById('trouble'), text = error ? `Not up to date: ${error.message}` : '';
  if ((banner.firstChild?.textContent ?? '') === text) return;
  put(banner, error && [text, error.status === 401 && h('button.quiet', { onclick: () => location.reload() }, 'Sign in')]);
}
