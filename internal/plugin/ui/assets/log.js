// An attempt's log. The page holds the lines around those in view, and follows the end until the reader leaves it.
import { follow } from './api.js';
import { h, holdsSelection, region } from './dom.js';
import { bytes, count } from './format.js';
import { logLines } from './loglines.js';
import { logSearch } from './logsearch.js';

// margin is how close to the edge of the lines on the page the reader gets before more are fetched, in pixels.
const margin = 1000;

function status({ last, gap, complete, following, selected, error }) {
  if (error) return h('span.problem', error);
  return h('span.faint', [
    last ? count(last, 'line') : complete ? 'Nothing logged.' : 'Nothing logged yet.',
    gap && `${bytes(gap.bytes)} dropped after line ${gap.after.toLocaleString()}`,
    !complete && (selected ? 'live, held while text is selected' : following ? 'live, following' : 'live'),
  ].filter(Boolean).join(' · '));
}

// logView returns an element whose `mark` goes to the line that the address names. `pin` puts a line into the address.
export function logView({ address, link, pin }, signal) {
  const lines = logLines(link), pane = lines.element;
  // around is the line to fetch around, or 0 for the end. With `jump` the pane goes there when it arrives.
  let log, around = 0, jump = true, stale = true, marked = 0;
  // atLine says that the pane was sent to a line, which it leaves only when the reader scrolls, even if that line is the last.
  let atLine = false;
  for (const type of ['wheel', 'keydown', 'pointerdown']) pane.addEventListener(type, () => { atLine = false; }, { passive: true });

  function go(line) {
    [around, jump, stale, atLine] = [line, true, true, line > 0];
    refresh();
  }
  const search = logSearch(address, signal, line => {
    if (line === marked) go(line);
    else if (line) pin(line);
    lines.mark(marked, search.text());
  });
  const state = region('span.state', status);
  const footer = h('p.toolbar', state, h('button.quiet', { onclick: () => go(1) }, 'Start'), h('button.quiet', { onclick: () => go(0) }, 'End'),
    h('a', { href: `api/${address('whole-log')}`, download: '' }, 'Download'));

  function show(latest) {
    const { last, gap, complete } = latest, selected = holdsSelection(pane) && !jump;
    state.show({ last, gap, complete, following: !around, selected });
    if ((stale = selected)) return;
    lines.show(log = latest);
    lines.mark(marked, search.text());
    if (!around) pane.scrollTop = pane.scrollHeight;
    else if (jump) lines.reveal(around);
    jump = false;
  }

  pane.onscroll = () => {
    if (jump || !log?.lines.length) return;
    const below = pane.scrollHeight - pane.scrollTop - pane.clientHeight, hasLast = log.lines.at(-1).number === log.last, fetched = around;
    around = hasLast && below < 4 && !atLine ? 0 : lines.lineAt(.5);
    if (!stale && around !== fetched && ((pane.scrollTop < margin && log.lines[0].number > 1) || (below < margin && !hasLast))) {
      stale = true;
      refresh();
    }
  };

  const refresh = follow(() => (stale || !log.complete) && address('log', { line: around }), signal, show, error => state.show({ error: error.message }));
  function mark(line) {
    if (line === marked) return;
    lines.mark(marked = line, search.text());
    if (line) go(line);
  }
  return Object.assign(h('div', h('div.toolbar', search.element), pane, footer), { mark });
}
