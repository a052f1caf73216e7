// The lists of a namespace's templates, triggers, locks and caches.
import { follow, trouble } from './api.js';
import { empty, h, problem, query, region } from './dom.js';
import { age, badge, bytes, capital, count } from './format.js';
import { namespaceField, rememberNamespace, usualNamespace } from './namespace.js';
import { startTemplate } from './start.js';

const maxRows = 300;
// interval is how long a list is kept before it is read again, in milliseconds. No watch stands behind it.
const interval = 3000;

function table(columns, rows, none) {
  return rows.length === 0 ? empty(none) : [
    h('div.card.group', h('table.list', h('thead', h('tr', columns.map(name => h('th', { scope: 'col' }, name)))),
      h('tbody', rows.slice(0, maxRows).map(([first, ...cells]) =>
        h('tr', h('th', { scope: 'row' }, first), cells.map((cell, i) => h('td', { 'data-label': columns[i + 1] || undefined }, cell))))))),
    rows.length > maxRows && empty(`${count(rows.length - maxRows, 'more row')} not shown.`),
  ];
}

const runLink = (namespace, run, step) => h('a', { href: `#/${namespace}/${run}?${query({ step })}` }, run);

const runsLink = filters => h('a', { href: `#/?${query(filters)}` }, 'Its runs');

const templates = ({ templates, hidden }, namespace) => [
  table(['Template', 'What it does', 'Parameters', ''], templates.map(template => [
    template.name, template.description, template.parameters?.map(({ name }) => name).join(', '),
    h('div.controls', runsLink({ namespace, template: template.name }),
      template.mayStart && h('button', { 'data-key': template.name, 'aria-label': `Start ${template.name}`, onclick: () => startTemplate(namespace, template) }, 'Start')),
  ]), `No templates in ${namespace}.`),
  hidden && h('p.outlook', 'Cluster templates are left out. Listing them needs a ClusterRoleBinding to reprise-cluster-templates.'),
];

function triggers(found, namespace) {
  const toneOf = reason => ['Scheduled', 'Listening'].includes(reason) ? 'good' : ['Suspended', 'WaitingForListener'].includes(reason) ? 'wait' : 'bad';
  return table(['Trigger', 'State', 'Starts on', 'Last run', ''], found.map(({ name, reason, message, schedule, sender, nextTick, lastRun }) => [
    name, [reason && badge(reason, toneOf(reason)), message && h('small', message)],
    schedule ? [h('code', schedule.cron), ` ${schedule.timeZone ?? 'UTC'}`, nextTick && h('small', `next at ${new Date(nextTick).toLocaleString()}`)] : `${sender} webhook`,
    lastRun && [runLink(namespace, lastRun.name), h('small', age(lastRun.created), ' ago')],
    h('div.controls', runsLink({ namespace, labels: `reprise.dev/trigger=${name}` })),
  ]), `No triggers in ${namespace}.`);
}

const locks = (found, namespace) => table(['Lock', 'Limit', 'State', 'Run', 'Step', 'For'],
  found.flatMap(({ name, key, limit, holders = [], waiters = [] }) => [...holders, ...waiters].map(({ run, step, state, since, message }) => [
    key ? `${name}[${key}]` : name, limit, [badge(state, { Held: 'good', Waiting: 'wait' }[state] ?? 'bad'), message && h('small', message)], runLink(namespace, run, step), step, age(since),
  ])), `No lock is held or waited for in ${namespace}.`);

const caches = ({ entries, size, sizeLimit }, namespace) => [
  h('p.outlook', `The namespace uses ${bytes(size)} of ${bytes(sizeLimit)}.`),
  table(['Name', 'Kind', 'Scope', 'Size', 'Made by', 'Unused for'],
    (entries ?? []).map(entry => [entry.name, entry.kind, entry.scope, bytes(entry.size), runLink(namespace, entry.source.run), age(entry.usedAt)]),
    `No caches or memoized results in ${namespace}.`),
];

export const sections = { templates, triggers, locks, caches };

export function sectionPage(section, signal) {
  const chooser = namespaceField(name => location.replace(`#/${section}?${query({ namespace: name })}`));
  const results = region('div', (found, where, error) => error ? problem(error) : found ? sections[section](found, where) : empty('Loading…'));
  let namespace, due = 0;
  const refresh = follow(() => Date.now() >= due && `namespaces/${encodeURIComponent(namespace)}/${section}`, signal, found => {
    due = Date.now() + interval;
    rememberNamespace(namespace);
    trouble();
    results.show(found, namespace);
  }, error => error.status === 401 ? trouble(error) : results.show(undefined, namespace, error.message));
  return {
    element: h('div', h('div.heading', h('h1', capital(section)), chooser.element), results),
    select(chosen) {
      [namespace, due] = [chosen.namespace || usualNamespace(), 0];
      chooser.show(namespace);
      results.show();
      refresh();
    },
  };
}
