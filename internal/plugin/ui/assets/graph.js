// The graph of steps, as the plugin has laid it out, or a grid if it is too large to draw.
import { empty, h, svg } from './dom.js';
import { count, tone } from './format.js';
import { oneStop } from './keyboard.js';

const gridSize = 300;
const marks = { good: '✓', kept: '↺', busy: '', wait: '', bad: '!', idle: '' };

export const stateOf = node => node.stale ? 'Stale' : node.result ?? node.phase;

export const isGroup = node => node.kind === 'group' || node.kind === 'loop';

function box(node, chosen, link, style) {
  const state = stateOf(node), { items, attempts, passedOver } = node, partial = passedOver > 0 && !node.reason && node.phase !== 'Running';
  const colour = partial ? 'wait' : tone(node.reason ?? state);
  const detail = items ? `${(items.done - (passedOver ?? 0)).toLocaleString()}/${items.total.toLocaleString()}${passedOver ? `, ${passedOver.toLocaleString()} failed` : ''}` : attempts > 1 ? `${attempts} tries` : node.kind;
  return h(`a.node.${colour}.${isGroup(node) ? 'group' : ''}`, { href: link({ step: node.name }), style, title: node.stale ?? state, 'data-key': node.name, 'aria-current': node.name === chosen },
    h('span.mark', { 'aria-hidden': true }, state === 'Stale' ? '~' : partial ? '!' : ['Skipped', 'Omitted', 'Cancelled'].includes(state) ? '–' : marks[colour]),
    h('strong', node.label), h('small', items?.total > 99 || passedOver ? detail : [state, detail].filter(Boolean).join(' · ')));
}

const curve = points => points.map(([x, y], i) => {
  const [px, py] = points[i - 1] ?? [];
  return i ? `C${(px + x) / 2},${py} ${(px + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
}).join(' ');

function grid(nodes, group, chosen, link) {
  const start = Math.max(0, Math.min(nodes.findIndex(node => node.name === chosen) - gridSize / 2, nodes.length - gridSize));
  const shown = nodes.slice(start, start + gridSize), end = start + shown.length;
  const jump = (text, node) => node && h('a', { href: link({ step: node.name }), 'data-key': `${text} ${group}` }, text);
  return h('div.card',
    h('p.toolbar', h('span.faint', `Too many to draw. These are ${start + 1} to ${end} of ${count(nodes.length, 'step')}, in order.`),
      jump('Earlier', nodes[start - 1]), jump('Later', nodes[end])),
    oneStop(h('div.grid', { 'data-key': ` grid ${group}` }, shown.map(node => box(node, chosen, link, {})))));
}

// reveal scrolls each graph, and not the page, to its chosen step if that is out of sight.
export function reveal(graphs) {
  for (const node of graphs.querySelectorAll('.node[aria-current]')) scrollTo(node, node.closest('.graph, .grid'));
}

function scrollTo(node, pane) {
  const inner = node.getBoundingClientRect(), outer = pane.getBoundingClientRect();
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}

// graphs draws the run's own steps, and below them those of each open group. In each, the step that leads on is marked.
export function graphs(levels, chosen, link) {
  return levels.map((level, depth) => {
    const { group, item, template } = level, drawn = graph(level, levels[depth + 1]?.group ?? chosen, link);
    return !group ? drawn : h('div.level', h('p.inside', 'Inside ',
      h('a', { href: link({ step: group }), 'data-key': ` group ${group}` }, group),
      item && [', item ', h('a', { href: link({ step: group, item }), 'data-key': ` item ${group}` }, item)],
      template && `, from the template ${template}`), drawn);
  });
}

function graph({ nodes, layout, group = '' }, chosen, link) {
  if (nodes.length === 0) return empty('The run has not accepted a spec yet.');
  if (!layout) return grid(nodes, group, chosen, link);
  const { width, height, boxes, edges } = layout;
  const place = ({ x, y, width, height }) => ({ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return oneStop(h('div.card.graph', { 'data-key': ` graph ${group}` }, h('div.canvas', { style: { width: `${width}px`, height: `${height}px` } },
    svg('svg', { width, height, 'aria-hidden': true }, edges.map(points => svg('path', { d: curve(points) }))),
    nodes.map((node, i) => box(node, chosen, link, place(boxes[i]))))));
}
