// The tests and the summaries that steps have reported.
import { empty, h, query } from './dom.js';
import { badge, capital, count } from './format.js';
import { markdown } from './markdown.js';

// openAtFirst is how many failures or summaries there may be for them to start unfolded.
const openAtFirst = 3;

// reports draws those of a run, or of the attempt that `task` numbers. What is unfolded in `former` stays so.
export function reports({ tests, failures = [], summaries, summaryCount = 0, problems = [] }, run, task, former) {
  const wasOpen = new Map([...former?.querySelectorAll('details') ?? []].map(fold => [fold.dataset.key, fold.open]));
  const fold = (kind, key, few, ...children) => h(`details.${kind}`, { 'data-key': key, open: wasOpen.get(key) ?? few }, children);
  const source = path => !task.attempt && h('a', { href: run.link({ step: path }) }, path);
  const filesOf = path => {
    const from = task.attempt ? task : { step: path };
    return { address: (what, more) => `${run.path}/${what}?${query({ ...from, ...more })}`, link: file => run.link({ ...from, tab: 'files', file }) };
  };
  const shown = summaries ?? [];
  return h('div.reports',
    tests && h('p.tally', h('strong', count(tests.failed + tests.passed + tests.skipped, 'test')),
      [['failed', 'bad'], ['passed', 'good'], ['skipped', 'idle']].map(([how, tone]) => tests[how] > 0 && badge(`${tests[how].toLocaleString()} ${how}`, tone))),
    failures.length > 0 && h('div.failures', failures.map(({ path, class: suite, name, message }) => fold('failure', `${path} ${suite} ${name}`, failures.length <= openAtFirst,
      h('summary', h('strong', name), suite && h('span.faint', suite), source(path)), h('pre', message ?? 'It gave no message.')))),
    tests?.failed > failures.length && empty(`${count(tests.failed - failures.length, 'more failed test')} not named here.`),
    problems.map(({ path, text }) => h('p.notice', source(path), ` ${task.attempt ? capital(text) : text}.`)),
    shown.map(({ path, nodes }) => task.attempt ? markdown(nodes, filesOf(path)) :
      fold('summary', path, shown.length <= openAtFirst, h('summary', h('strong', 'Summary'), source(path)), markdown(nodes, filesOf(path)))),
    summaryCount > shown.length && empty(`These are the first ${shown.length} of ${summaryCount.toLocaleString()} summaries. Each is with its step or item.`));
}
