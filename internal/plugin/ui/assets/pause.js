// The card of a pause, with its actions. A card belongs to one pause id for good.
import { copyButton } from './address.js';
import { call } from './api.js';
import { confirm, untilNavigation } from './confirm.js';
import { h, problem, put, region } from './dom.js';
import { age, badge, capital, count, tone } from './format.js';
import { planPreview } from './plan.js';
import { stableOrder, steadily } from './pointer.js';
import { editStep, importResult } from './repair.js';

const label = action => capital(action.purpose);

// sendsBack names the finished steps that a choice would run again, although the preview counts them as reused.
function sendsBack({ choice, runAgain, runAgainCount }) {
  const named = runAgain.slice(0, 10), others = runAgainCount - named.length;
  return h('p.sends-back', 'The choice ', h('strong', choice), ` runs ${count(runAgainCount, 'finished step')} again: ${named.join(', ')}`,
    others > 0 ? ` and ${others.toLocaleString()} more.` : '.');
}

function commandLine(action) {
  const copy = copyButton('Copy', () => action.run, { class: 'quiet', 'aria-label': `Copy the command to ${action.purpose}`, 'data-key': action.run, disabled: action.gone });
  return h('div.command', h('code', { title: action.run }, action.run), copy);
}

// endingOf words how a pause ended, from the verdict on its resume if it had one.
function endingOf(verdict) {
  if (!verdict) return { badge: 'Ended', title: 'This pause ended without an answer.', details: [] };
  const { by, choice, prefer, answer, note } = verdict.entry, who = by || 'someone who gave no name';
  const details = [answer && `Answer: ${answer}`, note && `Note: ${note}`, verdict.message].filter(Boolean);
  if (verdict.reason !== 'Accepted') return { badge: 'Refused', title: `The answer from ${who} was refused.`, details };
  return { badge: 'Answered', title: `Answered by ${who}${choice || prefer ? `, who chose ${choice || prefer}` : ''}.`, details };
}

export function pauseCard(id, run, dismiss) {
  // What is typed outlasts a redrawing of the rest.
  const answer = h('textarea', { rows: 2, name: 'answer' });
  const note = h('input', { name: 'note', maxlength: 4096, 'aria-label': 'Note', placeholder: 'Note for the record and the next attempt' });
  const cause = region('div', (pause, plan, ending) => {
    element.className = `card pause ${ending ? 'closed idle' : tone(pause.reason)}`;
    return [
      h('header', ending ? badge(ending.badge) : badge(pause.reason), pause.step && h('a', { href: run.link({ step: pause.step }), 'data-key': 'step' }, pause.step),
        ending ? h('button.quiet', { onclick: () => steadily(dismiss), 'data-key': 'dismiss' }, 'Dismiss') :
          h('span.faint', 'waiting for ', age(pause.since), pause.until && `, until ${new Date(pause.until).toLocaleString()}`)),
      h('h2', pause.cause),
      pause.details && h('pre', { tabindex: 0, 'data-key': 'details' }, pause.details),
      pause.debug && !ending && h('p.faint', 'To open a shell in it: ', h('code', pause.debug)),
      plan && planPreview(plan),
      plan?.choices?.filter(choice => choice.pause === id).map(sendsBack),
    ];
  });
  const words = region('div.words', (answers, any) => [answers && h('label', 'Your answer', answer), any && note]);
  const choices = region('div.actions', (actions, ending, { editable, import: form }) => [
    actions.map((action, i) => [
      h(`button.${action.abandons ? 'grave' : (i === 0 || action.chooses) ? 'primary' : ''}`,
        { 'data-key': action.purpose, disabled: Boolean(ending || action.gone || action.denied), onclick: () => attempt(() => press(action)) }, label(action)),
      commandLine(action),
    ]),
    (editable || form) && h('div.repairs',
      editable && h('button.quiet', { 'data-key': 'edit', disabled: Boolean(ending), onclick: () => attempt(() => editStep(run, shown.pause)) }, 'Edit the step…'),
      form && h('button.quiet', { 'data-key': 'import', disabled: Boolean(ending), onclick: () => importResult(run, shown.pause, form) }, 'Import a result…')),
    ending && h('p.ending', { role: 'status' }, h('strong', ending.title), ending.details.map(line => `\n${line}`)),
  ]);
  const denial = region('div', notice => notice && h('p.denial', notice));
  const failure = h('div', { role: 'alert' });
  const element = h('section', { 'aria-label': `Pause ${id}`, 'data-key': id, tabindex: -1 }, cause, words, choices, denial, failure);
  const ordered = stableOrder(element, action => action.purpose);
  let shown, ending, sent = false, closing = new AbortController();

  async function attempt(work) {
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    steadily(() => put(failure));
    await work().catch(error => steadily(() => put(failure, problem(error))));
    element.ariaBusy = null;
    run.refresh();
  }

  async function press(action) {
    const order = { pause: id, purpose: action.purpose, answer: answer.value, note: note.value };
    const question = { run, step: shown.pause.step, label: label(action), navigated: untilNavigation(), closed: closing.signal };
    let { loss } = await call(`${run.path}/act`, { body: order });
    while (loss && await confirm(question, loss)) ({ loss } = await call(`${run.path}/act`, { body: { ...order, accepts: loss.digest } }));
    sent ||= !loss;
  }

  function draw() {
    const { pause, plan, actions, offer } = shown, usable = actions.filter(action => !action.denied || answer.value || note.value || offer.waits);
    answer.readOnly = note.readOnly = Boolean(ending);
    cause.show(pause, pause.reason === 'Quarantined' ? undefined : plan, ending);
    words.show(usable.some(action => action.answers), usable.length > 0);
    choices.show(actions, ending, offer);
    denial.show(!ending && offer.notice || undefined);
  }

  return {
    element, answer, note,
    isClosed: () => Boolean(ending),
    hasUnsentText: () => !sent && Boolean(answer.value || note.value),
    asks: step => shown.pause.step === step && shown.pause.reason === 'DecisionRequired',
    show(pause, plan, offer) {
      if (ending) closing = new AbortController(); // A restored backup can bring a pause back.
      [shown, ending] = [{ pause, plan, offer, actions: ordered(offer.actions) }, undefined];
      draw();
    },
    close(verdict) {
      ending = endingOf(verdict);
      closing.abort(ending.title);
      draw();
    },
    // outdate says on the card that a failure has followed, and reports whether its pause had ended well.
    outdate() {
      if (!ending || ending.badge === 'Refused') return false;
      ending = { ...ending, details: ['The run has failed since. See below.'] };
      draw();
      return true;
    },
  };
}
