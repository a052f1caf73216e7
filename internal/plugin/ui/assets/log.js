// An attempt's log. It holds one window of it, which follows the end unless the reader has gone back.
import { follow } from './api.js';
import { h, put, region } from './dom.js';
import { bytes } from './format.js';

// plain drops the colours and the overwritten lines that were meant for a terminal.
const plain = text => text.replace(/\x1b\[[0-9;?]*[ -/]*[@-~]/g, '').split(/\r?\n/).map(line => line.slice(line.lastIndexOf('\r', line.length - 2) + 1)).join('\n');

export function logView(address, signal) {
  const text = h('pre.log', { tabindex: 0, 'aria-label': 'Log' });
  let offset, drawn, moved = true;
  const go = to => () => { offset = to; moved = true; refresh(); };
  const toolbar = region('p.toolbar', (log, error) => {
    const button = (name, possible, to) => h('button.quiet', { disabled: !possible, onclick: go(to), 'data-key': name }, name);
    if (error) return h('span.problem', error);
    return [
      h('span.faint', log.size > log.window ? `${bytes(log.offset)} to ${bytes(log.end)} of ${bytes(log.size)}` : log.size ? bytes(log.size) : 'Nothing logged.'),
      log.size > log.window && [
        button('Start', log.offset > 0, 0), button('Earlier', log.offset > 0, Math.max(0, log.offset - log.window)),
        button('Later', log.end < log.size, log.end), button('End', log.end < log.size, undefined)],
      log.size > 0 && h('a', { href: `api/${address('whole-log')}`, download: 'log.txt', 'data-key': 'download' }, 'Download'),
    ];
  });

  function show({ text: part, ...log }) {
    const atEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 30;
    if (offset === undefined && !atEnd && !moved && log.offset > drawn.offset) {
      offset = drawn.offset; // the text stays still under someone who has scrolled up
      return toolbar.show({ ...drawn, size: log.size });
    }
    toolbar.show(log);
    if (log.offset !== drawn?.offset || log.end !== drawn.end) put(text, plain(part));
    if (offset === undefined && (atEnd || moved)) text.scrollTop = text.scrollHeight;
    else if (moved) text.scrollTop = 0;
    [drawn, moved] = [log, false];
  }

  const refresh = follow(() => address('log', { offset }), signal, show, error => toolbar.show({}, error.message));
  return h('div', text, toolbar);
}
