// Builds elements. A string only ever becomes a text node, and the page's policy forbids any other way.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
  }
  return put(element, children);
}

// h('a.button', {href}, ...children) leaves out the children that are false, null or undefined.
export function h(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = fill(document.createElement(tag), attributes, children);
  element.classList.add(...classes.filter(Boolean));
  return element;
}

export const svg = (tag, attributes, ...children) => fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// put replaces an element's children.
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child != null));
  return element;
}

// region returns an element whose show draws it anew if its data has changed. Descendants with a
// data-key keep their focus, scroll position and openness.
export function region(kind, draw) {
  const element = h(kind, { 'data-region': true });
  let drawn;
  element.show = (...data) => {
    const print = JSON.stringify(data);
    if (print === drawn) return;
    drawn = print;
    const keyed = () => [...element.querySelectorAll('[data-key]')];
    const before = new Map(keyed().map(old => [old.dataset.key, { focused: old === document.activeElement, left: old.scrollLeft, top: old.scrollTop, open: old.open }]));
    put(element, draw(...data));
    for (const fresh of keyed()) {
      const was = before.get(fresh.dataset.key);
      if (was?.open) fresh.open = true;
      if (was?.left || was?.top) fresh.scrollTo(was.left, was.top);
      if (was?.focused) fresh.focus({ preventScroll: true });
    }
  };
  return element;
}

// textRegion is a region whose text people copy. It is not redrawn while any of that is selected.
export function textRegion(kind, draw) {
  const element = region(kind, draw), { show } = element;
  element.show = (...data) => holdsSelection(element) || show(...data);
  return element;
}

export function holdsSelection(element) {
  const selection = getSelection();
  return !selection.isCollapsed && (element.contains(selection.anchorNode) || element.contains(selection.focusNode));
}

// problem takes an error or its text. That starts with a capital, unless it starts with the name of a field.
export const problem = error => h('p.problem', (error.message ?? error).replace(/^[a-z](?=[a-z]* )/, first => first.toUpperCase()));

export const empty = (...text) => h('p.empty', text);

export const query = values => new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0)).toString();
