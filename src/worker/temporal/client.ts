import { Client, Connection, isGrpcServiceError, ServiceError } from '@temporalio/client';
import { DaybookError, messageOf } from '../../errors.js';
import type { Endpoint } from './server.js';

const GRPC_NOT_FOUND = 5;

/** A client whose namespace exists. Close its `connection` afterwards. */
export async function connectClient(endpoint: Endpoint, signal?: AbortSignal): Promise<Client> {
  const { connectionOptions, namespace, dataConverter } = endpoint;
  // The worker's connection ignores http_proxy, and both must take the same way.
  const connection = Connection.lazy({ ...connectionOptions, channelArgs: { 'grpc.enable_http_proxy': 0 } });
  const giveUp = (): Promise<void> => connection.close();
  signal?.addEventListener('abort', giveUp);
  try {
    await connection.ensureConnected();
    await connection.workflowService.describeNamespace({ namespace });
    return new Client({ connection, namespace, dataConverter });
  } catch (error) {
    await connection.close();
    signal?.throwIfAborted();
    throw connectionFault(endpoint, error);
  } finally {
    signal?.removeEventListener('abort', giveUp);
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
    remedy: 'Check that it runs, and TEMPORAL_ADDRESS, the TLS settings and the API key. Or use --engine direct.',
  };
  return new DaybookError(fault, { cause });
}
