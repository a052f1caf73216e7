// Words, numbers and colours.
import { h } from './dom.js';
import { blamelessReasons } from './reasons.js'; // The plugin makes this module from its table of reasons.

export function duration(ms) {
  const s = Math.max(0, ms) / 1000;
  if (s < 1) return `${Math.round(s * 1000)} ms`;
  if (s < 60) return `${s < 10 ? Number(s.toFixed(1)) : Math.floor(s)} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min`;
  if (s < 2 * 86400) return `${Math.floor(s / 3600)} h ${Math.floor(s % 3600 / 60)} min`;
  return `${Math.floor(s / 86400)} days`;
}

const since = time => duration(Math.max(1, Math.floor((Date.now() - Date.parse(time)) / 1000)) * 1000);

export const age = time => h('time.age', { datetime: time, title: new Date(time).toLocaleString() }, since(time));

// tick brings every age up to date.
export function tick() {
  for (const element of document.querySelectorAll('time.age')) {
    const text = since(element.dateTime);
    if (element.textContent !== text) element.textContent = text;
  }
}

export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log2(n || 1) / 10));
  return `${Number((n / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? '' : 's'}`;

export const capital = text => text.charAt(0).toUpperCase() + text.slice(1);

export const shellWord = text => /^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

export const spend = (spent = {}, budget = {}) =>
  Object.entries(spent).map(([meter, total]) => [total, budget[meter] && `of ${budget[meter]}`, meter !== 'time' && meter].filter(Boolean).join(' ')).join(' · ');

const tones = {
  good: ['Succeeded', 'Ran', 'Answered', 'Confirmed', 'added'],
  busy: ['Running', 'changed'],
  kept: ['Reused', 'Imported', 'Replayed', 'Memoized'],
  wait: ['Paused', 'Deferred', 'Stale', ...blamelessReasons],
  idle: ['Pending', 'Skipped', 'Orphaned', 'Abandoned', 'Cancelled', 'Omitted', 'DryRun'],
};

// tone gives the colour of a phase, a reason or an origin. What is not listed is trouble.
export const tone = word => Object.keys(tones).find(name => tones[name].includes(word)) ?? 'bad';

export const badge = (word, colour = tone(word)) => h(`span.badge.${colour}`, word);

export const progress = ({ progress: text = '', stepCounts }) =>
  text && h('span.progress', stepCounts && h('progress', { value: stepCounts.done, max: stepCounts.total, 'aria-label': 'Steps finished' }), text);
