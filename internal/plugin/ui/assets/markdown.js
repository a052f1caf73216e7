// Draws Markdown that the server has parsed. Only these elements are ever made, and a link gets only a web address or a file.
import { h } from './dom.js';

const tags = new Set('p blockquote ul ol li hr br pre code em strong del table tr th td h1 h2 h3 h4 h5 h6'.split(' '));

const textOf = ({ text = '', children = [] }) => text + children.map(textOf).join('');

// files has the `link` to a file of the workspace in the page, and the `address` of a call about one.
export function markdown(nodes, files) {
  function draw(node) {
    const { tag, text, url, file, align, start } = node, children = node.children?.map(draw);
    if (tag === 'img') return h('img', { src: `api/${files.address('download', { path: file })}`, alt: textOf(node), loading: 'lazy' });
    if (tag === 'a') return h('a', file ? { href: files.link(file) } : { href: /^(https?|mailto):/.test(url) && url, target: '_blank', rel: 'noopener noreferrer' }, children);
    // Its headings rank below those of the page.
    const heading = /^h(\d)$/.exec(tag);
    if (heading) return h(`h${Math.min(6, Number(heading[1]) + 3)}.${tag}`, children);
    return tags.has(tag) ? h(tag, { start, 'data-align': align }, text, children) : [text, children];
  }
  return h('div.markdown', nodes?.map(draw));
}
