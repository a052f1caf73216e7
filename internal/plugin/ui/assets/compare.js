// Two runs side by side.
import { copyLinkButton } from './address.js';
import { call, load, trouble } from './api.js';
import { empty, h, put, query } from './dom.js';
import { capital, count } from './format.js';

const maxRows = 500;
const incidental = ['history', 'spend', 'time'];

function table({ a, b, rows }, title, chosen, open) {
  const shown = rows.filter(chosen), cell = (run, text) => h('td', { 'data-label': run }, h('pre.value', text || '–'));
  return shown.length > 0 && h('details.card.group', { open }, h('summary', title, h('span.count', shown.length.toLocaleString())),
    h('table.list.comparison', h('thead', h('tr', ['What', 'Of', a, b].map(name => h('th', { scope: 'col' }, name)))),
      h('tbody', shown.slice(0, maxRows).map(row => h('tr', h('td.faint', capital(row.aspect)), h('th', { scope: 'row' }, row.subject), cell(a, row.a), cell(b, row.b))))),
    shown.length > maxRows && empty(`${count(shown.length - maxRows, 'more row')} not shown. kubectl reprise compare has them.`));
}

function comparison(found) {
  const counts = row => !incidental.includes(row.aspect);
  return [
    h('p.outlook', found.differIn.length ? `They differ in: ${found.differIn.map(aspect => `${aspect}s`).join(', ')}.` : 'They did the same work, with the same results.'),
    table(found, 'Differences', row => counts(row) && row.differs, true),
    table(found, 'Alike', row => counts(row) && !row.differs),
    table(found, 'History, spend and time', row => !counts(row), true),
  ];
}

export function comparePage(namespace, name, signal) {
  const names = h('datalist', { id: 'other-runs' }), results = h('div');
  const other = h('input', { name: 'with', list: names.id, required: true, placeholder: 'Name of another run', 'aria-label': 'The other run', autocomplete: 'off' });
  let loading = new AbortController();
  function submit(event) {
    event.preventDefault();
    location.hash = `/${namespace}/${name}/compare?${query({ with: other.value.trim() })}`;
  }
  trouble();
  call(`runs?${query({ namespace })}`, { signal }).then(({ runs }) => put(names,
    runs.filter(run => run.namespace === namespace && run.name !== name).slice(0, maxRows).map(run => h('option', run.name))), () => {}); // a name can still be typed
  return {
    element: h('div', h('div.heading', h('h1', h('span', 'Compare ', h('a', { href: `#/${namespace}/${name}` }, name), ' with')),
      h('div.filters', h('form.filters', { onsubmit: submit }, other, names, h('button.primary', 'Compare')), copyLinkButton())), results),
    select(chosen) {
      loading.abort();
      loading = new AbortController();
      other.value = chosen.with ?? '';
      if (chosen.with) load(put(results), `runs/${namespace}/${name}/compare?${query({ with: chosen.with })}`, AbortSignal.any([signal, loading.signal]), comparison);
      else put(results, empty(`Name another run in ${namespace}.`));
    },
  };
}
