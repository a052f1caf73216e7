// The buttons of a run and of a step. Each is there only if the viewer may use it, and the run's state allows it.
import { copyLinkButton } from './address.js';
import { call } from './api.js';
import { confirm, untilNavigation } from './confirm.js';
import { h, problem, put, region } from './dom.js';
import { field, openForm } from './form.js';
import { steadily } from './pointer.js';
import { resumeFrom } from './repair.js';
import { startFrom } from './start.js';

const isOver = ({ phase }) => ['Succeeded', 'Abandoned', 'Orphaned'].includes(phase);

const mayFork = ({ rights }) => rights.create && !rights.confined;

// buttonRow draws the buttons whose labels it is shown, and below them why the last one failed.
function buttonRow(actions, ...others) {
  const notice = h('div', { role: 'alert' });
  async function press(label) {
    if (row.ariaBusy) return;
    row.ariaBusy = 'true';
    steadily(() => put(notice));
    await Promise.resolve(actions[label]()).catch(error => steadily(() => put(notice, problem(error))));
    row.ariaBusy = null;
  }
  const buttons = region('span', labels => labels.filter(Boolean).map(label =>
    h(`button.${label.startsWith('Cancel') ? 'grave' : ''}`, { 'data-key': label, onclick: () => press(label) }, label)));
  const row = h('div.controls', others, buttons);
  return { row, notice, show: buttons.show };
}

function holdForm(run, words, step) {
  const reason = h('input', { name: 'reason', maxlength: 1024 });
  openForm(words, field('Reason (optional)', reason), () => call(`${run.path}/suspend`, { body: { step, reason: reason.value } }).then(run.refresh));
}

export function runControls(run) {
  let closing = new AbortController();
  async function cancel() {
    closing = new AbortController();
    if (!await confirm({ run, label: 'Cancel the run', navigated: untilNavigation(), closed: closing.signal }, { cancels: true })) return;
    await call(`${run.path}/cancel`, { body: {} }).finally(run.refresh);
  }
  const buttons = buttonRow({
    'Run again': () => startFrom(run, { anew: true }),
    'Fork': () => startFrom(run, {}),
    'Reproduce': () => startFrom(run, { reproduce: true }),
    'Suspend': () => holdForm(run, { title: `Suspend ${run.name}`, intro: 'No step starts until the run is resumed. Those that run go on to their end.', action: 'Suspend it' }),
    'Cancel the run': cancel,
  }, copyLinkButton(), h('a.button', { href: `#/${run.namespace}/${run.name}/compare` }, 'Compare'));

  function show(state) {
    const over = isOver(state), forks = mayFork(state) && state.revision > 0, changes = state.rights.change && !over;
    buttons.show([forks && 'Fork', forks && over && 'Run again', forks && state.phase === 'Succeeded' && 'Reproduce',
      changes && !state.suspended && state.phase !== 'Paused' && 'Suspend', changes && 'Cancel the run']);
    if (over) closing.abort('The run has ended.');
  }
  return { ...buttons, show };
}

export function stepControls(run) {
  let state, step;
  // A paused run goes back itself. One that is over has no pause to answer, so a fork of it does.
  const pause = () => state.rights.change && state.pauses?.find(({ reason }) => reason !== 'Quarantined');
  const buttons = buttonRow({
    'Stop this step': () => holdForm(run, { title: `Stop ${step}`, intro: 'It is stopped and held until it is resumed, and uses no attempt. Other steps go on.', action: 'Stop it' }, step),
    'Run again from here': () => isOver(state) ? startFrom(run, { from: step }) : resumeFrom(run, pause(), step),
  });

  function show(latest, node) {
    [state, step] = [latest, node.name];
    const over = isOver(state);
    buttons.show([!over && state.rights.change && node.phase === 'Running' && 'Stop this step',
      (over ? mayFork(state) && node.phase !== 'Pending' : pause() && node.result) && 'Run again from here']);
  }
  return { ...buttons, show };
}
