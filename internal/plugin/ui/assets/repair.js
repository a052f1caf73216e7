// The resumes that a pause does not print: after an edit, with an import, and from a step. Each shows its preview first.
import { call } from './api.js';
import { h, problem, put, query } from './dom.js';
import { field, openForm, stay } from './form.js';
import { planPreview } from './plan.js';
import { steadily } from './pointer.js';
import { valueFields } from './start.js';

// repairForm resumes only what has been previewed. `order` returns what the fields ask for.
function repairForm(run, pause, words, fields, order) {
  const note = h('input', { name: 'note', maxlength: 4096 }), shown = h('div', { role: 'status' });
  let accepts, edits = 0;
  function offer(digest, ...content) {
    accepts = digest;
    put(shown, content);
    put(button, digest ? 'Resume' : 'Preview');
  }
  const onInput = () => { edits++; offer(); };
  const button = openForm({ ...words, action: 'Preview', onInput }, [fields, field('Note (optional)', note), shown], async () => {
    const asOf = edits, { preview, digest, loss } = await call(`${run.path}/repair`, { body: { ...order(), pause, note: note.value, accepts } });
    if (!preview) return run.refresh();
    if (asOf !== edits) return stay;
    const { verdict, plan, problems } = preview;
    // A plan counts an imported step among those that are still to come, so it is shown only if it discards work.
    const effects = [loss?.imports && h('p', `Step ${loss.imports} is recorded as done and does not run. Go on only if you have checked that it was done.`),
      plan && (!loss?.imports || loss.steps) && planPreview(plan, true)];
    steadily(() => verdict.accepted ?
      offer(digest, accepts && problem('The run has changed, so nothing was done. This is the new preview.'), effects) :
      offer(undefined, problem(problems?.join('\n') ?? verdict.message)));
    button.scrollIntoView({ block: 'nearest' });
    return stay;
  });
  return button;
}

export async function editStep(run, { id, step }) {
  const before = await call(`${run.path}/step-text?${query({ step })}`);
  const text = h('textarea.code', { name: 'step', rows: Math.min(18, before.split('\n').length + 2), spellcheck: 'false' }, before);
  repairForm(run, id, { title: `Edit ${step}`, intro: `This changes the spec of run ${run.name}, and not the file that it came from.`, wide: true },
    field('The step, in YAML', text), () => ({ edit: { before, after: text.value } }));
}

export function importResult(run, { id, step }, { outputs, hasItems }) {
  const source = h('input', { name: 'source', required: true, maxlength: 1024 }), item = h('input', { name: 'item' }), values = valueFields(outputs);
  repairForm(run, id, { title: `Import a result for ${step}`, intro: 'The step counts as done without running, and its input files pass through.' },
    [field('Where or by whom it was done', source), hasItems && field('Item', item, 'Needed if several have failed.'), values.elements],
    () => ({ import: { source: source.value, item: item.value, outputs: values.changed() } }));
}

export function resumeFrom(run, pause, from) {
  repairForm(run, pause.id, { title: `Run ${run.name} again from ${from}`, intro: `This answers the pause${pause.step ? ` of ${pause.step}` : ''}.` }, [], () => ({ from })).click();
}
