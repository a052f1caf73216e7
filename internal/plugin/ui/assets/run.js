// A run's page.
import { follow, trouble } from './api.js';
import { cancelButton } from './cancel.js';
import { empty, h, put, query, region } from './dom.js';
import { age, badge, capital, progress, spend } from './format.js';
import { graphs, reveal } from './graph.js';
import { pauseCards } from './pause.js';
import { pointsAtControlIn } from './pointer.js';
import { record } from './record.js';
import { stepPanel } from './step.js';
import { history, timeline } from './timeline.js';

function heading(run) {
  const fact = (name, value) => value && h('div', h('dt', name), h('dd', value));
  const lineage = run.lineage;
  return [
    h('div.heading', h('h1', run.name, badge(['Cancelled', 'DryRun'].includes(run.reason) ? run.reason : run.phase)), h('dl.facts',
      fact('Steps', progress(run)),
      fact('Spend', spend(run.spend, run.budget)),
      fact(run.finishedAt ? 'Finished' : 'Started', run.startedAt && [age(run.finishedAt ?? run.startedAt), ' ago']),
      fact('Revision', run.revision),
      fact('Trigger', run.trigger),
      fact(lineage?.mode === 'Reproduce' ? 'Reproduces' : 'Forked from',
        lineage && [h('a', { href: `#/${run.namespace}/${lineage.parent}`, 'data-key': 'parent' }, lineage.parent), lineage.depth > 1 && ` (depth ${lineage.depth})`]))),
    h('p.outlook', run.message), // It keeps its line when it is empty, so the cards below stay still.
    run.damage && h('p.problem', `The journal is shown only as far as it is intact: ${run.damage}.`),
  ];
}

export function runPage(namespace, name, signal) {
  const path = `runs/${namespace}/${name}`;
  const link = selection => `#/${namespace}/${name}?${query(selection)}`;
  let run, revealed, selection = {};

  const head = region('div', heading);
  const pauses = pauseCards({ namespace, name, path }, link, () => refresh());
  const steps = region('div', (levels, chosen) => graphs(levels, chosen, link));
  const panel = stepPanel(path, link, signal);
  const findings = region('div', known => record(known, link));
  const times = region('div', (spans, now) => timeline(spans, now, link));
  const events = region('div', history);
  const cancel = cancelButton({ namespace, name, path }, () => refresh());
  const stepSection = h('section', h('div.titled', h('h2', 'Steps'), cancel.button), cancel.problem, steps, panel.element);
  const parts = [head, pauses.element, stepSection, findings, h('section', h('h2', 'Timeline'), times, events)];
  const element = h('div', empty('Loading…'));

  const named = name => run?.levels.flatMap(level => level.nodes).find(node => node.name === name);
  // Unless a step is chosen, the page follows the current one. That waits while it would change a link under the pointer.
  const held = () => pointsAtControlIn(stepSection) ? revealed : undefined;

  function draw() {
    if (!run) return;
    if (!element.contains(head)) put(element, parts);
    const { levels, focus, spans, history, earlier, actions, cardStates, steps: _, ...summary } = run;
    // A link may hold any path, such as sample[s1]. The plugin has said which step and item that is.
    const wanted = selection.step && !named(selection.step) ? { ...selection, ...focus } : selection;
    const node = named(wanted.step) ?? named(held()) ?? named(focus.step) ?? levels[0].nodes.at(-1);
    head.show(summary);
    pauses.show(run);
    cancel.show(run.phase);
    steps.show(levels, node?.name);
    if (revealed !== node?.name) reveal(steps);
    revealed = node?.name;
    panel.show(node, wanted);
    findings.show(summary);
    times.show(spans, spans.some(span => !span.end) ? Date.now() : 0);
    events.show(history, earlier);
  }

  const refresh = follow(() => `${path}?${query({ step: selection.step ?? held(), item: selection.item })}&${pauses.query()}`, signal, value => { run = value; trouble(); draw(); }, error => {
    if (run && error.status !== 404) return trouble(error);
    run = undefined;
    pauses.closeAll();
    put(element, h('div.heading', h('h1', name)), h('p.problem', capital(error.message)), h('p.outlook', h('a', { href: '#/' }, 'Back to the runs')));
  });

  function select(chosen) {
    const moved = chosen.step !== selection.step || chosen.item !== selection.item;
    selection = chosen;
    if (!chosen.step || named(chosen.step)) draw();
    if (moved) refresh(); // Only the groups around the chosen step are sent.
  }
  return { element, select };
}
