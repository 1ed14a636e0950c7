/** Calls that DuckDB is working on. Closing what one of them uses would crash the whole process, so wait for them first. */
export class UnderWay {
  readonly #calls = new Set<Promise<unknown>>();

  async add<Result>(call: Promise<Result>): Promise<Result> {
    this.#calls.add(call);
    try {
      return await call;
    } finally {
      this.#calls.delete(call);
    }
  }

  async ended(): Promise<void> {
    await Promise.allSettled(this.#calls);
  }
}
