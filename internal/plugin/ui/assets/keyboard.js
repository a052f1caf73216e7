// Makes a long list of links one stop of the Tab key. The arrow keys, Home and End move within it.

const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity };

export function oneStop(list) {
  const links = [...list.querySelectorAll('a')];
  const stopAt = stop => links.forEach(link => { link.tabIndex = link === stop ? 0 : -1; });
  stopAt(links.find(link => link.ariaCurrent) ?? links[0]);
  list.addEventListener('focusin', ({ target }) => links.includes(target) && stopAt(target));
  list.addEventListener('keydown', event => {
    const from = links.indexOf(event.target);
    if (from < 0 || !Object.hasOwn(moves, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    links[Math.max(0, Math.min(links.length - 1, from + moves[event.key]))].focus();
  });
  return list;
}
