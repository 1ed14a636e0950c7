import { createReadStream } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import type { Context } from 'hono';
import type { Home } from '../store/home.js';
import type { Env } from './http.js';

/** `write` is given an empty folder, and gives the path of its file. The name that it is saved under starts with `label`. */
type Download = (context: Context<Env>, label: string, write: (folder: string) => Promise<string>) => Promise<Response>;

/** Sends files that are written for one request, and removes them afterwards. */
export const downloadsFrom =
  (home: Home): Download =>
  async (context, label, write) => {
    const folder = home.workspaces.scratchFile();
    const tidy = (): Promise<void> => rm(folder, { recursive: true, force: true }).catch(() => {});
    await mkdir(folder);
    try {
      const path = await write(folder);
      const { size } = await stat(path);
      const { signal } = context.req.raw;
      const content = Readable.toWeb(createReadStream(path, { signal }).once('close', tidy));
      return context.body(content as ReadableStream, 200, {
        'content-type': 'application/octet-stream',
        'content-length': String(size),
        'content-disposition': `attachment; filename="daybook-${label}-${basename(path)}"`,
      });
    } catch (error) {
      await tidy();
      throw error;
    }
  };
