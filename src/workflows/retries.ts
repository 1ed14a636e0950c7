/** How both engines retry a step that failed for a reason that may pass. The wait doubles each time. */
export const RETRIES = { maximumAttempts: 5, initialIntervalMs: 100 };
