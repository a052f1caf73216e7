// The files that a step changed, each with its diff.
import { call } from './api.js';
import { empty, h, put } from './dom.js';
import { badge, bytes, count } from './format.js';
import { steadily } from './pointer.js';

const maxLines = 3000;
const kinds = { '+': 'added', '-': 'removed', '@': 'hunk' };

function diff({ before, after, hunks }) {
  if (!hunks) return h('p.faint', `No text to compare. Before: ${before || 'absent'}. After: ${after || 'absent'}.`);
  const lines = hunks.trimEnd().split('\n');
  return [
    h('pre.diff', { tabindex: 0 }, lines.slice(0, maxLines).map(line => h(`span.${kinds[line[0]] ?? ''}`, `${line}\n`))),
    lines.length > maxLines && h('p.faint', `${count(lines.length - maxLines, 'more line')} not shown. kubectl reprise cp copies the file.`),
  ];
}

function load(element, path, signal, draw) {
  call(path, { signal }).then(draw, error => h('p.problem', error.message)).then(content => steadily(() => put(element, content)));
  return put(element, empty('Loading…'));
}

export function fileList(address, signal) {
  function file({ path, how, size }, open) {
    const body = h('div');
    return h('details.file', { open, ontoggle: () => body.firstChild || load(body, address('diff', { path }), signal, diff) },
      h('summary', badge(how), h('code', path), how !== 'removed' && h('span.faint', bytes(size))), body);
  }
  return load(h('div.files'), address('changes'), signal, changes => changes.count === 0 ? empty('No saved changes to the files.') : [
    changes.files.map(changed => file(changed, changes.count <= 3)),
    changes.count > changes.files.length && empty(`${count(changes.count - changes.files.length, 'more file')} not listed.`),
  ]);
}
