import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves a stand-in for a vendor's API on a free port of this machine. `fake.answer` gives `{ status, json, headers }`.
 * `fake.now` is the vendor's clock, and `fake.intercept` may answer a request in its place or break the connection.
 */
export async function serve(fake) {
  const server = createServer(async (incoming, outgoing) => {
    const chunks = [];
    for await (const chunk of incoming) chunks.push(chunk);
    const { method, headers } = incoming;
    const request = { method, headers, url: new URL(incoming.url, fake.host), body: Buffer.concat(chunks).toString() };
    fake.requests.push(request);
    const answer = (await fake.intercept?.(request, outgoing)) ?? fake.answer(request);
    if (outgoing.destroyed) return;
    request.status = answer.status ?? 200;
    request.answer = answer.text ?? JSON.stringify(answer.json, null, fake.indent);
    const date = new Date(fake.now).toUTCString();
    outgoing.writeHead(request.status, { 'content-type': 'application/json', date, ...answer.headers });
    outgoing.end(request.answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(fake, {
    host: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

export const isoTime = (time) => `${new Date(time).toISOString().slice(0, 19)}Z`;

/** Hands out tokens for a client's id and secret. Each is good for `fake.tokenUses` requests. */
export function tokenDesk(fake, prefix) {
  const uses = new Map();
  return {
    issue() {
      const token = `${prefix}${uses.size}-not-a-real-token`;
      uses.set(token, 0);
      return token;
    },
    accepts: (token) => uses.has(token) && uses.set(token, uses.get(token) + 1).get(token) <= fake.tokenUses,
  };
}
