// Bundles in age's format (age-encryption.org/v1), so that the program "age" opens them too.
import { createReadStream, createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream as NodeWebStream } from 'node:stream/web';
import type { Decrypter, Identity } from 'age-encryption';
import { badOption, DaybookError, InputError, messageOf } from '../../core/errors.js';
import { option, type Words, words } from '../../core/phrases.js';
import { throwIfSystemError } from '../../core/system-errors.js';
import { badBundle } from './unzip.js';

interface PassphraseOptions {
  /** Default: `DAYBOOK_PASSPHRASE`. */
  passphrase?: string | undefined;
  /** Called if a passphrase is needed and there is none. */
  askPassphrase?: (() => Promise<string>) | undefined;
}

export interface EncryptionOptions extends PassphraseOptions {
  /** Encrypts with a passphrase. A name that ends in `.age` does too, and so does giving `passphrase`. */
  encrypt?: boolean | undefined;
  /** Encrypts for these public keys instead. Each starts with `age1`. */
  recipients?: readonly string[] | undefined;
}

export interface DecryptionOptions extends PassphraseOptions {
  /** The file with your private key, as `age-keygen` writes it. */
  identity?: string | undefined;
}

export type Encrypt = (plain: Readable) => Promise<Readable>;

const HEADER = 'age-encryption.org/';
const ARMORED_HEADER = '-----BEGIN AGE ENCRYPTED FILE-----';

const toWeb = (stream: Readable): ReadableStream<Uint8Array> => Readable.toWeb(stream) as ReadableStream<Uint8Array>;
const fromWeb = (stream: ReadableStream<Uint8Array>): Readable => Readable.fromWeb(stream as NodeWebStream);

async function passphraseFrom({ passphrase, askPassphrase }: PassphraseOptions): Promise<string> {
  const given = passphrase || process.env.DAYBOOK_PASSPHRASE || (await askPassphrase?.());
  if (given) return given;
  throw new InputError({
    code: 'passphrase_needed',
    problem: 'the bundle needs a passphrase, and none was given',
    remedy: 'Set DAYBOOK_PASSPHRASE, or run the command in a terminal, where it asks for one.',
  });
}

/** Nothing, if the bundle is not to be encrypted. It asks for and checks the keys before any work is done. */
export async function encryptionFor(file: string, options: EncryptionOptions): Promise<Encrypt | undefined> {
  const { recipients = [] } = options;
  if (recipients.length === 0 && !options.encrypt && !options.passphrase && !/\.age$/i.test(file)) return undefined;
  if (recipients.length > 0 && options.passphrase) {
    throw badOption('a bundle is encrypted for recipients or with a passphrase, not both', 'Leave one of them out.');
  }
  const { Encrypter } = await import('age-encryption');
  const encrypter = new Encrypter();
  for (const recipient of recipients) {
    try {
      encrypter.addRecipient(recipient.trim());
    } catch {
      // The text is not quoted, since it may be a private key that was given by mistake.
      throw badOption(
        words`${option('recipients')} was given something that is not a public key of age`,
        'Give the whole key that "age-keygen" printed, which starts with age1.',
      );
    }
  }
  if (recipients.length === 0) encrypter.setPassphrase(await passphraseFrom(options));
  return async (plain) => fromWeb(await encrypter.encrypt(toWeb(plain)));
}

/** A file that cannot be read counts as plain: unzipping it then says what is wrong. */
export async function isEncrypted(file: string): Promise<boolean> {
  const start = String(await buffer(createReadStream(file, { end: ARMORED_HEADER.length - 1 })).catch(() => ''));
  if (start !== ARMORED_HEADER) return start.startsWith(HEADER);
  const remedy = 'Decrypt it with "age --decrypt", and give the zip.';
  throw new InputError({ code: 'bad_bundle', at: { file }, problem: 'this is encrypted as armored text', remedy });
}

const locked = (file: string, problem: string, remedy: Words | string): InputError =>
  new InputError({ code: 'bundle_locked', at: { file }, problem, remedy });

async function addKeys(decrypter: Decrypter, identity: string): Promise<void> {
  const refusal = (problem: string): InputError => locked(identity, problem, 'Name the file that "age-keygen" wrote.');
  const text = await readFile(identity, 'utf8').catch((error) => {
    throw refusal(`this cannot be read (${messageOf(error)})`);
  });
  const keys = text.match(/^AGE-SECRET-KEY-\S+/gm);
  if (!keys) throw refusal('this holds no private key of age');
  try {
    for (const key of keys) decrypter.addIdentity(key);
  } catch {
    throw refusal('a private key in this file is damaged');
  }
}

/** The header says whether it takes a passphrase, so that nobody is asked for one in vain. */
async function takesPassphrase(file: string): Promise<boolean> {
  return /^.*\n-> scrypt /.test(String(await buffer(createReadStream(file, { end: 100 }))));
}

/** Writes the zip that is inside an encrypted bundle to `target`. */
export async function decrypt(
  file: string,
  target: string,
  options: DecryptionOptions & { signal?: AbortSignal | undefined },
): Promise<void> {
  const { identity, signal } = options;
  const { Decrypter } = await import('age-encryption');
  const decrypter = new Decrypter();
  const byPassphrase = await takesPassphrase(file);
  const giveKey = words`Give the file with the private key of one of its recipients, with ${option('identity')}.`;
  if (byPassphrase) decrypter.addPassphrase(await passphraseFrom(options));
  else if (identity === undefined) throw locked(file, 'this bundle is encrypted for the holder of a key', giveKey);
  else await addKeys(decrypter, identity);

  // Identities are tried in order, so this one is reached only if the real ones do not fit.
  const noneFits: Identity = {
    unwrapFileKey() {
      if (byPassphrase) throw locked(file, 'the passphrase is not right', "Check it with the bundle's sender.");
      throw locked(file, `this bundle was not encrypted for the key in ${identity}`, giveKey);
    },
  };
  decrypter.addIdentity(noneFits);

  const encrypted = createReadStream(file);
  try {
    const plain = fromWeb(await decrypter.decrypt(toWeb(encrypted)));
    await pipeline(plain, createWriteStream(target, { flags: 'wx', mode: 0o600 }), signal ? { signal } : {});
  } catch (error) {
    throwIfSystemError(error);
    if (error instanceof DaybookError || signal?.aborted) throw error;
    throw badBundle(file, `it was damaged, cut short or changed after it was encrypted (${messageOf(error)})`);
  } finally {
    encrypted.destroy();
  }
}
