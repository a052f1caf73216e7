// Attempts and pauses against time, and the events in words.
import { empty, h } from './dom.js';
import { count, duration, tone } from './format.js';
import { oneStop } from './keyboard.js';

const maxRows = 60, maxBars = 200;

// scale maps times to shares of the width. A stretch in which nothing ran is shortened, or a night's
// pause would leave no room for the work.
function scale(spans) {
  const changes = spans.flatMap(span => [[span.from, span.pause ? 0 : 1], [span.to, span.pause ? 0 : -1]]).sort(([a], [b]) => a - b);
  let running = 0;
  const stretches = changes.map(([time, change], i) => ({ time, length: (changes[i + 1]?.[0] ?? time) - time, busy: (running += change) > 0 }));
  const longestIdle = stretches.reduce((sum, { length, busy }) => sum + (busy ? length : 0), 0) / 4 || 1;
  const places = new Map();
  let width = 0, shortened = false;
  for (const { time, length, busy } of stretches) {
    if (!places.has(time)) places.set(time, width);
    width += busy ? length : Math.min(length, longestIdle);
    shortened ||= !busy && length > longestIdle;
  }
  return { at: time => 100 * places.get(time) / (width || 1), shortened, start: changes[0][0], end: changes.at(-1)[0] };
}

export function timeline(all, now, link) {
  if (all.length === 0) return empty('Nothing has run yet.');
  const rows = new Map();
  for (const span of all) {
    if (!rows.has(span.step)) rows.set(span.step, []);
    const from = Date.parse(span.start);
    rows.get(span.step).push({ ...span, from, to: span.end ? Date.parse(span.end) : Math.max(from, now) });
  }
  const shown = [...rows].slice(-maxRows).map(([step, spans]) => [step, spans.slice(-maxBars)]);
  const { at, shortened, start, end } = scale(shown.flatMap(([, spans]) => spans));
  const bar = span => {
    const what = span.pause ? `Paused (${span.outcome})` : span.attempts > 1 ? `${count(span.attempts, 'attempt')}: ${span.outcome}` : span.outcome;
    const label = `${what}, ${duration(span.to - span.from)}`, width = at(span.to) - at(span.from);
    return h(`span.span.${tone(span.outcome)}.${span.pause ? 'waits' : ''}`, { role: 'img', title: label, 'aria-label': label, style: { left: `${at(span.from)}%`, width: `${width}%` } },
      width > 5 && duration(span.to - span.from));
  };
  const time = moment => h('span', new Date(moment).toLocaleString());
  const notes = [rows.size > maxRows && `The latest ${maxRows} of ${count(rows.size, 'step')}.`, all.some(span => span.pause) && 'Hatched bars are pauses.', shortened && 'Long waits are drawn shorter.'];
  return oneStop(h('div.card.timeline',
    shown.map(([step, spans]) => [step ? h('a', { href: link({ step }), 'data-key': step }, step) : h('span.faint', 'whole run'), h('div.lane', spans.map(bar))]),
    h('div.axis', time(start), h('span', notes.filter(Boolean).join(' ')), time(end))));
}

export function events(entries, earlier = 0) {
  return entries.length > 0 && h('details.card.history', { 'data-key': 'history' },
    h('summary', { 'data-key': 'summary' }, earlier ? `The latest ${entries.length} of ${count(entries.length + earlier, 'event')}` : count(entries.length, 'event')),
    h('table', entries.map(entry => h('tr', h('td.faint', new Date(entry.time).toLocaleTimeString()), h('td', entry.summary), h('td.faint', entry.details?.join('; ').split('\n')[0])))));
}
