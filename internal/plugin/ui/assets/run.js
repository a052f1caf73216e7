// A run's page.
import { land } from './address.js';
import { follow, load, trouble } from './api.js';
import { runControls } from './controls.js';
import { empty, h, problem, put, query, region, textRegion } from './dom.js';
import { age, badge, progress, spend } from './format.js';
import { graphs, reveal } from './graph.js';
import { rememberNamespace } from './namespace.js';
import { pauseCards } from './cards.js';
import { pointsAtControlIn } from './pointer.js';
import { record } from './record.js';
import { reports } from './reports.js';
import { stepPanel } from './step.js';
import { events, timeline } from './timeline.js';

// patience is how long a change to the spec may wait for the manager before the page says so, in milliseconds.
const patience = 2500;

function heading(run, waits) {
  const fact = (name, value) => value && h('div', h('dt', name), h('dd', value));
  const { lineage, namespace } = run;
  return [
    h('div.heading', h('h1', run.name, badge(['Cancelled', 'DryRun'].includes(run.reason) ? run.reason : run.phase)), h('dl.facts',
      fact('Namespace', namespace),
      fact('Steps', progress(run)),
      fact('Spend', spend(run.spend, run.budget)),
      fact(run.finishedAt ? 'Finished' : 'Started', run.startedAt && [age(run.finishedAt ?? run.startedAt), ' ago']),
      fact('Revision', run.revision),
      fact('Template', run.template && h('a', { href: `#/?${query({ namespace, template: run.template })}` }, run.template)),
      fact('Trigger', run.trigger),
      fact(lineage?.mode === 'Reproduce' ? 'Reproduces' : 'Forked from', lineage && [
        h('a', { href: `#/${namespace}/${lineage.parent}`, 'data-key': 'parent' }, lineage.parent), lineage.depth > 1 && ` (depth ${lineage.depth})`, ' · ',
        h('a', { href: `#/${namespace}/${lineage.parent}/compare?with=${run.name}`, 'data-key': 'compare' }, 'compare')]))),
    // It keeps its line when it is empty, so the cards below stay still.
    waits ? h('p.outlook.waiting', { role: 'status' }, 'A change to this run is saved, but the manager has not acted on it yet. If the manager is down, it will when it is back.') : h('p.outlook', run.message),
    run.damage && h('p.problem', `The journal is shown only as far as it is intact: ${run.damage}.`),
  ];
}

// results shows the tests and summaries of the whole run, and reads them again when their version changes.
function results(target, signal) {
  const body = h('div.card'), element = h('section.results', { hidden: true }, h('h2', 'Results'), body);
  let shown, loading;
  function show(version) {
    element.hidden = !version;
    if (version === shown) return;
    loading?.abort();
    [shown, loading] = [version, new AbortController()];
    if (version) load(body, `${target.path}/reports`, AbortSignal.any([signal, loading.signal]), found => reports(found, target, {}, body));
  }
  return { element, show };
}

export function runPage(namespace, name, signal) {
  const path = `runs/${namespace}/${name}`;
  const link = selection => `#/${namespace}/${name}?${query(selection)}`;
  let run, revealed, outdatedSince, landing, selection = {};
  // target is the run as the parts of the page know it. pin changes the address as if the reader had chosen that, but is no navigation.
  const target = {
    namespace, name, path, link, refresh: () => { refresh(); },
    pin(chosen) {
      history.replaceState(null, '', link(selection = chosen));
      draw();
    },
  };

  const head = region('div', heading);
  const controls = runControls(target);
  const pauses = pauseCards(target);
  const steps = region('div', (levels, chosen) => graphs(levels, chosen, link));
  const panel = stepPanel(target, signal);
  const reported = results(target, signal);
  const findings = textRegion('div', known => record(known, link));
  const times = region('div', (spans, now) => timeline(spans, now, link));
  const past = textRegion('div', events);
  const stepSection = h('section', h('h2', 'Steps'), steps, panel.element);
  const parts = [head, controls.row, controls.notice, pauses.element, stepSection, reported.element, findings, h('section', h('h2', 'Timeline'), times, past)];
  const element = h('div.run', empty('Loading…'));

  const named = name => run?.levels.flatMap(level => level.nodes).find(node => node.name === name);
  // Unless a step is chosen, the page follows the current one. That waits while it would change a link under the pointer.
  const held = () => pointsAtControlIn(stepSection) ? revealed : undefined;

  function draw() {
    if (!run) return;
    if (!element.contains(head)) put(element, parts);
    const { levels, focus, spans, history, earlier, offers, cardStates, ...summary } = run;
    // A link may hold any path, such as sample[s1]. The server has said which step and item that is.
    const wanted = selection.step && !named(selection.step) ? { ...selection, ...focus } : selection;
    const node = named(wanted.step) ?? named(held()) ?? named(focus.step) ?? levels[0].nodes.at(-1);
    head.show(summary, Date.now() - outdatedSince > patience);
    controls.show(run);
    pauses.show(run);
    steps.show(levels, node?.name);
    if (revealed !== node?.name) reveal(steps);
    revealed = node?.name;
    panel.show(run, node, node?.name === wanted.step ? wanted : { step: node?.name, tab: wanted.tab });
    reported.show(run.reportsVersion);
    findings.show(summary);
    times.show(spans, spans.some(span => !span.end) ? Date.now() : 0);
    past.show(history, earlier);
    if (landing) land(pauses.cardFor(selection) ?? panel.element);
    landing = false;
  }

  const refresh = follow(() => `${path}?${query({ step: selection.step ?? held(), item: selection.item })}&${pauses.query()}`, signal, value => {
    [run, outdatedSince] = [value, value.outdated ? outdatedSince ?? Date.now() : undefined];
    rememberNamespace(namespace);
    trouble();
    draw();
  }, error => {
    if ((run && error.status !== 404) || error.status === 401) return trouble(error);
    run = undefined;
    pauses.closeAll();
    put(element, h('div.heading', h('h1', name)), problem(error), h('p.outlook', h('a', { href: '#/' }, 'Back to the runs')));
  });

  function select(chosen) {
    const moved = chosen.step !== selection.step || chosen.item !== selection.item;
    // Someone who chooses among the steps is there already.
    landing = Boolean(chosen.step || chosen.pause) && !stepSection.contains(document.activeElement);
    selection = chosen;
    if (!chosen.step || named(chosen.step)) draw();
    if (moved) refresh(); // Only the groups around the chosen step are sent.
  }
  return { element, select };
}
