// How one attempt went: its outcome, cause and findings, and where its time went. And who answered a question.
import { h } from './dom.js';
import { badge, capital, duration, tone } from './format.js';
import { oneStop } from './keyboard.js';

const maxFindings = 50;

const nameOf = ({ role, attempt }) => role ? `${capital(role)} ${attempt}` : `Attempt ${attempt}`;

export function attemptLinks(attempts, chosen, linkTo) {
  return attempts.length > 1 && oneStop(h('nav.attempts', { 'aria-label': 'Attempts' }, 'Attempt', attempts.map(other =>
    h(`a.${tone(other.outcome)}`, { href: linkTo(other), title: `${nameOf(other)}: ${other.outcome}`, 'aria-current': other === chosen, 'data-key': nameOf(other) },
      other.role ? nameOf(other) : other.attempt))));
}

function provenance(attempt) {
  const { resume } = attempt;
  return h('p.provenance', [
    attempt.foreign && `Ran in ${attempt.source}`,
    new Date(attempt.startedAt).toLocaleString(),
    attempt.endedAt && duration(Date.parse(attempt.endedAt) - Date.parse(attempt.startedAt)),
    attempt.exitCode !== undefined && `exit code ${attempt.exitCode}`,
    ...Object.entries(attempt.spend ?? {}).map(([meter, amount]) => `${meter} ${amount}`),
    attempt.continued && 'continued from saved files',
    attempt.pod && `pod ${attempt.pod}`,
    attempt.image?.replace(/(sha256:\w{12})\w+/, '$1'),
    resume?.by && `after a resume by ${resume.by}`,
  ].filter(Boolean).join(' · '));
}

function timing({ phases = [], newPod, endedAt }) {
  const classOf = ({ name }) => name.replace(' ', '-');
  return (phases.length > 0 || Boolean(newPod)) && h('p.provenance.timing',
    endedAt && h('span.shares', { 'aria-hidden': true }, phases.map(phase => h(`span.${classOf(phase)}`, { style: { flexGrow: phase.seconds * 1000 } }))),
    phases.map(phase => h(`span.phase.${classOf(phase)}`, `${phase.name} ${duration(phase.seconds * 1000)}`)),
    newPod && h('span', `in ${newPod}`));
}

export function attemptDetail(attempt) {
  const { findings = [] } = attempt;
  return [
    h('p.outcome', h('strong', nameOf(attempt)), badge(attempt.outcome), attempt.cause && h('span', capital(attempt.cause))),
    provenance(attempt), timing(attempt), attempt.caches?.map(line => h('p.provenance', line)),
    findings.length > 0 && h('ul.findings', { 'aria-label': 'Findings of this attempt', tabindex: 0 }, findings.slice(0, maxFindings).map(({ id, location, message }) =>
      h('li', h('strong', id), location && [' at ', h('code', location)], h('pre', message))),
    findings.length > maxFindings && h('li.faint', `and ${findings.length - maxFindings} more`)),
  ];
}

export const answerDetail = ({ by, time, choice, answer, note }) => h('div.answer',
  h('p', h('strong', by || 'Someone who gave no name'), choice ? [' chose ', h('strong', choice)] : ' answered', time && h('span.faint', ` · ${new Date(time).toLocaleString()}`)),
  answer && h('pre.value', answer), note && h('p.faint', `Note: ${note}`));
