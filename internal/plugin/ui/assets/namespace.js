// The namespace that the viewer works in.
import { h } from './dom.js';
import { about } from './viewer.js';

export const usualNamespace = () => (!about.onlyNamespace && localStorage.namespace) || about.namespace;

export function rememberNamespace(name) {
  localStorage.namespace = name;
}

// Its name is typed, since most people may not list namespaces.
export function namespaceField(choose) {
  const input = h('input', { name: 'namespace', autocapitalize: 'none', spellcheck: 'false', onchange: () => choose(input.value.trim()) });
  return { element: h('label.inline', 'Namespace', input), show(name) { if (document.activeElement !== input) input.value = name; } };
}
