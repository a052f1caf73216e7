// The items of a fan-out, to search and choose from.
import { h, region } from './dom.js';
import { badge, count } from './format.js';
import { oneStop } from './keyboard.js';
import { stableOrder } from './pointer.js';

export function itemList(linkTo, refresh) {
  const finder = h('input', { type: 'search', placeholder: 'Find an item', 'aria-label': 'Find an item', oninput: () => refresh() });
  const list = region('div', (shown, total, chosen) => [
    h('p.faint', total > shown.length ? `${shown.length} of ${count(total, 'item')}` : count(total, 'item')),
    oneStop(h('ul', { 'data-key': ' items' }, shown.map(({ key, outcome }) =>
      h('li', h('a', { href: linkTo(key), 'aria-current': key === chosen, 'data-key': key }, h('span', key), badge(outcome)))))),
  ]);
  const ordered = stableOrder(list, ({ key }) => key);
  const element = h('aside', { hidden: true }, finder, list);
  let revealed;

  function show({ items = [], itemCount = 0, search }, chosen, hasItems) {
    element.hidden = !hasItems && !itemCount && !finder.value;
    list.show(ordered(items, search), itemCount, chosen);
    const link = list.querySelector('[aria-current]'), pane = link?.closest('ul');
    if (!link || revealed === chosen) return;
    revealed = chosen;
    if (link.offsetTop < pane.scrollTop || link.offsetTop + link.offsetHeight > pane.scrollTop + pane.clientHeight) pane.scrollTop = link.offsetTop - pane.clientHeight / 2;
  }
  return { element, show, search: () => finder.value };
}
