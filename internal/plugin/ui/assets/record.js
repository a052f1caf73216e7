// What a run has on record beside its steps: outputs, findings, gaps, differences, anchors, hooks, templates and notes.
import { h } from './dom.js';
import { badge } from './format.js';

const some = (names = [], total = 0) => names.join(', ') + (total > names.length ? ` and ${total - names.length} more` : '');

export function record(run, link) {
  const taskLink = name => h('a', { href: link(run.tasks?.[name] ?? { step: name }) }, name);
  const section = (title, entries, draw) => entries?.length > 0 &&
    h('section', h('h2', title), h('ul.card.entries', entries.map(entry => { const [mark, ...text] = draw(entry); return h('li', mark, h('div', text)); })));
  return [
    section('Outputs', Object.entries(run.outputs ?? {}), ([name, value]) => [h('strong', name),
      h('pre.value', typeof value === 'string' ? value : JSON.stringify(value))]),
    section('Findings', run.findings, finding => [badge(finding.state),
      h('strong', finding.id), ' from ', taskLink(finding.check), finding.location && [' at ', h('code', finding.location)], h('pre', finding.message)]),
    section('Changed since a check passed', run.gaps, gap => [badge('Stale'), taskLink(gap.check), ': ', h('code', some(gap.paths, gap.pathCount))]),
    section(`Differences from ${run.lineage?.parent}`, run.lineage?.differences, difference => [badge('Differs', 'wait'), taskLink(difference.step),
      difference.outcome && `: ${difference.outcome}`, difference.outputs && [' · outputs ', h('code', some(difference.outputs))],
      difference.paths && [' · files ', h('code', some(difference.paths, difference.pathCount))]]),
    section('Locks', run.locks, lock => [badge(lock.state, lock.state === 'Held' ? 'good' : 'wait'),
      h('strong', lock.key ? `${lock.name}[${lock.key}]` : lock.name), lock.step ? [' for ', taskLink(lock.step)] : ' for the run']),
    section('Anchors', run.anchors, anchor => [anchor.drifted ? badge('Drifted') : badge('Unmoved', 'good'), h('strong', anchor.name), ' ',
      h('code', anchor.recorded), anchor.drifted && [' is now ', h('code', anchor.error || anchor.read)]]),
    section('Hooks', run.hooks, hook => [hook.dropped && !hook.pending ? badge('Dropped') : hook.error ? badge('Failing') : hook.pending ? badge('Pending') : badge('Delivered', 'good'),
      h('strong', hook.name), ` ${hook.delivered} delivered, ${hook.pending ?? 0} pending`, hook.dropped > 0 && `, ${hook.dropped} dropped`, hook.error && h('pre', hook.error)]),
    section('Templates', run.templates, template => [template.changed ? badge('Changed', 'wait') : badge('Used', 'idle'),
      h('strong', template.name), template.changed && ' has changed since the run read it. The run keeps its copy until a resume reads it again.']),
    section('Debug shells', run.debug, shell => [badge(shell.phase, shell.phase === 'Open' ? 'busy' : 'idle'),
      h('strong', shell.path), ` ${shell.message ?? ''} `, shell.by && h('span.faint', shell.by)]),
    section('Files changed in a debug shell', run.steps?.filter(step => step.changedBy), step => [badge('Changed', 'wait'),
      h('strong', step.name), ` by ${step.changedBy.join(', ')}`]),
    section('Notes', run.notes, note => [badge(note.step || 'run', 'idle'), h('pre', note.text), note.by && h('span.faint', note.by)]),
  ];
}
