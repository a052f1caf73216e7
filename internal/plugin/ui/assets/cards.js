// The cards of a run's pauses. When a pause ends, its card stays where it is and says how; the next pause gets a new card below it.
import { h, region } from './dom.js';
import { count, shellWord, tone } from './format.js';
import { pauseCard } from './pause.js';
import { isUnderPointer } from './pointer.js';

export function pauseCards(run) {
  const cards = new Map();
  const list = h('div');
  const others = region('div', (steps, total) => steps.length > 0 && h('p.outlook',
    `Also paused: ${steps.join(', ')}${total > steps.length ? ` and ${count(total - steps.length, 'other step')}` : ''}. Their cards appear as these are answered. To answer one now, use `,
    h('code', `kubectl reprise resume ${run.name} -n ${run.namespace} --step ${shellWord(steps[0])}`)));
  // drafts holds, by its new id, the card that a pause had before a resume was rejected.
  const drafts = new Map();
  // outdated holds the cards that were answered before a failure came, and must not stand above it as good news.
  const outdated = new Map();
  const open = () => [...cards].filter(([, card]) => !card.isClosed());

  function remove(id, next) {
    const { element } = cards.get(id);
    if (next && element.contains(document.activeElement)) next.element.focus({ preventScroll: true });
    element.remove();
    cards.delete(id);
    outdated.delete(id);
  }

  function add({ id, reason }) {
    const card = pauseCard(id, run, () => remove(id));
    for (const field of ['answer', 'note']) card[field].value = drafts.get(id)?.[field].value ?? '';
    for (const [earlier, old] of tone(reason) === 'bad' ? cards : []) if (old.outdate()) outdated.set(earlier, card);
    cards.set(id, card);
    list.append(card.element);
    return card;
  }

  function show({ pauses = [], plan, offers, cardStates, alsoPaused = [], alsoPausedCount }) {
    // A pause that is missing from the list may only have made room for a more pressing one.
    for (const [id, card] of open()) {
      const state = cardStates[id];
      if (!state || state.open) continue;
      card.close(state.verdict);
      if (state.verdict?.newID) drafts.set(state.verdict.newID, card);
    }
    for (const pause of pauses) (cards.get(pause.id) ?? add(pause)).show(pause, plan, offers[pause.id]);
    for (const [id, failure] of outdated) if (!isUnderPointer(cards.get(id).element) && !cards.get(id).hasUnsentText()) remove(id, failure);
    const answerable = pauses.length > 0 && pauses[0].reason !== 'Quarantined';
    others.show(answerable ? alsoPaused : [], alsoPausedCount);
  }

  return {
    element: h('div', list, others), show,
    // cardFor returns the card that a link leads to: that of its pause, or of the question that its step asks.
    cardFor: ({ pause, step, tab }) => (cards.get(pause) ?? open().find(([, card]) => !tab && card.asks(step))?.[1])?.element,
    // query names the open cards, so that the server can say what has become of their pauses.
    query: () => new URLSearchParams(open().map(([id]) => ['card', id])),
    closeAll() { for (const [, card] of open()) card.close(); },
  };
}
