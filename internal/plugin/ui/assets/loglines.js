// The lines of a log that are on the page. A line that has not changed keeps its element, and the text in view its place.
import { h } from './dom.js';
import { bytes, count } from './format.js';

const gapText = gap => `${gap.lines ? `${count(gap.lines, 'line')} (${bytes(gap.bytes)})` : bytes(gap.bytes)} dropped here. Only the start and the end of a long log are kept.`;

export function logLines(link) {
  const element = h('div.log', { tabindex: 0, role: 'region', 'aria-label': 'Log' });
  let rows = new Map();

  // The number is drawn by the style sheet, so that it is not copied with the text.
  const draw = ({ number, spans }) => h('div.line', h('a', { href: link(number), tabindex: -1, 'data-number': number, 'aria-label': `Line ${number}` }),
    spans.length ? spans.map(span => span.class ? h('span', { class: span.class }, span.text) : span.text) : h('br'));

  // lineAt returns the number of the line at a share of the pane's height.
  function lineAt(share) {
    const y = element.scrollTop + share * element.clientHeight;
    return ([...rows].find(([, row]) => row.element.offsetTop + row.element.offsetHeight > y) ?? [...rows].at(-1))?.[0];
  }

  function show({ lines, gap }) {
    const anchor = lineAt(0), offset = () => rows.get(anchor)?.element.offsetTop, top = element.scrollTop, before = offset();
    rows = new Map(lines.map(line => {
      const print = JSON.stringify(line.spans), old = rows.get(line.number);
      return [line.number, old?.print === print ? old : { print, element: draw(line) }];
    }));
    const wanted = [...rows].flatMap(([number, row]) => number === gap?.after ? [row.element, h('p.gap', gapText(gap))] : row.element), kept = new Set(wanted);
    for (const child of [...element.children]) if (!kept.has(child)) child.remove();
    wanted.forEach((child, i) => element.children[i] === child || element.insertBefore(child, element.children[i] ?? null));
    element.style.setProperty('--digits', String(lines.at(-1)?.number ?? 0).length);
    if (offset() !== undefined && offset() !== before) element.scrollTop = top + offset() - before;
  }

  // mark marks a line, and highlights each place that holds a text.
  function mark(number, text) {
    element.querySelector('.marked')?.classList.remove('marked');
    rows.get(number)?.element.classList.add('marked');
    const found = new Highlight(), walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const pattern = new RegExp(text.replace(/[^\w\s]/g, '\\$&'), 'gi');
    while (text && walker.nextNode()) {
      const node = walker.currentNode;
      for (const { index } of node.data.matchAll(pattern)) found.add(new StaticRange({ startContainer: node, startOffset: index, endContainer: node, endOffset: index + text.length }));
    }
    CSS.highlights.set('found', found);
  }

  // reveal scrolls to a line, or to the next one that there is, unless that is in view.
  function reveal(number) {
    const row = ([...rows].find(([other]) => other >= number) ?? [...rows].at(-1))?.[1].element;
    if (row && (row.offsetTop < element.scrollTop || row.offsetTop + row.offsetHeight > element.scrollTop + element.clientHeight)) element.scrollTop = row.offsetTop - element.clientHeight / 3;
  }
  return { element, show, mark, reveal, lineAt, has: number => rows.has(number) };
}
