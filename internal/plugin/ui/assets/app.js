// Routes by the address's fragment: #/?FILTERS is the list, and #/NAMESPACE/NAME?SELECTION a run.
import { tick } from './format.js';
import { listPage } from './list.js';
import { steadily } from './pointer.js';
import { runPage } from './run.js';

const main = document.querySelector('main');
let current;

function route() {
  const address = new URL(location.hash.slice(1) || '/', 'route://page');
  if (current?.path !== address.pathname) {
    const [namespace, name] = address.pathname.split('/').slice(1);
    const leaving = new AbortController();
    current?.leaving.abort();
    current = { path: address.pathname, leaving, page: name ? runPage(namespace, name, leaving.signal) : listPage(leaving.signal) };
    document.title = name ? `${name} · Reprise` : 'Reprise';
    document.getElementById('crumb').textContent = name ? `${namespace} / ${name}` : '';
    main.replaceChildren(current.page.element);
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  current.page.select(Object.fromEntries(address.searchParams));
}

const theme = document.getElementById('theme');
theme.value = localStorage.theme ?? theme.value;
theme.onchange = () => { document.documentElement.style.colorScheme = localStorage.theme = theme.value; };
theme.onchange();

addEventListener('hashchange', route);
setInterval(() => steadily(tick), 1000);
route();
