import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/scratch.js';
import { cleanOutput, expectDone, JOB, sharedServer, shop } from '../temporal/shop.js';

const API_KEY = 'a-key-for-this-test';
const UNAUTHENTICATED = { ':status': 200, 'content-type': 'application/grpc', 'grpc-status': '16' };

const server = sharedServer();

function makeCertificate() {
  const folder = scratchFolder();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost'.split(' ');
  const extensions = ['-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=CA:FALSE'];
  execFileSync('openssl', [...request, ...extensions, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  return { key, cert };
}

function relay(stream, headers, upstream) {
  const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.close());
  let trailers = {};
  call.on('trailers', (received) => Object.assign(trailers, received));
  call.on('response', (response) => {
    if (stream.closed) return;
    trailers = { 'grpc-status': response['grpc-status'] ?? '0' };
    stream.respond(response, { waitForTrailers: true });
    call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
  });
  stream.on('close', () => call.close()).pipe(call);
}

/** Stands before the server as a hosted service does: TLS with a client certificate, and an API key on each call. */
async function guardedServer() {
  const files = makeCertificate();
  const [key, cert] = [readFileSync(files.key), readFileSync(files.cert)];
  const upstream = connect(`http://${server.env.TEMPORAL_ADDRESS}`);
  const gate = createSecureServer({ key, cert, ca: cert, requestCert: true }).on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization === `Bearer ${API_KEY}`) relay(stream, headers, upstream);
    else stream.respond({ ...UNAUTHENTICATED, 'grpc-message': 'wrong key' }, { endStream: true });
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    gate.close();
    upstream.destroy();
  });
  return {
    TEMPORAL_ADDRESS: `127.0.0.1:${gate.address().port}`,
    TEMPORAL_API_KEY: API_KEY,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: files.cert,
    TEMPORAL_TLS_CLIENT_CERT_PATH: files.cert,
    TEMPORAL_TLS_CLIENT_KEY_PATH: files.key,
  };
}

test('a run goes over mutual TLS with an API key', async () => {
  const books = shop(await guardedServer());
  expectDone(await books.run(JOB));
  expect(books.output()).toEqual(await cleanOutput());
});

test('a wrong API key is reported, and not printed', async () => {
  const { status, stderr } = await shop(await guardedServer()).run(JOB, { env: { TEMPORAL_API_KEY: 'mistyped' } });
  expect(status).toBe(1);
  expect(stderr).toContain('wrong key');
  expect(stderr).not.toContain('mistyped');
});
