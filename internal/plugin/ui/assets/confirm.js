// Asks before an action that cannot be taken back.
import { h, put } from './dom.js';
import { count } from './format.js';
import { steadily } from './pointer.js';

let stay = new AbortController();
for (const type of ['hashchange', 'pagehide']) {
  addEventListener(type, () => {
    stay.abort();
    stay = new AbortController();
  });
}

// untilNavigation returns a signal that aborts when the address next changes or the page is left.
export const untilNavigation = () => stay.signal;

const consequences = loss => [
  loss.abandons && h('p', 'The run ends for good and its pods are stopped. Its files and logs are kept.'),
  loss.cancels && h('p', 'The run ends for good and its steps are stopped. Effects that have started are left to end, and hooks are told. Its files and logs are kept.'),
  loss.skips && h('p', `The run goes on without what has failed in ${loss.skips.join(', ')}. Later steps get none of its files or outputs.`),
  loss.repeats && h('p', `This effect may have happened already, and would run again: ${loss.repeats.join(', ')}.`),
  loss.imports && h('p', `The effect ${loss.imports} is recorded as done and does not run. Go on only if you have checked that it happened.`),
  loss.drift && h('p', 'The drift is accepted, and what an interrupted attempt had saved is dropped.'),
  loss.steps && [h('p', `The work of ${count(loss.steps.length, 'step')} would be lost:`),
    h('ul', loss.steps.map(step => h('li', h('strong', step.step), h('span.faint', ` because ${step.cause}`))))],
];

// confirm shows what an action would lose, and resolves to whether the user accepts that. The dialog
// goes when the signal `navigated` aborts. When `closed` aborts, because the pause has ended, the
// dialog stays and can only be cancelled: if it went, a click meant for it would hit what is behind.
export function confirm({ run, step, label, navigated, closed }, loss) {
  if (navigated.aborted || closed.aborted) return Promise.resolve(false);
  const { promise, resolve } = Promise.withResolvers();
  const finished = new AbortController();
  const finish = accepted => () => {
    finished.abort();
    steadily(() => { dialog.close(); dialog.remove(); });
    resolve(accepted);
  };
  const accept = h('button.danger', { onclick: finish(true) }, loss.cancels ? 'End it' : loss.abandons ? 'Give it up' : loss.imports ? 'Mark it as done' : 'Go on');
  const notice = h('div', { role: 'alert' });
  const dialog = h('dialog', { 'aria-labelledby': 'loss', onclose: finish(false) },
    h('h2', { id: 'loss' }, `${run.name}: ${label}?`),
    h('p.faint', `Run ${run.name} in namespace ${run.namespace}${step ? `, paused at step ${step}` : ''}.`),
    consequences(loss),
    h('div.buttons', h('button', { autofocus: true, onclick: finish(false) }, loss.cancels ? 'Keep it' : 'Cancel'), accept),
    notice);

  navigated.addEventListener('abort', finish(false), { signal: finished.signal });
  closed.addEventListener('abort', () => {
    dialog.style.marginTop = `${dialog.getBoundingClientRect().top}px`; // It grows downwards, so its buttons stay still.
    accept.disabled = true;
    put(notice, h('p.problem', `${closed.reason} There is nothing left to confirm.`));
  }, { signal: finished.signal });
  steadily(() => { document.body.append(dialog); dialog.showModal(); });
  return promise;
}
