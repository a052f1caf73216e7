// The files that a step changed, each with its diff.
import { load } from './api.js';
import { fileViews } from './browser.js';
import { empty, h } from './dom.js';
import { badge, bytes, count } from './format.js';
import { preview } from './preview.js';

const maxLines = 3000;
const kinds = { '+': 'added', '-': 'removed', '@': 'hunk' };

function diff(hunks) {
  const lines = hunks.trimEnd().split('\n');
  return [
    h('pre.diff', { tabindex: 0 }, lines.slice(0, maxLines).map(line => h(`span.${kinds[line[0]] ?? ''}`, `${line}\n`))),
    lines.length > maxLines && h('p.faint', `${count(lines.length - maxLines, 'more line')} not shown.`),
  ];
}

export function changeList(files, signal) {
  function file({ path, how, size }, open) {
    const body = h('div'), exists = how !== 'removed';
    // What has no lines to compare is shown as it is now.
    const draw = ({ before, after, hunks }) => hunks ? diff(hunks) : [
      before && h('p.faint', `Before: ${before}. After: ${after || 'absent'}.`),
      exists && load(h('div'), files.address('browse', { path }), signal, found => preview(found, files))];
    return h('details.file', { open, ontoggle: () => body.firstChild || load(body, files.address('diff', { path }), signal, draw) },
      h('summary', badge(how), h('code', path), exists && [h('span.faint', bytes(size)), h('a', { href: files.link(path), 'aria-label': `Open ${path}` }, 'Open')]), body);
  }
  return h('div.files', h('div.toolbar', fileViews(files, false)), load(h('div.changes'), files.address('changes'), signal, changes => changes.count === 0 ? empty('No saved changes to the files.') : [
    changes.files.map(changed => file(changed, changes.count <= 3)),
    changes.count > changes.files.length && empty(`${count(changes.count - changes.files.length, 'more file')} not listed.`),
  ]));
}
