/** What people have decided. A payment is named by its capture's id or its bank line's, and an order by its id. */
export interface MatchDecisions {
  /**
   * An amount is in minor units, as text. Without one, a lone order gets the whole payment, and each of several gets
   * what it lacks, in turn.
   */
  links: { payment: string; orders: { order: string; amount?: string | undefined }[] }[];
  /** Pairs that are neither linked nor suggested. */
  rejections: { payment: string; order: string }[];
}
