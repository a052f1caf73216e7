// Searches a whole log, and steps through the lines that match.
import { call } from './api.js';
import { h, put } from './dom.js';

// typingPause is how long the search waits for the next key, in milliseconds.
const typingPause = 200;

export function logSearch(address, signal, go) {
  const text = h('input', { type: 'search', name: 'find', placeholder: 'Search the log', 'aria-label': 'Search the log', oninput: soon, onkeydown: event => event.key === 'Enter' && step(event.shiftKey ? -1 : 1) });
  const red = h('input', { type: 'checkbox', name: 'red', onchange: () => search() });
  const tally = h('span.faint.tally', { role: 'status' });
  const stepper = (label, direction) => h('button.quiet', { hidden: true, onclick: () => step(direction) }, label);
  const steppers = [stepper('Previous', -1), stepper('Next', 1)];
  let matches, index = 0, timer, latest = 0;

  function soon() {
    clearTimeout(timer);
    matches = undefined;
    timer = setTimeout(search, typingPause);
  }

  async function search(from = 0) {
    clearTimeout(timer);
    const turn = ++latest;
    try {
      const found = text.value || red.checked ? await call(address('log-search', { text: text.value, red: red.checked && 'only' }), { signal }) : undefined;
      if (turn !== latest) return;
      [matches, index] = [found, from < found?.lines.length ? from : 0];
      show();
    } catch (error) {
      put(tally, error.message);
    }
  }

  function step(direction) {
    // Past the last match it searches again, since a live log may have more by now.
    if (!matches || index + direction >= matches.lines.length) return search(matches ? index + 1 : 0);
    index = (index + direction + matches.lines.length) % matches.lines.length;
    show();
  }

  function show() {
    const { lines = [], count } = matches ?? {};
    put(tally, matches && (count ? `${index + 1} of ${count > lines.length ? `the first ${lines.length.toLocaleString()} of ` : ''}${count.toLocaleString()}` : 'No line matches'));
    for (const button of steppers) button.hidden = lines.length < 2;
    go(lines[index]);
  }
  return { element: h('span.search', { role: 'search' }, text, h('label.inline', red, 'Red lines'), tally, steppers), text: () => text.value };
}
