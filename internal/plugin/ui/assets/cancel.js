// The button that cancels a run. It keeps its room once the run has finished, so that nothing else moves.
import { call } from './api.js';
import { confirm, untilNavigation } from './confirm.js';
import { h, put } from './dom.js';
import { capital } from './format.js';
import { steadily } from './pointer.js';

const label = 'Cancel the run';

export function cancelButton(run, refresh) {
  const button = h('button.grave', { onclick: press }, label);
  const problem = h('div', { role: 'alert' });
  let closing = new AbortController();

  async function press() {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    closing = new AbortController();
    try {
      steadily(() => put(problem));
      if (await confirm({ run, label, navigated: untilNavigation(), closed: closing.signal }, { cancels: true })) await call(`${run.path}/cancel`, { body: {} });
    } catch (error) {
      steadily(() => put(problem, h('p.problem', capital(error.message))));
    }
    button.ariaBusy = null;
    refresh();
  }

  function show(phase) {
    const over = ['Succeeded', 'Abandoned', 'Orphaned'].includes(phase);
    button.style.visibility = over ? 'hidden' : '';
    if (over) closing.abort('The run has ended.');
  }
  return { button, problem, show };
}
