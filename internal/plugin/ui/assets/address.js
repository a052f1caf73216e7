// Links to places in the page: copying one, and bringing its target into view.
import { h, put } from './dom.js';
import { shellWord } from './format.js';
import { about } from './viewer.js';

// landingTime is how long a target is kept in view while the page around it loads, in milliseconds.
const landingTime = 5000;

export function copyButton(label, text, attributes = {}) {
  const copy = () => navigator.clipboard.writeText(text()).then(() => put(button, 'Copied'), () => put(button, 'Not copied'));
  const button = h('button', { ...attributes, onclick: copy, onblur: () => put(button, label) }, label);
  return button;
}

// The address of a page on the viewer's own machine holds their token and leads nowhere for anyone else.
// So its link is the command with which someone opens the same place in their own page.
export const copyLinkButton = () => about.team ? copyButton('Copy link', () => location.origin + location.pathname + location.hash) :
  copyButton('Copy link', () => `kubectl reprise ui ${shellWord(location.hash)}`, { title: 'Copies a command that opens this place with the rights of whoever runs it' });

// land brings an element into view, and keeps it there until the reader does anything.
export function land(element) {
  const over = new AbortController(), observer = new ResizeObserver(() => element.scrollIntoView({ block: 'start' }));
  Object.assign(element, { tabIndex: -1 }).focus({ preventScroll: true });
  observer.observe(document.body);
  over.signal.onabort = () => observer.disconnect();
  for (const type of ['wheel', 'pointerdown', 'keydown', 'hashchange']) addEventListener(type, () => over.abort(), { signal: over.signal, capture: true, passive: true });
  setTimeout(() => over.abort(), landingTime);
}
