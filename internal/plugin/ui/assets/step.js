// The panel of the chosen step: its items and attempts, each with its log, results, outputs and files.
import { follow, load } from './api.js';
import { answerDetail, attemptDetail, attemptLinks } from './attempt.js';
import { fileBrowser } from './browser.js';
import { changeList } from './changes.js';
import { stepControls } from './controls.js';
import { empty, h, problem, put, query, region, textRegion } from './dom.js';
import { badge, bytes, count } from './format.js';
import { isGroup, stateOf } from './graph.js';
import { itemList } from './items.js';
import { logView } from './log.js';
import { reports } from './reports.js';

const tabs = { log: 'Log', results: 'Results', outputs: 'Outputs', files: 'Files' };

function outputTable(outputs, address) {
  const entries = Object.entries(outputs ?? {});
  return entries.length === 0 ? empty('No outputs.') : h('table.outputs', entries.map(([name, output]) => h('tr', h('th', { scope: 'row' }, name), h('td',
    output.secret ? h('span.faint', 'Not shown, because it holds the value of a Secret.') :
      output.text !== undefined ? h('pre', output.text) : h('a', { href: address(name), download: '' }, `Download (${bytes(output.size)})`)))));
}

function hint(node, item, hasItems) {
  if (isGroup(node)) return node.hasItems && !item ? `Choose ${node.kind === 'loop' ? 'a pass' : 'an item'} to see its steps.` : 'Choose one of its steps above. Its own outputs and files appear here when it has finished.';
  if (hasItems && !item) return 'Choose an item to see its log, outputs and files.';
  return node.kind === 'ask' ? 'A question runs nothing. Its answer will appear here.' : 'This step has not started.';
}

// chosenAttempt returns the one that the address names, or else the latest at the step's own work.
const chosenAttempt = (attempts, { attempt, role = '' }) => attempt ? attempts.find(other => other.attempt === Number(attempt) && (other.role ?? '') === role) :
  attempts.findLast(other => !other.role || other.role === 'recheck') ?? attempts.at(-1);

function offeredTabs(node, detail, chosen, item) {
  const finished = (node.result && !item) || detail.finished;
  const offered = { log: chosen, results: chosen ? chosen.hasReports : detail.reports, outputs: chosen || (finished && (item || !node.hasItems)), files: chosen || finished };
  return Object.keys(tabs).filter(name => offered[name]);
}

const taskOf = ({ step, item, attempt, role }) => ({ step, item, attempt, role });

// onePanel shows one step for as long as that is chosen, so that its list of items keeps its place.
function onePanel(run, step, signal) {
  let node, selection, detail, chosen, body;
  const address = (what, task, more) => `${run.path}/${what}?${query({ ...task, ...more })}`;

  const title = region('div.title', (node, item, source, attempts, index) => [
    h('h3', item ? [h('a', { href: run.link({ step }) }, step), ` [${item}]`] : step),
    !item && badge(stateOf(node), node.passedOver ? 'wait' : undefined),
    !item && node.passedOver > 0 && h('span.faint', `The run went on without ${count(node.passedOver, 'failed item')}.`),
    !item && node.stale && h('span.faint', node.stale),
    source && h('span.faint', `from ${source}`),
    attemptLinks(attempts, attempts[index], ({ attempt, role }) => run.link({ step, item, attempt, role })),
  ]);
  const controls = stepControls(run);
  const story = textRegion('div.story', (attempt, answers = []) => [attempt && attemptDetail(attempt), answers.map(answerDetail)]);
  const items = itemList(item => run.link({ step, item }), () => refresh());
  const strip = region('nav.tabs', (offered, shown, task) => offered.map(name =>
    h('a', { href: run.link({ ...task, tab: name }), 'aria-current': name === shown, 'data-key': name }, tabs[name])));
  // Once someone reads an attempt, the page no longer moves on to the next attempt or step.
  const attemptTask = () => ({ ...taskOf(selection), attempt: chosen?.attempt, role: chosen?.role });
  const hold = () => selection.attempt || run.pin({ ...selection, ...attemptTask() });
  const content = h('div.content', { onpointerdown: hold, onwheel: hold, onkeydown: hold });

  // open gives the content to a view that is known by a key, unless it has it already.
  function open(key, make) {
    if (body?.key !== key) {
      const focused = content.contains(document.activeElement);
      body?.closing.abort();
      body = { key, closing: new AbortController() };
      put(content, body.element = make(AbortSignal.any([signal, body.closing.signal])));
      if (focused) Object.assign(content, { tabIndex: -1 }).focus({ preventScroll: true });
    }
    return body.element;
  }

  function drawTab(tab) {
    const task = attemptTask(), key = `${tab} ${query(task)}`, { file, line } = selection;
    // Without a named attempt, the files and outputs are those of the result, which may have come about without one.
    const left = chosen?.outcome === 'Succeeded' && !chosen.role ? task : taskOf(selection);
    const files = { address: (what, more) => address(what, left, more), link: file => run.link({ ...left, tab, file }) };
    const filesKey = `${key} ${chosen?.outcome} ${node.result} ${detail.finished} ${file}`;
    if (tab === 'log') {
      const at = line => ({ ...task, line });
      open(key, closing => logView({ address: (what, more) => address(what, task, more), link: line => run.link(at(line)), pin: line => run.pin(at(line)) }, closing)).mark(Number(line) || 0);
    } else if (tab === 'results') open(`${key} ${chosen ? '' : detail.reports}`, closing => load(h('div'), address('reports', task), closing, found => reports(found, run, task)));
    else if (tab === 'files') open(filesKey, closing => file ? fileBrowser(files, file, closing) : changeList(files, closing));
    else open(key, () => textRegion('div', outputs => outputTable(outputs, output => `api/${address('output', left, { output })}`))).show(detail.outputs);
  }

  function draw() {
    if (!detail) return;
    const { item } = selection;
    items.show(detail, item, node.hasItems);
    if (detail.item !== item) return; // It is on its way.
    const attempts = detail.attempts ?? [];
    chosen = chosenAttempt(attempts, selection);
    const offered = offeredTabs(node, detail, chosen, item), tab = offered.includes(selection.tab) ? selection.tab : offered[0];
    title.show(node, item, detail.source, attempts, attempts.indexOf(chosen));
    story.show(chosen, detail.answers);
    strip.show(offered, tab, taskOf(selection));
    const why = hint(node, item, !items.element.hidden);
    if (tab) drawTab(tab);
    else open(why, () => empty(why));
  }

  const refresh = follow(() => address('step', taskOf(selection), { search: items.search() }), signal, value => {
    detail = { ...value, item: selection.item, search: items.search() };
    draw();
  }, error => (detail && error.status !== 404) || open(error.message, () => problem(error)));

  function show(state, latest, wanted) {
    const moved = selection && query(taskOf(wanted)) !== query(taskOf(selection));
    [node, selection] = [latest, wanted];
    controls.show(state, node);
    draw();
    if (moved) refresh();
  }
  return { step, show, element: h('div.card.step', h('header', title, controls.row), controls.notice, h('div.split', items.element, h('div', story, strip, content))) };
}

export function stepPanel(run, signal) {
  const element = h('div.panel', { tabindex: -1 });
  let panel, closing;
  function show(state, node, selection) {
    if (panel?.step !== node?.name) {
      const focused = element.contains(document.activeElement);
      closing?.abort();
      closing = new AbortController();
      panel = node && onePanel(run, node.name, AbortSignal.any([signal, closing.signal]));
      put(element, panel?.element);
      if (focused) element.focus({ preventScroll: true });
    }
    panel?.show(state, node, selection);
  }
  return { element, show };
}
