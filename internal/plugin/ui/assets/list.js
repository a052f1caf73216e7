// The list of runs.
import { follow, trouble } from './api.js';
import { empty, h, put, query, region } from './dom.js';
import { age, badge, count, progress, spend } from './format.js';
import { isUnderPointer, stableOrder } from './pointer.js';

const pageSize = 100;

const reasonsOf = run => [run.reason, ...(run.pauses ?? []).map(pause => pause.reason)].filter(Boolean);
const facets = { namespace: run => [run.namespace], phase: run => [run.phase], reason: reasonsOf };

const keyOf = run => `${run.namespace}/${run.name}`;

function row(run) {
  const pause = run.pauses?.[0];
  return h(`tr.${run.gone ? 'gone' : ''}`, { 'data-key': `row ${keyOf(run)}` },
    h('th', { scope: 'row' }, h('a', { href: `#/${keyOf(run)}`, 'data-key': keyOf(run) }, run.name), h('small', run.namespace)),
    h('td', badge(pause?.reason ?? run.phase)),
    h('td.cause', { title: pause?.cause }, h('div', pause?.cause ?? [run.reason, run.currentStep].filter(Boolean).join(': '))),
    h('td.figure', pause ? age(pause.since) : ''),
    h('td', progress(run)),
    h('td.figure', spend(run.spend)),
    h('td.figure', age(run.created)));
}

function table(title, runs, total, showMore) {
  return runs.length > 0 && h('section',
    h('h2', title, h('span.count', total.toLocaleString())),
    h('div.card.scrolls', h('table.runs',
      h('thead', h('tr', ['Run', 'State', 'What', 'Waiting', 'Steps', 'Spend', 'Age'].map(name => h('th', { scope: 'col' }, name)))),
      h('tbody', runs.map(row)))),
    total > runs.length && h('button.more', { onclick: showMore, 'data-key': title }, `Show more of ${count(total, 'run')}`));
}

export function listPage(signal) {
  let listing, filters = {};
  const shown = { urgent: pageSize, other: pageSize };
  const change = (name, value) => location.replace(`#/?${query({ ...filters, [name]: value })}`);
  const more = group => () => { shown[group] += pageSize; draw(); };

  const search = h('input', { type: 'search', placeholder: 'Find by name', 'aria-label': 'Find by name', oninput: () => change('name', search.value) });
  const choosers = Object.keys(facets).map(name => {
    const chooser = region('select', (values, chosen) =>
      [h('option', { value: '' }, `Any ${name}`), values.map(value => h('option', { selected: value === chosen }, value))]);
    Object.assign(chooser, { name, ariaLabel: `Filter by ${name}`, onchange: () => change(name, chooser.value) });
    return chooser;
  });
  const results = region('div', (urgent, urgentCount, other, otherCount, any, namespace) => {
    if (urgent.length + other.length > 0) return [table('Needs you', urgent, urgentCount, more('urgent')), table(urgent.length ? 'Other runs' : 'Runs', other, otherCount, more('other'))];
    if (any) return empty('No run matches. ', h('a', { href: '#/' }, 'Clear the filters'));
    return empty(namespace ? `No runs in ${namespace} yet. ` : 'No runs yet. ', 'Start one with ', h('code', 'kubectl reprise run -f FILE'), ' and it will appear here.');
  });
  put(results, empty('Loading…'));
  const ordered = stableOrder(results, keyOf);
  // wasUrgent says for each run on show which of the two tables it is in.
  let wasUrgent = new Map();

  function draw() {
    if (!listing) return;
    for (const chooser of choosers) {
      const chosen = filters[chooser.name];
      if (chooser === document.activeElement && chooser.value === (chosen ?? '')) continue; // Its menu may be open.
      chooser.show([...new Set([chosen, ...listing.runs.flatMap(facets[chooser.name])])].filter(Boolean).sort(), chosen);
    }
    const matching = listing.runs.filter(run => run.name.includes(filters.name?.toLowerCase().trim() ?? '') &&
      Object.entries(facets).every(([name, valuesOf]) => !filters[name] || valuesOf(run).includes(filters[name])));
    const held = isUnderPointer(results) ? wasUrgent : new Map();
    const isUrgent = run => held.get(keyOf(run)) ?? Boolean(run.needsYou);
    const urgent = matching.filter(isUrgent), other = matching.filter(run => !isUrgent(run));
    const rows = ordered([...urgent.slice(0, shown.urgent), ...other.slice(0, shown.other)], query(filters));
    wasUrgent = new Map(rows.map(run => [keyOf(run), isUrgent(run)]));
    results.show(rows.filter(isUrgent), urgent.length, rows.filter(run => !isUrgent(run)), other.length, listing.runs.length > 0, listing.namespace);
  }

  follow(() => 'runs', signal, value => { listing = value; trouble(); draw(); }, trouble);
  return {
    element: h('div', h('div.heading', h('h1', 'Runs'), h('div.filters', { role: 'search' }, search, choosers)), results),
    select(chosen) {
      filters = chosen;
      if (document.activeElement !== search) search.value = filters.name ?? '';
      draw();
    },
  };
}
