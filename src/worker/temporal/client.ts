import {
  Client,
  Connection,
  isGrpcServiceError,
  isRetryableError,
  makeGrpcRetryInterceptor,
  ServiceError,
} from '@temporalio/client';
import { DaybookError, messageOf } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import type { Endpoint } from './server.js';
import { unlessAborted } from './waiting.js';

const GRPC_NOT_FOUND = 5;
const CONNECT_TIMEOUT_MS = 15_000;
const RETRY_MS = 500;
/** A wrong address should fail soon, but a run should outlast a restart of its server. */
const ATTEMPTS = { connecting: 8, connected: 120, closed: 0 };

export interface OpenClient {
  client: Client;
  close(): void;
}

/** A client whose server answers and whose namespace exists. */
export async function openClient(endpoint: Endpoint, signal: AbortSignal): Promise<OpenClient> {
  const { connectionOptions, namespace, dataConverter } = endpoint;
  signal.throwIfAborted();
  let state: keyof typeof ATTEMPTS = 'connecting';
  const retries = makeGrpcRetryInterceptor({
    delayFunction: () => RETRY_MS,
    retryableDecider: (attempt, status) => attempt < ATTEMPTS[state] && isRetryableError(status),
  });
  // The worker's connection ignores http_proxy, and both must take the same way.
  const channelArgs = { 'grpc.enable_http_proxy': 0 };
  const connection = Connection.lazy({ ...connectionOptions, channelArgs, interceptors: [retries] });

  // A retry that wakes to a closed connection throws where nothing can catch it.
  function close(): void {
    state = 'closed';
    setTimeout(() => connection.close(), 2 * RETRY_MS).unref();
  }

  try {
    const describe = (): Promise<unknown> => connection.workflowService.describeNamespace({ namespace });
    await unlessAborted(connection.withDeadline(Date.now() + CONNECT_TIMEOUT_MS, describe), signal);
    state = 'connected';
    return { client: new Client({ connection, namespace, dataConverter }), close };
  } catch (error) {
    close();
    throw explained(endpoint, error);
  }
}

/** Puts a failed call to the server into words, and leaves any other error as it is. */
export function explained(endpoint: Endpoint, error: unknown): unknown {
  return error instanceof ServiceError || isGrpcServiceError(error) ? connectionFault(endpoint, error) : error;
}

function connectionFault({ connectionOptions: { address }, namespace }: Endpoint, cause: unknown): DaybookError {
  if (isGrpcServiceError(cause) && cause.code === GRPC_NOT_FOUND) {
    return new DaybookError({
      code: 'temporal_namespace',
      problem: `the Temporal server at ${address} has no namespace "${namespace}"`,
      remedy: 'Correct TEMPORAL_NAMESPACE, or create it with `temporal operator namespace create`.',
    });
  }
  const detail = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
  const fault = {
    code: 'temporal_unreachable',
    problem: `cannot use the Temporal server at ${address}: ${detail}`,
    remedy: words`Check that it runs, and TEMPORAL_ADDRESS, the TLS settings and the API key. Or use ${option('engine', 'direct')}.`,
  };
  return new DaybookError(fault, { cause });
}
