// The functions on breaks and decisions, as the package exports them.
import { namingKeys } from '../callers.js';
import * as accept from './accept.js';
import * as decisions from './decisions.js';
import * as inputs from './inputs.js';
import * as list from './list.js';
import * as note from './note.js';

export { BREAK_KINDS, type BreakKind } from '../../reconcile/breaks/catalogue.js';
export type { AcceptOptions, LoggedAcceptance } from './accept.js';
export type { LoggedDecision, UndoOptions } from './decisions.js';
export type { DecideOptions, RecordVersion, RecordVersions } from './inputs.js';
export type { ArrivalEstimate, Break, BreakFilter, BreakList, BreakSummary, ListBreaksOptions } from './list.js';
export type { NoteOptions } from './note.js';

export const listBreaks = namingKeys(list.listBreaks);
export const estimateArrivals = namingKeys(list.estimateArrivals);
export const acceptBreaks = namingKeys(accept.acceptBreaks);
export const listAcceptances = namingKeys(accept.listAcceptances);
export const noteBreaks = namingKeys(note.noteBreaks);
export const matchPayment = namingKeys(inputs.matchPayment);
export const rejectMatch = namingKeys(inputs.rejectMatch);
export const listVersions = namingKeys(inputs.listVersions);
export const chooseVersion = namingKeys(inputs.chooseVersion);
export const listDecisions = namingKeys(decisions.listDecisions);
export const undoDecisions = namingKeys(decisions.undoDecisions);
