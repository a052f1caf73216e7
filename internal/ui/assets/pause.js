// The card of each pause, with its actions.
import { call } from './api.js';
import { h, put, region } from './dom.js';
import { age, badge, capital, count, tone } from './format.js';

// The page shows the plan itself, so a label need not point to it.
const label = action => capital(action.purpose.replace(' at the cost that status.plan shows', ''));

function preview(plan) {
  const steps = plan.run ?? [];
  return h('details.preview', { 'data-key': 'preview' },
    h('summary', { 'data-key': 'summary' }, `A resume reuses ${count(plan.reuseCount, 'step')} and runs ${plan.runCount.toLocaleString()}`,
      steps.some(step => step.again) && h('strong', ', some of them again')),
    h('table',
      plan.reuse && h('tr', h('td', badge('Reused')), h('td', { colspan: 2 }, plan.reuse.join(', '))),
      steps.map(step => h('tr', h('td', badge(step.again ? 'Again' : 'Runs', step.again ? 'wait' : 'busy')), h('td', step.step), h('td.faint', step.cause))),
      plan.remove && h('tr', h('td', badge('Dropped')), h('td', { colspan: 2 }, plan.remove.join(', ')))));
}

// confirm shows what an action would lose, and resolves to whether the user accepts that.
function confirm(action, loss) {
  const dialog = h('dialog', { 'aria-labelledby': 'loss' },
    h('h2', { id: 'loss' }, `${label(action)}?`),
    loss.abandons && h('p', 'The run ends for good and its pods are stopped. Its files and logs are kept.'),
    loss.repeats && h('p', `This effect may have happened already, and would run again: ${loss.repeats.join(', ')}.`),
    loss.drift && h('p', 'The drift is accepted, and what an interrupted attempt had saved is dropped.'),
    loss.steps && [h('p', `The work of ${count(loss.steps.length, 'step')} would be lost:`),
      h('ul', loss.steps.map(step => h('li', h('strong', step.step), h('span.faint', ` because ${step.cause}`))))],
    h('div.buttons',
      h('button', { autofocus: true, onclick: () => dialog.close() }, 'Cancel'),
      h('button.danger', { onclick: () => dialog.close('accept') }, loss.abandons ? 'Give it up' : 'Go on')));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => { dialog.remove(); resolve(dialog.returnValue === 'accept'); }));
}

function commandLine(action) {
  const copy = h('button.quiet', { 'aria-label': `Copy the command to ${action.purpose}`, onblur: () => put(copy, 'Copy'),
    onclick: () => navigator.clipboard.writeText(action.run).then(() => put(copy, 'Copied')) }, 'Copy');
  return h('div.command', h('code', { title: action.run }, action.run), copy);
}

function card(id, link, submit) {
  // What is typed outlasts a redrawing of the rest.
  const answer = h('textarea', { rows: 2, name: 'answer' });
  const note = h('input', { name: 'note', maxlength: 4096, 'aria-label': 'Note', placeholder: 'Add a note for the record and the next attempt (optional)' });
  const cause = region('div', (pause, plan) => {
    const [sentence, ...details] = pause.message.split('\n');
    element.className = `card pause ${tone(pause.reason)}`;
    return [
      h('header', badge(pause.reason), pause.step && h('a', { href: link({ step: pause.step }), 'data-key': 'step' }, pause.step),
        h('span.faint', 'waiting for ', age(pause.since), pause.until && `, until ${new Date(pause.until).toLocaleString()}`)),
      h('h2', sentence),
      details.length > 0 && h('pre', { tabindex: 0, 'data-key': 'details' }, details.join('\n')),
      plan && preview(plan),
    ];
  });
  const words = region('div.words', (answers, any) => [answers && h('label', 'Your answer', answer), any && note]);
  const choices = region('div.actions', actions => actions.map((action, i) => [
    h(`button.${action.abandons ? 'grave' : (i === 0 || action.chooses) ? 'primary' : ''}`,
      { 'data-key': action.purpose, onclick: () => press(action) }, label(action)),
    commandLine(action),
  ]));
  const element = h('section', { 'aria-label': `Pause ${id}` }, cause, words, choices);

  async function press(action) {
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    await submit(action, { pause: id, purpose: action.purpose, answer: answer.value, note: note.value });
    element.ariaBusy = null;
  }

  element.show = (pause, plan, actions) => {
    cause.show(pause, pause.reason === 'Quarantined' ? undefined : plan);
    words.show(actions.some(action => action.answers), actions.length > 0);
    choices.show(actions);
  };
  return element;
}

export function pauseCards(path, link, refresh) {
  const verdict = h('div', { role: 'status' });
  const cards = new Map();
  const element = h('div', verdict);

  async function submit(action, order) {
    try {
      put(verdict);
      let outcome = await call(`${path}/act`, { body: order });
      while (outcome.loss) {
        if (!await confirm(action, outcome.loss)) return;
        outcome = await call(`${path}/act`, { body: { ...order, accepts: outcome.loss.digest } });
      }
      put(verdict, h('p.accepted', `Pause ${order.pause} is answered. ${outcome.message}`));
    } catch (error) {
      put(verdict, h('p.problem', capital(error.message)));
    }
    refresh();
  }

  function show({ pauses = [], plan, actions }) {
    for (const [id, shown] of cards) {
      if (!actions[id]) { shown.remove(); cards.delete(id); }
    }
    pauses.forEach((pause, i) => {
      if (!cards.has(pause.id)) {
        cards.set(pause.id, card(pause.id, link, submit));
        (i ? cards.get(pauses[i - 1].id) : verdict).after(cards.get(pause.id));
      }
      cards.get(pause.id).show(pause, plan, actions[pause.id]);
    });
  }
  return { element, show };
}
