/**
 * A program: `node download.js FOLDER` has the SDK download Temporal into FOLDER.
 * The SDK downloads only on the way to starting a server, which prints on our stdout. Hence a process of its own.
 */
import { mkdirSync } from 'node:fs';
import { Runtime } from '@temporalio/worker';

const [downloadDir = '.'] = process.argv.slice(2);
mkdirSync(downloadDir, { recursive: true });

const runtime = Runtime.instance();
const server = await runtime.createEphemeralServer({
  type: 'dev-server',
  exe: { type: 'cached-download', downloadDir, version: 'v1.7.0', ttl: 0, sdkName: 'daybook', sdkVersion: '' },
  namespace: 'default',
  ip: '127.0.0.1',
  port: null,
  uiPort: null,
  dbFilename: null,
  ui: false,
  log: { format: 'json', level: 'error' },
  extraArgs: [],
  startupTimeout: 60_000,
});
await runtime.shutdownEphemeralServer(server);
