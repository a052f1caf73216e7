// Routes by the address's fragment: #/?FILTERS is the list of runs, #/SECTION another list, and #/NAMESPACE/NAME?SELECTION a run.
import { comparePage } from './compare.js';
import { h, put } from './dom.js';
import { capital, tick } from './format.js';
import { lastList, listPage } from './list.js';
import { steadily } from './pointer.js';
import { runPage } from './run.js';
import { sectionPage, sections } from './sections.js';
import { identify } from './viewer.js';

const main = document.querySelector('main');
let current;

function pageAt([first, name, view], signal) {
  if (name) return view === 'compare' ? comparePage(first, name, signal) : runPage(first, name, signal);
  return Object.hasOwn(sections, first) ? sectionPage(first, signal) : listPage(signal);
}

function navigation([first, name]) {
  const open = !name && Object.hasOwn(sections, first) ? first : 'runs';
  return ['runs', ...Object.keys(sections)].map(section =>
    h('a', { href: section !== 'runs' ? `#/${section}` : first ? lastList() : '#/', 'aria-current': section === open }, capital(section)));
}

function route() {
  const address = new URL(location.hash.slice(1) || '/', 'route://page');
  if (current?.path !== address.pathname) {
    const parts = address.pathname.split('/').slice(1), leaving = new AbortController();
    current?.leaving.abort();
    current = { path: address.pathname, leaving, page: pageAt(parts, leaving.signal) };
    document.title = [parts[1] || capital(parts[0] ?? ''), 'Reprise'].filter(Boolean).join(' · ');
    put(document.getElementById('sections'), navigation(parts));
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

history.scrollRestoration = 'manual';
await identify(main);
addEventListener('hashchange', route);
setInterval(() => steadily(tick), 1000);
route();
