// What a resume would reuse and run.
import { h } from './dom.js';
import { badge, count } from './format.js';

export function planPreview(plan, open = false) {
  const steps = plan.run ?? [], memoized = plan.memoized ?? {};
  return h('details.preview', { 'data-key': 'preview', open },
    h('summary', { 'data-key': 'summary' }, `A resume reuses ${count(plan.reuseCount, 'step')} and runs ${plan.runCount.toLocaleString()}`,
      steps.some(step => step.again) && h('strong', ', some of them again')),
    h('table',
      plan.reuse && h('tr', h('td', badge('Reused')), h('td', { colspan: 2 }, plan.reuse.map(step => Object.hasOwn(memoized, step) ? `${step} (Memoized from ${memoized[step]})` : step).join(', '))),
      steps.map(step => h('tr', h('td', badge(step.again ? 'Again' : 'Runs', step.again ? 'wait' : 'busy')), h('td', step.step), h('td.faint', step.cause, step.memoize && '; it runs only if no entry has its result'))),
      plan.remove && h('tr', h('td', badge('Dropped')), h('td', { colspan: 2 }, plan.remove.join(', ')))));
}
