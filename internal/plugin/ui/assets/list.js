// The list of runs.
import { follow, trouble } from './api.js';
import { empty, h, problem, put, query, region } from './dom.js';
import { age, badge, count, progress, spend } from './format.js';
import { namespaceField, rememberNamespace, usualNamespace } from './namespace.js';
import { isUnderPointer, stableOrder } from './pointer.js';
import { about } from './viewer.js';

const pageSize = 100;

const reasonsOf = run => [run.reason, ...(run.pauses ?? []).map(pause => pause.reason)].filter(Boolean);
const facets = { namespace: run => [run.namespace], template: run => [run.template], phase: run => [run.phase], reason: reasonsOf };

const keyOf = run => `${run.namespace}/${run.name}`;

// place is how the list was when it was last left, so that coming back finds it the same.
let place;

export const lastList = () => `#/?${place?.filters ?? ''}`;

function row(run) {
  const pause = run.pauses?.[0];
  return h(`tr.${run.gone ? 'gone' : ''}`, { 'data-key': `row ${keyOf(run)}` },
    h('th', { scope: 'row' }, h('a', { href: `#/${keyOf(run)}`, 'data-key': keyOf(run) }, run.name), h('small', [run.namespace, run.template].filter(Boolean).join(' · '))),
    h('td', badge(pause?.reason ?? run.phase)),
    h('td.cause', { title: pause?.cause }, h('div', pause?.cause ?? [run.reason, run.currentStep].filter(Boolean).join(': '))),
    h('td.figure', { 'data-label': 'Waiting' }, pause && age(pause.since)),
    h('td', progress(run)),
    h('td.figure', { 'data-label': 'Spend' }, spend(run.spend) || undefined),
    h('td.figure', { 'data-label': 'Age' }, age(run.created)));
}

function table(title, runs, total, showMore) {
  return runs.length > 0 && h('section',
    h('h2', title, h('span.count', total.toLocaleString())),
    h('div.card', h('table.list.runs',
      h('thead', h('tr', ['Run', 'State', 'What', 'Waiting', 'Steps', 'Spend', 'Age'].map(name => h('th', { scope: 'col' }, name)))),
      h('tbody', runs.map(row)))),
    total > runs.length && h('button.more', { onclick: showMore, 'data-key': title }, `Show more of ${count(total, 'run')}`));
}

function filterBar(change) {
  const search = (name, label) => h('input', { type: 'search', name, placeholder: label, 'aria-label': label, autocapitalize: 'none', oninput: ({ target }) => change(name, target.value) });
  const searches = [search('name', 'Find by name'), search('labels', 'Labels, as team=web')];
  const choosers = Object.keys(facets).map(name => {
    const chooser = region('select', (values, chosen) =>
      [h('option', { value: '' }, `Any ${name}`), values.map(value => h('option', { selected: value === chosen }, value))]);
    return Object.assign(chooser, { name, ariaLabel: `Filter by ${name}`, onchange: () => change(name, chooser.value) });
  });
  // Someone who may not list all namespaces names one.
  const namespace = namespaceField(name => change('namespace', name));
  function show(filters, runs, onlyOne) {
    for (const input of searches) if (document.activeElement !== input) input.value = filters[input.name] ?? '';
    for (const chooser of choosers) {
      const chosen = filters[chooser.name];
      if (chooser === document.activeElement && chooser.value === (chosen ?? '')) continue; // Its menu may be open.
      chooser.show([...new Set([chosen, ...runs.flatMap(facets[chooser.name])])].filter(Boolean).sort(), chosen);
    }
    choosers[0].hidden = onlyOne;
    namespace.element.hidden = !onlyOne || about.onlyNamespace;
    namespace.show(filters.namespace || usualNamespace());
  }
  return { element: h('div.filters', { role: 'search' }, namespace.element, searches, choosers), show };
}

export function listPage(signal) {
  let listing, refusal, filters, shown = { urgent: pageSize, other: pageSize };
  const more = group => () => { shown[group] += pageSize; draw(); };
  const bar = filterBar((name, value) => location.replace(`#/?${query(filters = { ...filters, [name]: value })}`));
  const results = region('div', (refused, urgent, urgentCount, other, otherCount, filtered, namespace) => {
    if (refused) return problem(refused);
    if (urgent.length + other.length > 0) return [table('Needs you', urgent, urgentCount, more('urgent')), table(urgent.length ? 'Other runs' : 'Runs', other, otherCount, more('other'))];
    if (filtered) return empty('No run matches. ', h('a', { href: '#/' }, 'Clear the filters'));
    return empty(namespace ? `No runs in ${namespace} yet. ` : 'No runs yet. ', 'Start one from ', h('a', { href: '#/templates' }, 'a template'), ', or with ', h('code', 'kubectl reprise run -f FILE'), '.');
  });
  put(results, empty('Loading…'));
  const ordered = stableOrder(results, keyOf);
  // wasUrgent says for each run on show which of the two tables it is in.
  let wasUrgent = new Map();

  function draw() {
    bar.show(filters, listing?.runs ?? [], Boolean(about.onlyNamespace || listing?.namespace || refusal?.status === 403));
    if (refusal) return results.show(refusal.message);
    if (!listing) return;
    const matching = listing.runs.filter(run => run.name.includes(filters.name?.toLowerCase().trim() ?? '') &&
      Object.entries(facets).every(([name, valuesOf]) => !filters[name] || valuesOf(run).includes(filters[name])));
    const held = isUnderPointer(results) ? wasUrgent : new Map();
    const isUrgent = run => held.get(keyOf(run)) ?? Boolean(run.needsYou);
    const urgent = matching.filter(isUrgent), other = matching.filter(run => !isUrgent(run));
    const rows = ordered([...urgent.slice(0, shown.urgent), ...other.slice(0, shown.other)], listing.asked + query(filters));
    wasUrgent = new Map(rows.map(run => [keyOf(run), isUrgent(run)]));
    results.show('', rows.filter(isUrgent), urgent.length, rows.filter(run => !isUrgent(run)), other.length, listing.runs.length > 0 || Boolean(filters.labels), listing.namespace);
  }

  const path = () => `runs?${query({ namespace: filters.namespace || usualNamespace(), labels: filters.labels })}`;
  const refresh = follow(path, signal, value => {
    [listing, refusal] = [{ ...value, asked: path() }, undefined];
    if (value.namespace) rememberNamespace(value.namespace);
    trouble();
    draw();
  }, error => {
    refusal = [400, 403, 404].includes(error.status) ? error : undefined;
    trouble(refusal ? undefined : error);
    draw();
  });
  signal.addEventListener('abort', () => { place = { filters: query(filters), listing, shown, top: scrollY, focused: document.activeElement.dataset.key }; });

  function select(chosen) {
    const returns = !filters && place?.filters === query(chosen);
    filters = chosen;
    if (returns) ({ listing, shown } = place);
    draw();
    if (returns) {
      [...results.querySelectorAll('a')].find(link => place.focused && link.dataset.key === place.focused)?.focus({ preventScroll: true });
      scrollTo(0, place.top);
    }
    if (listing?.asked !== path() || refusal) refresh();
  }
  return { element: h('div', h('div.heading', h('h1', 'Runs'), bar.element), results), select };
}
