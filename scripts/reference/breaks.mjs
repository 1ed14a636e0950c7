import { BREAK_KINDS } from '../../dist/reconcile/breaks/catalogue.js';
import { BREAK_IDENTITIES, CHANGE_MEANINGS, STANDING_MEANINGS } from '../../dist/reconcile/descriptions/breaks.js';
import { code, glossary, paragraphs, section } from './markdown.mjs';

function describe([kind, { title, meaning, amount, remedy }]) {
  const { ids, since } = BREAK_IDENTITIES[kind];
  const facts = `The amount is ${amount}. The id is ${ids.map(code).join(' or ')}, and the age counts from ${since}.`;
  return section(3, kind, `**${title}.** ${meaning} ${remedy}`, facts);
}

export const breaksPage = () =>
  paragraphs(
    '# Breaks',
    'A break is something that does not agree, and so needs a person. Each kind below says what happened and what to do.',
    'The id of a batch or a payout has its account after the processor, if the report names one. A row with no id gets one that is made from its content, such as `order:?3f2a9c01b7de`.',
    section(2, 'Kinds', Object.entries(BREAK_KINDS).map(describe)),
    section(
      2,
      'Standings',
      'Only an open break is listed by default, fails a check or sends an alert. The first standing that applies decides.',
      glossary(['Standing', 'Meaning'], STANDING_MEANINGS),
    ),
    section(
      2,
      'Changes',
      'A run is compared with the completed run of the same job that has the nearest earlier cutoff.',
      glossary(['Change', 'Meaning'], CHANGE_MEANINGS),
    ),
  );
