import type { PassThrough, Readable } from 'node:stream';

/** The bytes of a zip of files, which unpack for their owner alone. A file that cannot be read fails the stream. */
export async function zipOf(files: readonly { name: string; path: string }[], mtime: Date): Promise<Readable> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  const bytes = zip.outputStream as PassThrough;
  zip.on('error', (error) => bytes.destroy(error));
  for (const { name, path } of files) zip.addFile(path, name, { mtime, mode: 0o100600, compressionLevel: 1 });
  zip.end();
  return bytes;
}
