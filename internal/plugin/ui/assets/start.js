// The forms that start a run: from a template, or from another run.
import { call } from './api.js';
import { h } from './dom.js';
import { field, openForm } from './form.js';

function control({ name, type, choices }, text, required) {
  const options = type === 'boolean' ? ['true', 'false'] : choices;
  const element = options ? h('select', { name, required }, ['', ...options].slice(text ? 1 : 0).map(option => h('option', option))) :
    type === 'json' || type === 'lines' || /\n/.test(text) ? h('textarea.code', { name, required, rows: 3, spellcheck: 'false' }) :
      h('input', { name, required, inputmode: type === 'number' && 'decimal' });
  return Object.assign(element, { value: text ?? '' });
}

// valueFields returns a field for each value, which has a name, and may have a type, a description and a text to start from.
// A value without a text is required. `changed` returns the texts that differ from those.
export function valueFields(values) {
  const controls = values.map(value => control(value, value.text, value.text === undefined));
  const initial = controls.map(({ value }) => value);
  return {
    elements: values.map(({ name, type, description, text }, i) =>
      field([name, h('span.faint', [type && ` ${type}`, text === undefined && ' required'].filter(Boolean).join(','))], controls[i], description)),
    changed: () => Object.fromEntries(controls.filter(({ value }, i) => value !== initial[i]).map(({ name, value }) => [name, value])),
  };
}

function startForm(words, namespace, path, values, order) {
  const inputs = valueFields(values), name = h('input', { name: 'run-name', maxlength: 63, placeholder: 'Made up if left empty' });
  openForm(words, [inputs.elements, field('Name of the new run', name)], async () => {
    const started = await call(path, { body: { ...order, name: name.value.trim(), inputs: inputs.changed() } });
    location.hash = `/${namespace}/${started.name}`;
  });
}

export function startTemplate(namespace, { name, description, parameters = [] }) {
  const textOf = ({ type, default: value }) => value === undefined || type === 'string' ? value : JSON.stringify(value);
  startForm({ title: `Start ${name}`, intro: [description, `It runs in namespace ${namespace}.`].filter(Boolean).join(' '), action: 'Start the run' },
    namespace, `namespaces/${namespace}/start`, parameters.map(parameter => ({ ...parameter, text: textOf(parameter) })), { template: name });
}

const wordsFor = (run, { anew, reproduce, from }) =>
  anew ? { title: `Run ${run} again`, intro: 'A new run does all the work again, effects included.', action: 'Start the run' } :
    reproduce ? { title: `Reproduce ${run}`, intro: 'A new run repeats the steps with the recorded images and answers, and says which come out the same. It repeats no effect.', action: 'Reproduce it' } :
      from ? { title: `Run ${run} again from ${from}`, intro: `A new run reuses what comes before ${from}, and runs it and all after it. This run is untouched.`, action: 'Start the fork' } :
        { title: `Fork ${run}`, intro: 'A new run reuses the results that still match, and runs the rest. This run is untouched.', action: 'Start the fork' };

// startFrom takes an order with at most one of anew, reproduce and from.
export async function startFrom(run, order) {
  const inputs = order.reproduce ? {} : await call(`${run.path}/inputs`);
  startForm(wordsFor(run.name, order), run.namespace, `${run.path}/fork`, Object.entries(inputs).map(([name, text]) => ({ name, text })), order);
}
