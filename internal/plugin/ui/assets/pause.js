// The card of each pause, with its actions. A card belongs to one pause id for good. When that pause
// ends, the card stays where it is and says how; the next pause gets a new card below it.
import { call } from './api.js';
import { confirm, untilNavigation } from './confirm.js';
import { h, put, region } from './dom.js';
import { age, badge, capital, count, tone } from './format.js';
import { stableOrder, steadily } from './pointer.js';

const shellWord = text => /^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

const label = action => capital(action.purpose);

function preview(plan) {
  const steps = plan.run ?? [], memoized = plan.memoized ?? {};
  return h('details.preview', { 'data-key': 'preview' },
    h('summary', { 'data-key': 'summary' }, `A resume reuses ${count(plan.reuseCount, 'step')} and runs ${plan.runCount.toLocaleString()}`,
      steps.some(step => step.again) && h('strong', ', some of them again')),
    h('table',
      plan.reuse && h('tr', h('td', badge('Reused')), h('td', { colspan: 2 }, plan.reuse.map(step => Object.hasOwn(memoized, step) ? `${step} (Memoized from ${memoized[step]})` : step).join(', '))),
      steps.map(step => h('tr', h('td', badge(step.again ? 'Again' : 'Runs', step.again ? 'wait' : 'busy')), h('td', step.step), h('td.faint', step.cause, step.memoize && '; it runs only if no entry has its result'))),
      plan.remove && h('tr', h('td', badge('Dropped')), h('td', { colspan: 2 }, plan.remove.join(', ')))));
}

// sendsBack names the finished steps that a choice would run again, although the preview counts them as reused.
function sendsBack({ choice, runAgain, runAgainCount }) {
  const named = runAgain.slice(0, 10), others = runAgainCount - named.length;
  return h('p.sends-back', 'The choice ', h('strong', choice), ` runs ${count(runAgainCount, 'finished step')} again: ${named.join(', ')}`,
    others > 0 ? ` and ${others.toLocaleString()} more.` : '.');
}

function commandLine(action) {
  const copy = h('button.quiet', { 'aria-label': `Copy the command to ${action.purpose}`, 'data-key': action.run, disabled: action.gone, onblur: () => put(copy, 'Copy'),
    onclick: () => navigator.clipboard.writeText(action.run).then(() => put(copy, 'Copied')) }, 'Copy');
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

function pauseCard(id, run, link, { refresh, dismiss }) {
  // What is typed outlasts a redrawing of the rest.
  const answer = h('textarea', { rows: 2, name: 'answer' });
  const note = h('input', { name: 'note', maxlength: 4096, 'aria-label': 'Note', placeholder: 'Add a note for the record and the next attempt (optional)' });
  const cause = region('div', (pause, plan, ending) => {
    element.className = `card pause ${ending ? 'closed idle' : tone(pause.reason)}`;
    return [
      h('header', ending ? badge(ending.badge) : badge(pause.reason), pause.step && h('a', { href: link({ step: pause.step }), 'data-key': 'step' }, pause.step),
        ending ? h('button.quiet', { onclick: () => steadily(dismiss), 'data-key': 'dismiss' }, 'Dismiss') :
          h('span.faint', 'waiting for ', age(pause.since), pause.until && `, until ${new Date(pause.until).toLocaleString()}`)),
      h('h2', pause.cause),
      pause.details && h('pre', { tabindex: 0, 'data-key': 'details' }, pause.details),
      pause.debug && !ending && h('p.faint', 'To open a shell in it: ', h('code', pause.debug)),
      plan && preview(plan),
      plan?.choices?.filter(choice => choice.pause === id).map(sendsBack),
    ];
  });
  const words = region('div.words', (answers, any) => [answers && h('label', 'Your answer', answer), any && note]);
  const choices = region('div.actions', (actions, ending) => [
    actions.map((action, i) => [
      h(`button.${action.abandons ? 'grave' : (i === 0 || action.chooses) ? 'primary' : ''}`,
        { 'data-key': action.purpose, disabled: Boolean(ending || action.gone), onclick: () => press(action) }, label(action)),
      commandLine(action),
    ]),
    ending && h('p.ending', { role: 'status' }, h('strong', ending.title), ending.details.map(line => `\n${line}`)),
  ]);
  const problem = h('div', { role: 'alert' });
  const element = h('section', { 'aria-label': `Pause ${id}`, 'data-key': id }, cause, words, choices, problem);
  const ordered = stableOrder(element, action => action.purpose);
  let shown, ending, closing = new AbortController();

  async function press(action) {
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    const order = { pause: id, purpose: action.purpose, answer: answer.value, note: note.value };
    const question = { run, step: shown.pause.step, label: label(action), navigated: untilNavigation(), closed: closing.signal };
    try {
      steadily(() => put(problem));
      let { loss } = await call(`${run.path}/act`, { body: order });
      while (loss && await confirm(question, loss)) ({ loss } = await call(`${run.path}/act`, { body: { ...order, accepts: loss.digest } }));
    } catch (error) {
      steadily(() => put(problem, h('p.problem', capital(error.message))));
    }
    element.ariaBusy = null;
    refresh();
  }

  function draw() {
    const { pause, plan, actions } = shown;
    answer.readOnly = note.readOnly = Boolean(ending);
    cause.show(pause, pause.reason === 'Quarantined' ? undefined : plan, ending);
    words.show(actions.some(action => action.answers), actions.length > 0);
    choices.show(actions, ending);
  }

  return {
    element, answer, note,
    isClosed: () => Boolean(ending),
    show(pause, plan, actions) {
      if (ending) closing = new AbortController(); // A restored backup can bring a pause back.
      [shown, ending] = [{ pause, plan, actions: ordered(actions) }, undefined];
      draw();
    },
    close(verdict) {
      ending = endingOf(verdict);
      closing.abort(ending.title);
      draw();
    },
  };
}

export function pauseCards(run, link, refresh) {
  const cards = new Map();
  const list = h('div');
  const others = region('div', (steps, total) => steps.length > 0 && h('p.outlook',
    `Also paused: ${steps.join(', ')}${total > steps.length ? ` and ${count(total - steps.length, 'other step')}` : ''}. Their cards appear as these are answered. To answer one now, use `,
    h('code', `kubectl reprise resume ${run.name} -n ${run.namespace} --step ${shellWord(steps[0])}`)));
  // drafts holds, by its new id, the card that a pause had before a resume was rejected.
  const drafts = new Map();
  const open = () => [...cards].filter(([, card]) => !card.isClosed());

  function add(id) {
    const card = pauseCard(id, run, link, { refresh, dismiss() { card.element.remove(); cards.delete(id); } });
    for (const field of ['answer', 'note']) card[field].value = drafts.get(id)?.[field].value ?? '';
    cards.set(id, card);
    list.append(card.element);
    return card;
  }

  function show({ pauses = [], plan, actions, cardStates, alsoPaused = [], alsoPausedCount }) {
    // A pause that is missing from the list may only have made room for a more pressing one.
    for (const [id, card] of open()) {
      const state = cardStates[id];
      if (!state || state.open) continue;
      card.close(state.verdict);
      if (state.verdict?.newID) drafts.set(state.verdict.newID, card);
    }
    for (const pause of pauses) (cards.get(pause.id) ?? add(pause.id)).show(pause, plan, actions[pause.id]);
    const answerable = pauses.length > 0 && pauses[0].reason !== 'Quarantined';
    others.show(answerable ? alsoPaused : [], alsoPausedCount);
  }

  return {
    element: h('div', list, others), show,
    // query names the open cards, so that the plugin can say what has become of their pauses.
    query: () => new URLSearchParams(open().map(([id]) => ['card', id])),
    closeAll() { for (const [, card] of open()) card.close(); },
  };
}
