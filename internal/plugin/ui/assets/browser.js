// Browses all files that an attempt left.
import { load } from './api.js';
import { empty, h, put } from './dom.js';
import { bytes, count } from './format.js';
import { oneStop } from './keyboard.js';
import { downloadLink, preview } from './preview.js';

// In the address, the workspace itself is "/".
export const fileViews = (files, browsing) => h('span.switch',
  h('a', { href: files.link(), 'aria-current': !browsing }, 'Changed'), h('a', { href: files.link('/'), 'aria-current': browsing }, 'All files'));

function crumbs(files, path) {
  const names = path.split('/').filter(Boolean);
  return h('nav.crumbs', { 'aria-label': 'Path' }, h('a', { href: files.link('/') }, 'workspace'),
    names.map((name, i) => [' / ', i < names.length - 1 ? h('a', { href: files.link(names.slice(0, i + 1).join('/')) }, name) : h('strong', name)]));
}

function entries({ path, folder }, files) {
  if (folder.count === 0) return empty('Nothing here.');
  return [
    oneStop(h('ul.folder', folder.entries.map(({ name, isFolder, size, target }) => h('li',
      h('a', { href: files.link(path ? `${path}/${name}` : name) }, isFolder ? `${name}/` : name), h('span.faint', target ? `→ ${target}` : !isFolder && bytes(size)))))),
    folder.count > folder.entries.length && empty(`${count(folder.count - folder.entries.length, 'more name')} not listed. Search for one, or download the folder.`),
  ];
}

function folderView(found, files, signal) {
  const list = h('div', entries(found, files));
  let searching;
  function search({ target }) {
    searching?.abort();
    searching = new AbortController();
    load(list, files.address('browse', { path: found.path, search: target.value }), AbortSignal.any([signal, searching.signal]), matching => entries(matching, files));
  }
  return [found.folder.count > 20 && h('div.toolbar', h('input', { type: 'search', placeholder: 'Find a name', 'aria-label': 'Find a name', oninput: search })), list];
}

export function fileBrowser(files, path, signal) {
  const actions = h('span.controls');
  return h('div.files', h('div.toolbar', fileViews(files, true), crumbs(files, path), actions),
    load(h('div'), files.address('browse', { path }), signal, found => {
      put(actions, !found.folder && !found.target && h('span.faint', bytes(found.size)), !found.target && downloadLink(files, found.path, found.folder ? 'Download folder' : 'Download'));
      return found.folder ? folderView(found, files, signal) : preview(found, files);
    }));
}
