import { join } from 'node:path';
import type { DataConverter } from '@temporalio/common';
import type { ClientConnectConfig } from '@temporalio/envconfig';
import { objectStore } from '../../cluster/settings.js';
import { badOption } from '../../core/errors.js';
import type { Home } from '../../store/home.js';
import { ServerLease } from './embedded/lease.js';
import type { Caller } from './embedded/program.js';
import { encryptingCodec } from './encryption.js';
import { readSettings } from './settings.js';

/** What a client or a worker needs to connect. */
export interface Endpoint {
  connectionOptions: ClientConnectConfig['connectionOptions'] & { address: string };
  namespace: string;
  dataConverter: DataConverter;
}

/** The Temporal server for a home, held until `release`. */
export interface Server {
  /** Waits for an embedded server to boot. Load the SDK first, and the two overlap. */
  endpoint(): Promise<Endpoint>;
  release(): Promise<void>;
}

/** The same for all commands that use one server, whatever port the embedded one has. */
export function serverName(): string {
  const endpoint = configuredEndpoint();
  return endpoint ? `${endpoint.connectionOptions.address}/${endpoint.namespace}` : 'embedded';
}

/** The object store, if this process is to work with other machines. */
export function clusterStore(): string | undefined {
  const store = objectStore();
  if (!store || configuredEndpoint()) return store;
  throw badOption(
    'DAYBOOK_OBJECT_STORE is set, but other machines cannot reach the embedded Temporal server',
    'Set TEMPORAL_ADDRESS to the server that the machines share, or unset DAYBOOK_OBJECT_STORE.',
  );
}

/** The server that the SDK's standard settings name, or else the home's embedded one. */
export async function holdServer(home: Home, caller: Caller): Promise<Server> {
  const endpoint = configuredEndpoint();
  return endpoint ? { endpoint: async () => endpoint, release: async () => {} } : holdEmbedded(home, caller);
}

function configuredEndpoint(): Endpoint | undefined {
  const { connectionOptions, namespace = 'default' } = readSettings();
  const { address } = connectionOptions;
  return address ? { connectionOptions: { ...connectionOptions, address }, namespace, dataConverter: {} } : undefined;
}

async function holdEmbedded(home: Home, caller: Caller): Promise<Server> {
  const lease = await ServerLease.take(join(home.path, 'temporal'), caller);
  return {
    async endpoint() {
      const { address, key } = await lease.ready();
      const dataConverter = { payloadCodecs: [encryptingCodec(key)] };
      return { connectionOptions: { address }, namespace: 'default', dataConverter };
    },
    release: () => lease.release(),
  };
}
