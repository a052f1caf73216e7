// The panel of the chosen step: its items, attempts, log, outputs and files.
import { follow } from './api.js';
import { empty, h, put, query, region } from './dom.js';
import { fileList } from './files.js';
import { badge, bytes, count, duration } from './format.js';
import { isGroup, stateOf } from './graph.js';
import { logView } from './log.js';
import { stableOrder } from './pointer.js';

const tabs = { log: 'Log', outputs: 'Outputs', files: 'Files' };

function provenance(attempt) {
  const { resume } = attempt;
  return h('p.provenance', [
    attempt.foreign && `Ran in ${attempt.source}`,
    new Date(attempt.startedAt).toLocaleString(),
    attempt.endedAt && duration(Date.parse(attempt.endedAt) - Date.parse(attempt.startedAt)),
    attempt.exitCode !== undefined && `exit code ${attempt.exitCode}`,
    ...Object.entries(attempt.spend ?? {}).map(([meter, amount]) => `${meter} ${amount}`),
    attempt.continued && 'continued from saved files',
    attempt.pod && `pod ${attempt.pod}`,
    attempt.image?.replace(/(sha256:\w{12})\w+/, '$1'),
    resume?.by && `after a resume by ${resume.by}`,
  ].filter(Boolean).join(' · '));
}

function timing({ phases = [], newPod }) {
  return h('p.provenance.timing', [
    ...phases.map(({ name, seconds }) => `${name} ${duration(seconds * 1000)}`),
    newPod && `in ${newPod}`,
  ].filter(Boolean).join(' · '));
}

function outputTable(outputs, address) {
  const entries = Object.entries(outputs ?? {});
  return entries.length === 0 ? empty('No outputs.') : h('table.outputs', entries.map(([name, output]) => h('tr', h('th', { scope: 'row' }, name), h('td',
    output.secret ? h('span.faint', 'Not shown, because it holds the value of a Secret.') :
      output.text !== undefined ? h('pre', output.text) : h('a', { href: address(name), target: '_blank' }, `Open (${bytes(output.size)})`)))));
}

const groupHint = (node, item) => node.hasItems && !item ? `Choose ${node.kind === 'loop' ? 'a pass' : 'an item'} to see its steps.` :
  'Choose one of its steps above. Its own outputs and files appear here when it has finished.';

function taskPanel(path, link, selection, search, signal) {
  const { step, item, attempt } = selection;
  const address = (what, more) => `${path}/${what}?${query({ step, item, attempt, ...more })}`;
  let node, detail, tab, body;

  const title = region('header', (node, attempts, chosen, source) => [
    h('h3', item ? [h('a', { href: link({ step }) }, step), ` [${item}]`] : step),
    !item && badge(stateOf(node)),
    !item && node.stale && h('span.faint', node.stale),
    source && h('span.faint', `from ${source}`),
    attempts.length > 1 && h('nav.attempts', { 'aria-label': 'Attempts' }, 'Attempt', attempts.map(other => h('a',
      { href: link({ step, item, attempt: other.attempt }), title: other.outcome, 'aria-current': other.attempt === chosen?.attempt, 'data-key': other.attempt }, other.attempt))),
    chosen && provenance(chosen),
    chosen && timing(chosen),
    chosen?.caches?.map(line => h('p.provenance', line)),
  ]);
  const finder = h('input', { type: 'search', placeholder: 'Find an item', 'aria-label': 'Find an item', value: search.text, oninput: () => { search.text = finder.value; refresh(); } });
  const items = region('div', (shown, total) => [
    h('p.faint', total > shown.length ? `${shown.length} of ${count(total, 'item')}` : count(total, 'item')),
    h('ul', { 'data-key': ' items' }, shown.map(({ key, outcome }) =>
      h('li', h('a', { href: link({ step, item: key }), 'aria-current': key === item, 'data-key': key }, h('span', key), badge(outcome))))),
  ]);
  const ordered = stableOrder(items, ({ key }) => key);
  const aside = h('aside', { hidden: true }, finder, items);
  const strip = region('nav.tabs', (offered, chosen) => offered.map(name =>
    h('a', { href: link({ ...selection, tab: name }), 'aria-current': name === chosen, 'data-key': name }, tabs[name])));
  const content = h('div.content');

  // open gives the content to a view that is known by a key, unless it has it already.
  function open(key, make) {
    if (body?.key !== key) {
      body?.closing.abort();
      body = { key, closing: new AbortController() };
      put(content, body.element = make(AbortSignal.any([signal, body.closing.signal])));
    }
    return body.element;
  }

  function draw() {
    if (!detail) return;
    const attempts = detail.attempts ?? [], chosen = attempt ? attempts.find(other => other.attempt === Number(attempt)) : attempts.at(-1);
    const offered = chosen ? ['log', 'outputs', 'files'] : (node.result && !item) || detail.finished ? (node.hasItems && !item ? ['files'] : ['outputs', 'files']) : [];
    const shown = offered.includes(tab) ? tab : offered[0];
    title.show(node, attempts, chosen, detail.source);
    aside.hidden = !node.hasItems && !detail.itemCount && !search.text;
    items.show(ordered(detail.items ?? [], detail.search), detail.itemCount ?? 0);
    strip.show(offered, shown);
    if (shown === 'log') open(`log ${chosen.attempt}`, closing => logView((what, more) => address(what, { attempt: chosen.attempt, ...more }), closing));
    else if (shown === 'files') open(`files ${chosen?.attempt} ${chosen?.outcome} ${node.result} ${detail.finished}`, closing => fileList(address, closing));
    else if (shown) open('outputs', () => region('div', outputs => outputTable(outputs, output => `api/${address('output', { output })}`))).show(detail.outputs);
    else {
      const why = isGroup(node) ? groupHint(node, item) : !aside.hidden ? 'Choose an item to see its log, outputs and files.' : node.kind === 'ask' ? 'A question runs nothing. Its answer will appear here.' : 'This step has not started.';
      open(why, () => empty(why));
    }
  }

  const refresh = follow(() => address('step', { search: search.text }), signal, value => { detail = { ...value, search: search.text }; draw(); },
    error => detail || open(error.message, () => h('p.problem', error.message)));
  return {
    element: h('div.card.step', title, h('div.split', aside, h('div', strip, content))),
    show(latest, wanted) { node = latest; tab = wanted; draw(); },
  };
}

export function stepPanel(path, link, signal) {
  const element = h('div');
  let current, search = {};
  function show(node, { step, item, attempt, tab }) {
    const selection = node?.name === step ? { step, item, attempt } : { step: node?.name };
    if (current?.key !== query(selection)) {
      const focused = element.contains(document.activeElement);
      if (search.step !== selection.step) search = { step: selection.step, text: '' };
      current?.closing.abort();
      current = { key: query(selection), closing: new AbortController() };
      current.panel = node && taskPanel(path, link, selection, search, AbortSignal.any([signal, current.closing.signal]));
      put(element, current.panel?.element);
      if (focused) Object.assign(element, { tabIndex: -1 }).focus({ preventScroll: true });
    }
    current.panel?.show(node, tab);
  }
  return { element, show };
}
