import type { Api } from './api.js';
import type { Answer } from './journal.js';

/** A token that is had for a client's id and secret, and that expires. It is held in memory alone. */
export class AccessToken {
  readonly #api: Api;
  readonly #request: () => Promise<Answer>;
  readonly #refusal: () => Error;
  #token: string | undefined;

  constructor(api: Api, request: () => Promise<Answer>, refusal: () => Error) {
    this.#api = api;
    this.#request = request;
    this.#refusal = refusal;
  }

  /** If the token has expired, this gets a new one and sends again. */
  async use(send: (token: string) => Promise<Answer>): Promise<Answer> {
    const answer = this.#token === undefined ? undefined : await send(this.#token);
    if (answer && answer.status !== 401) return answer;
    return send((await this.renew()).token);
  }

  /** Also gives the server's time. */
  async renew(): Promise<{ token: string; answeredAt: string }> {
    const answer = await this.#request();
    if ([400, 401, 403].includes(answer.status)) throw this.#refusal();
    // A server may give the same token again, which `json` would take for a leak.
    const token = /"access_token"\s*:\s*"([!#-[\]-~]+)"/.exec(answer.body.toString())?.[1];
    if (answer.status !== 200 || !token) throw this.#api.unexpected(answer, 'it has no access token');
    this.#token = this.#api.secrets.add(token);
    return { token, answeredAt: answer.answeredAt };
  }
}
