// Calls the plugin, and keeps views fresh.
import { steadily } from './pointer.js';

export async function call(path, { signal, body } = {}) {
  let response;
  try {
    response = await fetch(`api/${path}`, body ? { signal, method: 'POST', body: JSON.stringify(body) } : { signal });
  } catch (cause) {
    throw signal?.aborted ? cause : new Error('kubectl reprise ui has stopped. Start it again and open its new address.');
  }
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response.json();
}

// follow shows what a path answers once a second, until the signal aborts. It returns a function that asks at once.
export function follow(path, signal, show, fail) {
  let timer, latest = 0;
  async function ask() {
    const turn = ++latest;
    clearTimeout(timer);
    if (!document.hidden) {
      const outcome = await call(path(), { signal }).then(value => () => show(value), error => () => fail(error));
      if (signal.aborted || turn !== latest) return;
      steadily(outcome);
    }
    if (!signal.aborted) timer = setTimeout(ask, 1000);
  }
  signal.addEventListener('abort', () => clearTimeout(timer));
  ask();
  return ask;
}

// trouble says above the page why it may be out of date, or nothing.
export function trouble(error) {
  const banner = document.getElementById('trouble');
  const text = error ? `Not up to date: ${error.message}` : '';
  if (banner.textContent !== text) banner.textContent = text;
}
