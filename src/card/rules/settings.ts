import type { ReadOptions } from '../../files/read/options.js';
import type { CardProfile } from './profiles.js';

/** Raise it whenever a card rule could give another result, so that no older checkpoint is reused. */
export const CARD_RULES = '2';

export const LAG_DATASETS = ['skywalker', 'yoda', 'mando'] as const;
export const REDATE_DATASETS = ['skywalker', 'mando'] as const;
export const TRANSACTION_TYPES = ['debit', 'credit'] as const;
export const ADJUSTMENT_TYPES = ['revenue', 'count'] as const;
export const SOURCE_COUNTRIES = ['uk_de_at', 'fr'] as const;

interface CardSettings {
  profile: CardProfile;
  groups: string[];
  reading: ReadOptions;
}

export interface LagSettings extends CardSettings {
  /** How many days back the sample starts. */
  threshold: number;
  transactionType: (typeof TRANSACTION_TYPES)[number];
  maxAdjustment: number;
  central: boolean;
  hasPanel: boolean;
}

export interface RedateSettings extends CardSettings {
  adjustmentType: (typeof ADJUSTMENT_TYPES)[number];
  correctJan24: boolean;
  /** The only segments that take part. Null lets all. */
  countries: string[] | null;
}

/** What the rules call the group columns. */
export const groupFields = (groups: readonly string[]): string[] => groups.map((_name, index) => `group_${index}`);
