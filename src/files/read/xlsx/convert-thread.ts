import { describeFailure, type Failure } from '../../../core/failure.js';
import { type Conversion, type ConvertedSheet, convert } from './convert.js';

export type ConversionOutcome = { sheet: ConvertedSheet | undefined } | { failure: Failure };

/** A worker thread's whole job. An error that it threw would arrive without its fault. */
export default async function convertOnThread(conversion: Conversion): Promise<ConversionOutcome> {
  try {
    return { sheet: await convert(conversion) };
  } catch (error) {
    return { failure: describeFailure(error) };
  }
}
