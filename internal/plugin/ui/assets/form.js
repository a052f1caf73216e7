// A dialog with a form, which any navigation closes.
import { untilNavigation } from './confirm.js';
import { h, problem, put } from './dom.js';
import { steadily } from './pointer.js';

export const field = (label, control, hint) => h('label.field', h('span', label), control, hint && h('small', hint));

// openForm shows fields, and calls submit when they are sent. The dialog closes unless submit throws or returns `stay`.
// It returns the form's main button.
export function openForm({ title, intro, action, wide, onInput }, fields, submit) {
  const finished = new AbortController();
  const notice = h('div', { role: 'alert' }), button = h('button.primary', action);
  function close() {
    finished.abort();
    steadily(() => { dialog.close(); dialog.remove(); });
  }
  async function send(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    put(notice);
    try {
      if (await submit() !== stay) close();
    } catch (error) {
      steadily(() => put(notice, problem(error)));
      notice.scrollIntoView({ block: 'nearest' });
    }
    form.ariaBusy = null;
  }
  // An Enter that is still held from opening the form must not send it.
  const ignoreHeldEnter = event => { if (event.repeat && event.key === 'Enter') event.preventDefault(); };
  const form = h('form', { onsubmit: send, onkeydown: ignoreHeldEnter, oninput: () => onInput?.() },
    h('h2', { id: 'form-title' }, title), intro && h('p.faint', intro), fields, notice,
    h('div.buttons', h('button', { type: 'button', onclick: close }, 'Close'), button));
  const dialog = h(`dialog.${wide ? 'wide' : ''}`, { 'aria-labelledby': 'form-title', onclose: close }, form);
  untilNavigation().addEventListener('abort', close, { signal: finished.signal });
  steadily(() => { document.body.append(dialog); dialog.showModal(); });
  return button;
}

export const stay = Symbol('stay');
