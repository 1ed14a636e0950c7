import type { Relation, Sql } from '../../../core/sql.js';
import type { ByFeed, Feed } from '../deliveries.js';
import type { CaptureGroups } from './capture-groups.js';

/** It holds if, in one of the feeds given, some delivery from an export passes that feed's test. */
export type Condition = Partial<ByFeed<Sql>>;

/** The run as a rule sees it, after the rules before it. */
interface RuleInputs {
  cutoff: bigint;
  /** The deliveries that are valid and before the cutoff. */
  eligible: ByFeed<Relation>;
  /** Every record. One that does not count has the reason in `left_out`. */
  records: ByFeed<Relation>;
  /** Only the records that are no longer simply their one delivery. */
  amended: ByFeed<Relation>;
  /** All the links of the match step, also those of other families. */
  matches: Relation;
  /** Groups the captures that refunds name. The groups are kept for the test of over-refunds. */
  groupCaptures(): Promise<CaptureGroups>;
}

export interface ExportRule {
  /** What it does, in a few words. */
  name: string;
  /** The feed whose records it changes. */
  feed: Feed;
  /** It runs only if all of these hold. Otherwise it must have had nothing to change, or a daily run would differ. */
  when: readonly Condition[];
  /** It also runs only if the match step has linked something. */
  needsMatches?: true;
  /** The few records that it changes, as they are to be. It may connect records only through their links. */
  changes(inputs: RuleInputs): Relation | Promise<Relation>;
}
