import { BREAK_KINDS } from '../../dist/reconcile/breaks/catalogue.js';
import { CHANGE_MEANINGS, STANDING_MEANINGS } from '../../dist/reconcile/descriptions/breaks.js';
import { glossary, paragraphs, section } from './markdown.mjs';

const describe = ([kind, { title, meaning, amount, remedy }]) =>
  section(3, kind, `**${title}.** ${meaning} The amount is ${amount}.`, remedy);

export const breaksPage = () =>
  paragraphs(
    '# Breaks',
    'A break is something that does not agree, and so needs a person. Each kind below says what happened and what to do.',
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
