// Shows one file: a picture, Markdown, a table, text, or HTML in a sandbox.
import { empty, h } from './dom.js';
import { markdown } from './markdown.js';
import { about } from './viewer.js';

const partial = 'Only the start is shown. The download has all of it.';

// The frame has an origin of its own, so the HTML can neither read the page nor call its server. It is sent once, so a frame
// that has gone elsewhere gets nothing.
function sandbox(html, path) {
  const frame = h('iframe', { sandbox: 'allow-scripts', referrerpolicy: 'no-referrer', title: path, src: about.sandbox });
  frame.addEventListener('load', () => frame.contentWindow.postMessage(html, '*'), { once: true });
  return [h('p.notice', 'A step wrote this page. It runs in a sandbox, where it can load nothing and cannot act as you.'), frame];
}

function table({ rows: [head = [], ...rows], partial: cut }) {
  return [
    h('div.data', { tabindex: 0 }, h('table', h('thead', h('tr', head.map(cell => h('th', { scope: 'col' }, cell)))), h('tbody', rows.map(row => h('tr', row.map(cell => h('td', cell))))))),
    cut && empty(partial),
  ];
}

export function preview(file, files) {
  if (file.target) return empty('A link to ', h('code', file.target));
  if (file.picture) return h('div.picture', h('img', { src: `api/${files.address('download', { path: file.path })}`, alt: file.path }));
  if (file.html) return sandbox(file.html, file.path);
  if (file.markdown) return markdown(file.markdown, files);
  if (file.size === 0) return empty('The file is empty.');
  if (file.table) return table(file.table);
  if (file.text) return [h('pre.text', { tabindex: 0 }, file.text.start), file.text.partial && empty(partial)];
  return empty('This file cannot be shown here, but it can be downloaded.');
}

export const downloadLink = (files, path, label = 'Download') => h('a', { href: `api/${files.address('download', { path })}`, download: '' }, label);
